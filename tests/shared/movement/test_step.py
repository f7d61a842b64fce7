import math
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest
from pyglm import glm
from pytest import approx

from tests.scenes import CATALOGUE, SPEEDS, at, atlas_of, direction, path, planet, room, room_of_blocks, with_item
from warpgarden_shared.core import IS_COMPILED
from warpgarden_shared.geometry import FORWARD, RIGHT, UP, Vec, turned, xyz, xyzw
from warpgarden_shared.movement.body import standing
from warpgarden_shared.movement.collision import free_spot
from warpgarden_shared.movement.step import MoveCommand, Speeds, step

FAST = Speeds(walk=10, run=30)


@pytest.mark.parametrize(
    ("keys", "velocity"),
    [
        ({"forward": 1}, (0, 0, -5)),
        ({"right": 1}, (5, 0, 0)),
        ({"forward": 1, "yaw": 90}, (-5, 0, 0)),
        ({"forward": -1, "run": True}, (0, 0, 15)),
        ({"forward": 1, "right": 1}, (5 / 2**0.5, 0, -5 / 2**0.5)),
        ({"forward": 0.5}, (0, 0, -2.5)),
        ({"forward": 1, "pitch": -80}, (0, 0, -5)),
    ],
)
def test_keys_move_relative_to_the_look_and_diagonals_are_no_faster(keys, velocity):
    zone = room()
    assert xyz(path(at(zone, 0, 0, 0), zone, 0.5, **keys)[-1].velocity) == approx(velocity, abs=1e-9)


def test_letting_go_comes_to_rest():
    zone = planet()
    running = path(at(zone, 0, 20, 0), zone, 1, forward=1, run=True)[-1]
    assert path(running, zone, 0.4)[-1].at_rest


def test_the_avatar_turns_smoothly_toward_where_it_goes():
    zone = room()
    facings = [0, *(body.facing for body in path(at(zone, 0, 0, 0), zone, 0.7, right=1))]
    assert all(0 < before - after < 35 for before, after in pairwise(facings))
    assert facings[-1] == approx(-90, abs=0.1)


@pytest.mark.parametrize("radius", [10, 200])
@pytest.mark.parametrize("speeds", [SPEEDS, FAST])
@pytest.mark.parametrize("start", [(0, 1, 0), (0, -1, 0), (1, 0, 0), (0, 0, -1)])
def test_running_is_the_same_everywhere_on_any_planet(radius, speeds, start):
    zone = planet(radius)
    bodies = path(standing(zone, Vec(*start) * radius), zone, 3, speeds, forward=1, run=True)[5:]
    for before, after in pairwise(bodies):
        arc = radius * math.acos(glm.dot(before.position, after.position) / radius**2)
        assert arc * 30 == approx(speeds.run, rel=1e-3)
        assert after.grounded
        assert xyz(after.up * radius) == approx(xyz(after.position), abs=1e-6)
        # Going straight over a pole, the right hand keeps pointing the same way.
        assert xyz(after.frame * RIGHT) == approx(xyz(before.frame * RIGHT), abs=1e-6)


@pytest.mark.parametrize("zone", [room(), planet(10), planet(200)], ids=["room", "small", "large"])
@pytest.mark.parametrize("run_up", [0, 1])
def test_a_jump_rises_as_designed_and_comes_down_again(zone, run_up):
    keys = {"forward": run_up, "run": True}
    body = path(standing(zone, zone.shape.home), zone, 0.2, FAST, **keys)[-1]
    flight = path(step(body, MoveCommand(**keys, jump=True), atlas_of(zone), FAST), zone, 1, FAST, **keys)
    assert max(zone.shape.height(body.position) for body in flight) == approx(1.2, abs=0.01)
    seconds_in_the_air = (1 + sum(not body.grounded for body in flight)) / 30
    assert seconds_in_the_air == approx(2 * math.sqrt(2 * 1.2 / 20), abs=1 / 30)


@pytest.mark.parametrize("speeds", [Speeds(walk=0.5), SPEEDS, FAST])
@pytest.mark.parametrize(("height", "climbs"), [(0.1, True), (0.4, True), (0.45, False), (1.0, False)])
def test_steps_up_to_the_limit_are_climbed(speeds, height, climbs):
    zone = room_of_blocks(((0, 0, -10.5), (6, height, 19)))
    end = path(at(zone, 0, 0, -0.5), zone, 1.5, speeds, forward=1)[-1]
    assert end.position.y == approx(height if climbs else 0)
    assert end.position.z < -1 if climbs else end.position.z == approx(-0.6)


def test_stairs_are_walked_up_and_down_without_leaving_them():
    zone = room_of_blocks(*(((0, 0, -2 - 0.5 * n), (2, 0.3 * (n + 1), 0.5)) for n in range(6)))
    up = path(at(zone, 0, 0, 0), zone, 0.9, forward=1)
    down = path(up[-1], zone, 1.5, forward=-1)
    assert (up[-1].position.y, down[-1].position.y) == approx((1.8, 0))
    assert all(body.grounded for body in up + down)


@pytest.mark.parametrize(("slope", "climbs"), [(30, True), (70, False)])
def test_only_gentle_slopes_are_walked_up(slope, climbs):
    tilt = xyzw(glm.angleAxis(math.radians(slope), RIGHT))
    zone = room_of_blocks(((0, -0.2, -3), (6, 0.2, 16)), rotation=tilt)
    end = path(at(zone, 0, 0, 0), zone, 1.5, forward=1)[-1]
    assert end.position.y > 2 if climbs else end.position.y == approx(0)


