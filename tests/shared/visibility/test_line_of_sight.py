"""The view cone, against a brute-force march that knows nothing of projections or occluders."""

import math
from random import Random

import numpy as np
import pytest
from pyglm import glm
from pytest import approx

from tests.scenes import at, atlas_of, direction, end, linked, planet, room, room_of_blocks, with_item
from warpgarden_shared.geometry import FORWARD, UP, Vec, turned, xyz, xyzw
from warpgarden_shared.visibility.line_of_sight import LineOfSight
from warpgarden_shared.visibility.view_cone import fans_of

TALL, LOW = ["wall", "tree", "bookshelf", "lamp", "pillar", "house_wall"], ["table", "rug", "crate", "chair"]


def cone(zones, body, yaw=0, angle=360, distance=10, rays=None):
    atlas = atlas_of(zones)
    return fans_of(LineOfSight().regions(atlas, atlas[body.zone], body.eye, body.frame, distance), yaw, angle, rays)


def depth(fan, yaw):
    """How far the fan's outline, taken as straight between its rays, is along a yaw."""
    angle = fan.angles[0] + (math.radians(yaw + 90) - fan.angles[0]) % math.tau
    after = np.searchsorted(fan.angles, angle)
    (a, b), (p, q) = fan.angles[after - 1 : after + 1], fan.far[after - 1 : after + 1]
    return p * q * math.sin(b - a) / (p * math.sin(angle - a) + q * math.sin(b - angle))


def marched(zone, body, yaw, distance):
    """Walk the eye along the ground in steps of 1 cm, until it is in a solid."""
    metres = np.arange(0, distance, 0.01)[:, None]
    up, way = np.array(xyz(body.up)), np.array(xyz(body.frame * turned(yaw) * FORWARD))
    points = np.array(xyz(body.eye)) + way * metres
    if radius := getattr(zone.shape, "radius", None):
        points = (up * np.cos(metres / radius) + way * np.sin(metres / radius)) * (radius + 1.6)
    blocked = np.zeros(len(points), bool)
    for box in [*zone.shape.slabs, *(box for item in zone.items.values() for box in zone.boxes(item))]:
        axes = np.array([xyz(box.rotation * Vec(*axis)) for axis in np.eye(3)])
        blocked |= (abs((points - xyz(box.centre)) @ axes.T) <= xyz(box.half)).all(axis=1)
    return metres[blocked.argmax(), 0] if blocked.any() else distance


def furnished(zone, feet, random):
    for _ in range(30):
        point = zone.shape.ground(
            feet + zone.shape.upright(feet) * Vec(random.uniform(-11, 11), 0, random.uniform(-11, 11))
        )
        if glm.distance(point, feet) > 2.5:
            rotation = xyzw(zone.shape.upright(point) * turned(random.uniform(0, 360)))
            zone = with_item(zone, random.choice(TALL + LOW), point, rotation)
    return zone


def wall_at(zone, feet, offset, turn):
    frame = zone.shape.upright(feet)
    return with_item(zone, "wall", feet + frame * Vec(*offset), xyzw(frame * turned(turn)))


PLACES = {
    "room": (room((24, 6, 24)), Vec(3, 0, -2)),
    "a room's corner": (room((24, 6, 24)), Vec(11.6, 0, 11.6)),
    "north pole": (planet(), Vec(0, 20, 0)),
    "south pole": (planet(), Vec(0, -20, 0)),
    "aslant": (planet(35), direction(Random(1)) * 35),
    "tiny planet": (planet(8), direction(Random(2)) * 8),
}


@pytest.mark.parametrize("walls", [0, 1, 2], ids=["free", "touching a wall", "in a corner"])
@pytest.mark.parametrize("place", PLACES)
def test_the_cone_agrees_with_brute_force(place, walls):
    zone, feet = PLACES[place]
    random = Random(f"{place}{walls}")
    zone = furnished(zone, feet, random)
    for offset, turn in [((-1.2, 0, -0.6), 0), ((0.6, 0, 1.2), 90)][:walls]:
        zone = wall_at(zone, feet, offset, turn)
    body, distance = at(zone, *feet), min(10, getattr(zone.shape, "radius", 10))
    (fan,) = cone(zone, body, random.uniform(-180, 180))
    # The cut through a solid is flat, and the eye's path round a planet is not.
    slack, swing = (0.08, 0.7) if zone.shape.curvature else (0.02, 0.15)
    for yaw in (random.uniform(-180, 180) for _ in range(60)):
        if abs(marched(zone, body, yaw, distance) - depth(fan, yaw)) > slack:  # it may graze a corner
            around = [marched(zone, body, yaw + swing * side / 4, distance) for side in range(-4, 5)]
            assert min(around) - slack <= depth(fan, yaw) <= max(around) + slack


