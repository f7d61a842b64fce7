import math
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest
from pyglm import glm
from pytest import approx

from tests.scenes import at, direction, end, linked, path, planet, room, shot, with_item
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.portal_gun import shoot
from warpgarden_shared.gameplay.props import hold
from warpgarden_shared.geometry import FORWARD, UP, Pose, Vec, aimed, turned, xyz, xyzw
from warpgarden_shared.movement.body import checked_footing, standing
from warpgarden_shared.movement.collision import free_spot, is_free, out_of_portals
from warpgarden_shared.movement.step import MoveCommand, Speeds, step
from warpgarden_shared.zones.portals import warp_between

LAB = room((24, 12, 24))
NORTH = end(LAB, (0, 2, -12), (0, 0, 1), (0, 1, 0))
EAST = end(LAB, (12, 2, 3), (-1, 0, 0), (0, 1, 0))
HIGH = end(LAB, (-12, 9, 0), (1, 0, 0), (0, 1, 0))
FLOOR = end(LAB, (0, 0, 0), (0, 1, 0), (0, 0, -1))
OTHER_FLOOR = end(LAB, (6, 0, 0), (0, 1, 0), (0, 0, -1))
CEILING = end(LAB, (0, 12, 0), (0, -1, 0), (0, 0, -1))


def crossing(bodies):
    """The bodies just before and just after the first warp."""
    return next((before, after) for before, after in pairwise(bodies) if after.warps > before.warps)


def test_any_pairs_transform_and_its_reverse_are_the_identity_and_keep_speed():
    random = Random(0)
    for _ in range(500):
        a, b = (Pose(direction(random) * 300, glm.angleAxis(random.uniform(0, 7), direction(random))) for _ in "ab")
        there, back, vector = warp_between(a, b), warp_between(b, a), direction(random) * 60
        assert xyz(there.then(back).point(vector)) == approx(xyz(vector), abs=1e-9)
        assert glm.length(there.rotation * vector) == approx(60)
        assert xyz(there.point(a.position + a.rotation * Vec(1, 2, -3))) == approx(
            xyz(b.position + b.rotation * Vec(-1, 2, 3)), abs=1e-9
        )


@pytest.mark.parametrize("keys", [{"forward": 1}, {"forward": -1, "yaw": 180}, {"right": 1, "yaw": 90}])
@pytest.mark.parametrize("run", [False, True])
def test_walking_through_keeps_place_pace_and_facing(keys, run):
    atlas = linked(LAB, NORTH, EAST)
    speed, start = 15 if run else 5, at(LAB, 0.4, 0, -9)
    bodies = path(start, atlas, 1, run=run, **keys)
    unbounded = path(start, room((200, 12, 200)), 1, run=run, **keys)[-1]
    assert xyz(bodies[-1].position) == approx((12 + (unbounded.position.z + 12), 0, 3 - 0.4))
    assert xyz(bodies[-1].velocity) == approx((-speed, 0, 0), abs=1e-9)
    assert xyz(bodies[-1].pose.rotation * FORWARD) == approx((-1, 0, 0), abs=1e-3)
    assert all(body.grounded for body in bodies) and bodies[-1].warps == 1


def test_only_the_opening_is_passable_and_a_lone_portal_is_solid():
    atlas = linked(LAB, NORTH, EAST)
    assert xyz(path(at(LAB, 1.05, 0, -9), atlas, 2, forward=1)[-1].position) == approx((1.05, 0, -11.6))
    lone = LAB.with_portals([atlas["lab"].openings[0].portal._replace(exit=None)])
    assert xyz(path(at(LAB, 0, 0, -9), lone, 2, forward=1)[-1].position) == approx((0, 0, -11.6))


def test_halfway_through_the_rim_is_solid():
    atlas = linked(LAB, NORTH, EAST)
    inside = standing(atlas["lab"], Vec(0, 0, -11.99))
    assert inside.at_rest
    assert path(inside, atlas, 1, right=0.2)[-1].position.x == approx(0.6, abs=0.01)


def test_fall_into_the_floor_fly_out_of_the_wall_and_right_smoothly():
    atlas = linked(LAB, FLOOR, HIGH)
    bodies = path(at(atlas["lab"], 0, 8, 0), atlas, 3)
    _, after = crossing(bodies)
    assert after.velocity.x == approx(math.sqrt(2 * 20 * 8.9), rel=0.02)
    assert after.passage.aim(0, -90)[1] == approx(0, abs=1e-6)
    assert xyz(after.frame * aimed(*after.passage.aim(0, -90)[:2]) * FORWARD) == approx((1, 0, 0), abs=1e-6)
    tilts = [math.degrees(math.acos(min((body.pose.rotation * UP).y, 1))) for body in bodies if body.warps]
    assert tilts[0] == approx(90) and tilts[-1] == 0
    assert all(0 <= first - second < 12.01 for first, second in pairwise(tilts))


def test_holding_forward_does_not_brake_a_fling():
    flung = replace(at(LAB, 0, 9, 11), velocity=Vec(0, 0, -30))
    assert path(flung, LAB, 0.5, forward=1)[-1].velocity.z == approx(-30)