def test_a_step_with_no_headroom_is_a_wall():
    zone = room_of_blocks(((0, 0, -3), (4, 0.3, 2)), ((0, 1.9, -3), (4, 0.2, 6)))
    end = path(at(zone, 0, 0, 1), zone, 2, forward=1)[-1]
    assert end.position.z > -2 and end.position.y == 0


def test_furniture_is_slid_along():
    zone = room_of_blocks(((0, 0, -2), (30, 2, 1)))
    end = path(at(zone, 0, 0, 0), zone, 2, forward=1, right=1)[-1]
    assert end.position.z == approx(-1.1)
    assert end.position.x > 6


def test_a_crate_can_be_jumped_onto_and_walked_off():
    zone = with_item(planet(10), "crate", Vec(0, math.cos(0.2), -math.sin(0.2)) * 10)
    against = path(at(zone, 0, 10, 0), zone, 1, forward=1)[-1]
    leap = path(step(against, MoveCommand(jump=True), atlas_of(zone), SPEEDS), zone, 0.5, forward=0.4)[-1]
    on_top = path(leap, zone, 0.5)[-1]
    assert on_top.at_rest and glm.length(on_top.position) == approx(11, abs=0.03)
    assert glm.length(path(on_top, zone, 1, forward=1)[-1].position) == approx(10)


def test_nothing_tunnels_at_the_speed_cap():
    zone = room_of_blocks(((0, 0, -10), (40, 10, 0.05)), ((0, 3, 5), (10, 0.05, 10)))
    for start in range(10):
        runs = path(at(zone, 15, 0, start / 7), zone, 1, Speeds(run=60), forward=1, run=True)
        assert min(body.position.z for body in runs) == approx(-9.575)
        falling = replace(at(zone, 0, 6 + start / 7, 5), velocity=UP * -60)
        assert path(falling, zone, 0.5)[-1].position.y == approx(3.05)


def test_a_long_fall_is_held_to_the_speed_cap():
    zone = planet()
    fall = path(at(zone, 0, 250, 0), zone, 7)
    assert max(glm.length(body.velocity) for body in fall) == approx(60)
    assert fall[-1].at_rest


def test_a_ceiling_ends_a_jump():
    zone = room(size=(10, 2.2, 10))
    assert max(body.position.y for body in path(at(zone, 0, 0, 0), zone, 2, jump=True)) == approx(0.4)


@pytest.mark.parametrize("seed", range(8))
def test_random_walks_never_end_inside_furniture_or_outside_the_zone(seed):
    random = Random(seed)
    zone = planet(10) if seed % 2 else room(size=(16, 6, 16))
    for _ in range(120 if seed % 2 else 30):
        point = zone.shape.ground(direction(random) * random.uniform(1, 8))
        rotation = zone.shape.upright(point) * turned(random.uniform(0, 360))
        zone = with_item(zone, random.choice(list(CATALOGUE)).name, point, xyzw(rotation))
    boxes = [box for item in zone.items.values() if item.id not in zone.passable for box in zone.boxes(item)]
    body, travelled = standing(zone, free_spot(zone, zone.shape.home)), 0
    for _ in range(50):
        keys = {"yaw": random.uniform(-180, 180), "run": random.random() < 0.5, "jump": random.random() < 0.3}
        for after in path(body, zone, 0.5, FAST, forward=1, **keys):
            travelled += glm.distance(body.position, after.position)
            body = after
            assert zone.shape.contains(body.position)
            for height in (0.9, 1.4):
                point = body.position + body.up * height
                assert min(glm.distance(box.closest(point), point) for box in boxes) > 0.3
    assert travelled > 60


def test_the_horizon_stays_level_on_a_wandering_walk():
    random, zone = Random(1), planet(10)
    body = at(zone, 0, 10, 0)
    for _ in range(200):
        body = path(body, zone, 0.3, FAST, forward=1, run=True, yaw=random.uniform(-180, 180))[-1]
        for axis in (RIGHT, FORWARD):
            assert glm.dot(body.frame * axis, body.position) == approx(0, abs=1e-9)


def test_an_avatar_that_aims_turns_on_the_spot():
    zone = room()
    body = path(at(zone, 0, 0, 0), zone, 1, yaw=120, aiming=True)[-1]
    assert body.facing == approx(120, abs=1) and body.position == Vec()


@pytest.mark.skipif(IS_COMPILED, reason="compiled functions cannot be patched")
@pytest.mark.parametrize("zone", [room((16, 6, 16)), planet(6)], ids=["room", "planet"])
def test_the_short_cuts_of_collision_change_no_step(zone, monkeypatch):
    random, kinds = Random(1), [kind.name for kind in CATALOGUE]
    for _ in range(25):
        place = zone.shape.ground(direction(random) * 7)
        rotation = zone.shape.upright(place) * turned(random.uniform(0, 360))
        zone = with_item(zone, random.choice(kinds), xyz(place), xyzw(rotation))
    body, steps = standing(zone, free_spot(zone, zone.shape.home)), []
    for _ in range(100):
        command = MoveCommand(1, 0, random.uniform(-180, 180), run=random.random() < 0.5, jump=random.random() < 0.2)
        for _ in range(12):
            steps.append((body, command, body := step(body, command, atlas_of(zone), SPEEDS)))
    monkeypatch.setattr("warpgarden_shared.core.step.is_clear", lambda *_: False)
    monkeypatch.setattr("warpgarden_shared.core.collision._may_touch", lambda *_: True)
    for before, command, after in steps:
        thorough = step(before, command, atlas_of(zone), SPEEDS)
        assert thorough.grounded == after.grounded and math.dist(thorough.position, after.position) < 1e-6