def test_an_eye_exactly_on_a_wall_or_in_its_corner_still_sees_away_from_it():
    lab = room((20, 6, 20))
    for feet in ((10, 0, 0), (10, 0, 10)):
        (fan,) = cone(lab, at(lab, *feet))
        assert depth(fan, 60) == approx(10, abs=0.01) and depth(fan, -90) < 0.1


@pytest.mark.parametrize("yaw", [0, 0.3, 7.77])
def test_a_thin_post_between_two_rays_casts_an_exact_and_steady_shadow(yaw):
    lab = room_of_blocks(((1, 0, -5), (0.02, 3, 0.02)))
    (fan,) = cone(lab, at(lab, 0, 0, 0), yaw, angle=90, rays=4)
    shaded = fan.angles[fan.far < 9]
    assert (shaded[0], shaded[-1]) == approx((math.atan2(4.988, 1.012), math.atan2(5.012, 0.988)), abs=1e-5)


def test_with_few_rays_a_rooms_corners_are_still_exact():
    lab = room((8, 4, 6))
    (fan,) = cone(lab, at(lab, 1, 0, 0.5), 13, rays=9)
    x, y = fan.far * np.cos(fan.angles), fan.far * np.sin(fan.angles)
    assert (x[:-1] * y[1:] - y[:-1] * x[1:]).sum() / 2 == approx(8 * 6, abs=0.1)


@pytest.mark.parametrize("kind", TALL + LOW)
def test_only_what_reaches_the_eye_blocks_it(kind):
    lab = with_item(room(), kind, (0, 0, -4))
    assert (depth(cone(lab, at(lab, 0, 0, 0))[0], 0) < 4) == (kind in TALL)


def test_on_a_planet_it_reaches_at_most_one_radius():
    (fan,) = cone(planet(6), at(planet(6), 0, 6, 0))
    assert fan.far == approx(6)


def test_it_goes_on_through_a_portal_into_another_zone_with_the_distance_that_is_left():
    lab, moon = room((16, 8, 16)), with_item(with_item(planet(), "wall", (0, 20, 0)), "pillar", (0.9, 19.75, 3))
    pair = end(lab, (0, 2, -8), (0, 0, 1), UP), end(moon, (0, 22, 0.2), (0, 0, 1), UP, host=1)
    atlas = linked({"lab": lab, "moon": moon}, *pair)
    own, beyond = cone(atlas, at(lab, 0, 0, -4), angle=90)
    assert depth(own, 0) == approx(4, abs=0.03) and not own.walled[len(own.angles) // 2]
    assert beyond.region.zone.name == "moon"
    tip = beyond.region.projection.point(math.pi / 2, depth(beyond, 0))
    assert xyz(tip) == approx((0, 20 * math.cos(6.2 / 20), 20 * math.sin(6.2 / 20)), abs=0.05)
    lit = beyond.angles[beyond.far > beyond.near]
    assert (lit[0], lit[-1]) == approx((math.atan2(4, 1), math.atan2(4, -1)), abs=0.005)
    assert depth(beyond, 7) < 7 < 9.9 < depth(beyond, -7)  # the pillar, on the side where 3D shows it

    points = np.array([(-0.5, 20.4, 4), (1.3, 20.2, 5), (-4, 20.3, 2), (0, 19.5, 7.6), (0, 20.8, -2)])
    assert beyond.region.sees(points, 0.1, 0, 90).tolist() == [True, False, False, False, False]


def test_it_passes_no_floor_portal_and_runs_down_a_corridor_of_two():
    lab = room((16, 8, 4))
    north, south = end(lab, (0, 2, -2), (0, 0, 1), UP), end(lab, (0, 2, 2), (0, 0, -1), UP)
    assert len(cone(linked(lab, north, end(lab, (5, 0, 0), UP, FORWARD)), at(lab, 0, 0, 0))) == 1
    fans = cone(linked(lab, north, south), at(lab, 0, 0, 0), angle=90, distance=11)
    assert [depth(fan, 0) for fan in fans] == approx([2, 6, 10, 11], abs=0.03)


def test_a_solid_that_covers_a_portals_exit_blocks_the_view_through_it():
    lab = room_of_blocks(((7.8, 0, -0.75), (1, 3, 1.5)))  # one half of the exit is inside it
    size = lab.shape.size[2] / 2
    atlas = linked(lab, end(lab, (0, 2, -size), (0, 0, 1), UP), end(lab, (8, 2, 0), (-1, 0, 0), UP))
    _, beyond = cone(atlas, at(lab, 0, 0, 4 - size), angle=90)
    rays = beyond.region.cast(np.radians([85, 95]))
    assert rays.far.tolist() == [rays.near[0], 10]


def test_no_ray_slips_through_the_corner_that_it_is_aimed_at():
    lab = room_of_blocks(*(((x, 0, z), (1, 3, 1)) for x in (-3, 3) for z in (-3, 3)))
    (fan,) = cone(lab, at(lab, 0, 0, 0))
    assert fan.region.cast(np.radians([45, 135, 225, 315])).far == approx(2.5 * math.sqrt(2), abs=0.01)