@pytest.mark.parametrize("height", [2, 12])
def test_a_loop_runs_for_minutes_at_the_cap_with_no_drift_or_missed_crossing(height):
    zone = room((24, height, 24))
    atlas = linked(zone, FLOOR, end(zone, (0, height, 0), (0, -1, 0), (0, 0, -1)))
    body = path(at(atlas["lab"], 0.3, 0, -0.7), atlas, 5)[-1]
    last = path(body, atlas, 120)[-1]
    assert last.warps - body.warps == approx(120 * 60 / height, abs=1)
    assert xyz(last.velocity) == approx((0, -60, 0), abs=1e-6)
    assert (last.position.x, last.position.z) == approx((0.3, -0.7), abs=1e-6)


@pytest.mark.parametrize("keys", [{"forward": 1}, {"right": 1}, {"forward": -1, "right": -1}])
def test_one_can_steer_out_of_a_loop(keys):
    atlas = linked(LAB, FLOOR, CEILING)
    falling = path(at(atlas["lab"], 0, 0, 0), atlas, 5)[-1]
    assert path(falling, atlas, 2, **keys)[-1].grounded


def test_a_loop_whose_ends_are_a_little_out_of_line_keeps_running():
    atlas = linked(LAB, FLOOR, end(LAB, (0.3, 12, 0.25), (0, -1, 0), (0, 0, -1)))
    assert glm.length(path(at(atlas["lab"], 0, 0, 0), atlas, 20)[-1].velocity) == approx(60)


def test_one_can_climb_out_from_between_two_floors():
    atlas = linked(LAB, FLOOR, OTHER_FLOOR)
    bobbing = path(at(atlas["lab"], 0, -0.85, 0), atlas, 10)[-1]
    assert bobbing.warps > 5
    assert any(body.grounded and body.position.y == approx(0) for body in path(bobbing, atlas, 4, right=1))


@pytest.mark.parametrize("radius", [5, 10, 20, 200])
@pytest.mark.parametrize("turn", [0, 40, 90])
def test_a_portal_on_a_planets_ground_is_walked_into_and_leads_to_another_zone(radius, turn):
    moon = planet(radius)
    atlas = linked({"lab": LAB, "moon": moon}, end(moon, (0, radius, 0), (0, 1, 0), (0, 0, -1)), EAST)
    start = moon.shape.ground(Vec(0, radius, 0) + turned(turn) * Vec(0, 0, 8))
    _, after = crossing(path(standing(atlas["moon"], start), atlas, 6, Speeds(walk=3), forward=1, yaw=turn))
    assert after.zone == "lab" and after.velocity.x < -3


@pytest.mark.parametrize("radius", [5, 20])
def test_a_lone_portal_on_a_planets_ground_is_a_flat_floor(radius):
    moon = planet(radius)
    spot = end(moon, (0, radius, 0), (0, 1, 0), (0, 0, -1))
    moon = moon.with_portals([linked(moon, spot, spot)["moon"].openings[0].portal._replace(exit=None)])
    bodies = path(standing(moon, moon.shape.ground(Vec(0, radius, 6))), moon, 2.5, forward=1)
    on_it = [body for body in bodies if abs(body.position.z) < 1.4 and body.position.y > 0]
    assert on_it and all(body.position.y == approx(radius, abs=1e-6) for body in on_it)
    assert all(body.grounded for body in bodies) and min(body.position.z for body in bodies) < -3


@pytest.mark.parametrize("radius", [10, 20])
def test_walls_on_a_planet_are_walked_through_without_losing_pace(radius):
    moon, spots = planet(radius), []
    for pole in (1, -1):
        moon = with_item(moon, "wall", (0, pole * radius, 0))
    for pole in (1, -1):
        me = standing(moon, moon.shape.ground(Vec(1, pole * radius, 3)))
        spots.append(shot(moon, me, (1.5, pole * (radius + 1.5), 0.2)))
    atlas = linked(moon, *spots)
    bodies = path(standing(atlas["moon"], moon.shape.ground(Vec(1.3, radius, 3))), atlas, 1.5, forward=1)
    assert bodies[-1].warps == 1 and bodies[-1].position.y < 0
    assert all(body.grounded and glm.length(body.velocity) == approx(5, rel=0.02) for body in bodies[4:])


@pytest.mark.parametrize(
    ("spot", "feet", "freed"), [(NORTH, (0.2, 0, -11.99), (0.2, 0, -11.6)), (FLOOR, (0, -0.8, 1), (0, 0, 1))]
)
def test_whoever_is_in_a_portal_that_closes_is_put_before_it(spot, feet, freed):
    was = linked(LAB, spot, EAST)["lab"]
    assert is_free(was, Vec(*feet)) and not is_free(LAB, Vec(*feet))
    assert xyz(free_spot(LAB, out_of_portals(Vec(*feet), was))) == approx(freed)


@pytest.mark.parametrize("seed", range(10))
def test_random_walks_and_shots_never_leave_a_body_inside_a_solid_or_outside_its_room(seed):
    random, bare = Random(seed), {"lab": room((12, 7, 12)), "moon": planet(6 + seed)}
    for name, zone in bare.items():
        for kind in ["wall", "wall", "crate", "table", "tree"]:
            point = zone.shape.ground(direction(random) * 3.5)
            rotation = zone.shape.upright(point) * turned(random.uniform(0, 360))
            bare[name] = zone = with_item(zone, kind, point, xyzw(rotation))
    body = standing(bare["lab"], free_spot(bare["lab"], Vec()))
    atlas, speeds = bare, Speeds(walk=5, run=30)
    for _ in range(40):
        # One end from here, and one from somewhere else.
        spots, lone = [], bare
        while len(spots) < 2:
            zone = bare[random.choice(list(bare))]
            elsewhere = standing(zone, free_spot(zone, zone.shape.ground(direction(random) * 5)))
            shooter = body if not spots and random.random() < 0.9 else elsewhere
            try:
                spots.append(spot := shoot(lone, shooter, random.uniform(-180, 180), random.uniform(-70, 50)))
            except Refused:
                continue
            first = linked(bare, spot, spot)[spot.place.zone].openings[0].portal._replace(exit=None)
            lone = bare | {first.zone: bare[first.zone].with_portals([first])}
        was, atlas = atlas[body.zone], linked(bare, *spots)
        zone = atlas[body.zone]
        if not is_free(zone, body.position):
            body = replace(standing(zone, free_spot(zone, out_of_portals(body.position, was)), body), warps=body.warps)
        body = checked_footing(body, zone)
        for _ in range(4):
            goal = next((Vec(*it.place.position) for it in spots if it.place.zone == body.zone), Vec())
            to = glm.conjugate(body.frame) * (goal - body.position)
            yaw = math.degrees(math.atan2(-to.x, -to.z)) + random.gauss(0, 12)
            keys = {"forward": 1, "yaw": yaw, "run": random.random() < 0.2, "jump": random.random() < 0.2}
            for _ in range(15):
                body = step(body, MoveCommand(**keys), atlas, speeds)
                assert_free(atlas[body.zone], body)
    assert body.warps > 10


def assert_free(zone, body):
    """Judged apart from the rules' own collision: each point of the body's axis is in the open, or in an opening."""
    boxes = [box for item in zone.items.values() for box in zone.boxes(item)]
    assert glm.distance(zone.shape.confine(body.centre), body.centre) < 1e-6
    for height in (0.6, 0.9, 1.4):
        point = body.position + body.up * height
        clear = glm.distance(zone.shape.confine(point, 0.3, 0.3), point) < 1e-6
        clear = clear and all(glm.distance(box.closest(point), point) > 0.25 for box in boxes)
        places = [opening.local(point) for opening in zone.open_portals]
        assert clear or any(abs(it.x) < 1 and abs(it.y) < 2 and -0.6 < it.z < 0.4 for it in places)


@pytest.mark.parametrize("radius", [5, 8, 20])
def test_a_neighbours_skirt_never_blocks_an_opening(radius):
    moon = planet(radius)
    spot = end(moon, (0, radius, 0), (0, 1, 0), (0, 0, -1))
    atlas = linked({"lab": LAB, "moon": moon}, spot, EAST)
    for angle in range(0, 360, 30):
        beside = moon.shape.ground(Vec(0, radius, 0) + turned(angle) * Vec(0, 0, 3.2))
        try:
            other = shot(atlas, standing(moon, beside * 1.2), beside)
        except Refused:
            continue
        crowded = linked(atlas, other, NORTH)
        for x, z in [(0.5, 0), (-0.5, 0), (0, 1.2), (0, -1.2)]:
            assert path(at(crowded["moon"], x, radius + 0.5, z), crowded, 0.6)[-1].warps == 1


def test_creeping_into_a_portal_that_opens_in_a_floor_does_not_flicker():
    atlas = linked(LAB, NORTH, FLOOR)
    assert path(at(LAB, 0, 0, -11.5), atlas, 5, forward=0.1)[-1].warps < 10


def test_a_carried_prop_stays_out_of_a_wall_whose_corner_is_at_ones_shoulder():
    zone = with_item(LAB, "wall", (0, 0, -5))
    for yaw in range(-180, 180, 5):
        centre = hold({"lab": zone}, at(zone, 2.3, 0, -4.5), yaw, 0)[1].position
        on_the_way = [glm.mix(Vec(2.3, 1.6, -4.5), centre, share / 20) for share in range(21)]
        assert not any(abs(it.x) < 2 and abs(it.z + 5) < 0.2 for it in on_the_way)


def test_a_fall_that_drifts_onto_the_far_rim_is_eased_in():
    atlas = linked(LAB, FLOOR, HIGH)
    for start in range(10):
        falling = replace(at(LAB, 0, 7, 2.3 + start * 0.04), velocity=Vec(0, 0, -5))
        assert path(falling, atlas, 1)[-1].warps == 1
