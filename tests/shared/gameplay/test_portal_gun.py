import colorsys
from itertools import combinations
from random import Random

import pytest
from pyglm import glm
from pytest import approx

from tests.scenes import at, direction, end, linked, placed, planet, room, shot, with_item
from tests.worlds import refused
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.portal_gun import colours, shoot
from warpgarden_shared.geometry import RIGHT, UP, Vec, turned, xyz, xyzw
from warpgarden_shared.zones.portals import pose_of

LAB = room((24, 12, 24))
MIDDLE = at(LAB, 0, 0, 0)


@pytest.mark.parametrize(
    ("target", "position", "normal", "up"),
    [
        ((3, 6, -12), (3, 6, -12), (0, 0, 1), (0, 1, 0)),
        ((12, 5, 1), (12, 5, 1), (-1, 0, 0), (0, 1, 0)),
        ((11.9, 6, -12), (11, 6, -12), (0, 0, 1), (0, 1, 0)),
        ((-11.9, 6, -12), (-11, 6, -12), (0, 0, 1), (0, 1, 0)),
        ((0, 11.9, -12), (0, 10, -12), (0, 0, 1), (0, 1, 0)),
        ((11.99, 0.01, -12), (11, 2, -12), (0, 0, 1), (0, 1, 0)),
        ((0, 2.6, -12), (0, 2, -12), (0, 0, 1), (0, 1, 0)),
        ((0, 2.9, -12), (0, 2.9, -12), (0, 0, 1), (0, 1, 0)),
        ((5, 0, -2), (5, 0, -2), (0, 1, 0), (1, 0, 0)),
        ((-2, 0, 11.5), (-2, 0, 10), (0, 1, 0), (0, 0, 1)),
        ((1, 12, -4), (1, 12, -4), (0, -1, 0), (0, 0, -1)),
        ((0, 0, 0), (0, 0, 0), (0, 1, 0), (0, 0, -1)),
        ((0, 12, 0), (0, 12, 0), (0, -1, 0), (0, 0, -1)),
    ],
)
def test_a_shot_in_a_room_is_squared_nudged_and_snapped(target, position, normal, up):
    assert shot(LAB, MIDDLE, target).place == ("lab", position, normal, up)


@pytest.mark.parametrize(("x", "nudged"), [(0.7, 1.5), (-0.7, -1.5)])
def test_a_shot_beside_an_obstacle_is_nudged_past_it(x, nudged):
    zone = with_item(LAB, "crate", (0, 0, -11.4))
    assert shot(zone, MIDDLE, (x, 1.6, -12)).place.position == approx((nudged, 2, -12))


def test_a_shot_over_an_obstacle_stands_on_it():
    zone = with_item(LAB, "crate", (0, 0, -11.5))
    assert shot(zone, MIDDLE, (0, 3.4, -12)).place.position == approx((0, 3, -12))


@pytest.mark.parametrize("side", [1, -1])
def test_both_broad_faces_of_a_wall_take_portals_wholly_on_them(side):
    zone = with_item(LAB, "wall", (0, 0, -5 * side))
    place, host = shot(zone, MIDDLE, (1.9, 4.9, -4.8 * side))
    assert (host, place.normal) == (1, (0, 0, side))
    assert place.position == approx((1, 3, -4.8 * side))


def test_on_a_planet_a_portal_is_upright_with_its_wall_or_flat_on_the_ground():
    base = Vec(0.3, 1, -0.2) * (20 / 1.13**0.5)
    zone = planet()
    zone = with_item(zone, "wall", base, xyzw(zone.shape.upright(base) * turned(-56)))
    me = at(zone, 0, 20, 0)
    on_wall = shot(zone, me, base * 1.08).place
    assert on_wall.up == approx(xyz(base / 20))
    assert glm.dot(Vec(*on_wall.position), base / 20) == approx(22)

    point = glm.normalize(Vec(-2, 20, 2)) * 20
    flat = shot(zone, me, point).place
    assert (flat.position, flat.normal) == (approx(xyz(point)), approx(xyz(point / 20)))
    assert flat.up[0] == approx(-flat.up[2]) and flat.up[2] > 0.6


@pytest.mark.parametrize(
    ("zone", "feet", "target", "why"),
    [
        (planet(), (0, 20, 0), (0, 30, -5), "hit nothing within 250 m"),
        (room((10, 3, 10)), (0, 0, 0), (0, 1.5, -5), "no room"),
        (with_item(LAB, "crate", (0, 0, -3)), (0, 0, 0), (0, 0.5, -3), "The crate takes no portals"),
        (with_item(LAB, "wall", (5, 0, 0)), (0, 0, 0), (3, 2, 0), "That side of the wall"),
        (with_item(with_item(LAB, "wall", (0, 0, -5)), "lamp", (0, 0, -4.4)), (1, 0, 0), (1, 2, -4.8), "lamp is in"),
    ],
)
def test_a_shot_that_cannot_fit_says_why(zone, feet, target, why):
    with refused("blocked", why):
        shot(zone, at(zone, *feet), target)


def test_a_portal_keeps_off_others_but_may_overlap_its_own_old_place():
    north = end(LAB, (0, 2, -12), (0, 0, 1), (0, 1, 0))
    zone = LAB.with_portals(
        it.portal._replace(exit=None) for it in linked(LAB, north, north)["lab"].openings if it.portal.slot == 0
    )
    assert shot(zone, MIDDLE, (0.5, 2, -12)).place.position == (2, 2, -12)
    assert shot(zone, MIDDLE, (0.5, 2, -12), replacing=1).place.position == (0.5, 2, -12)
    assert shot(zone, MIDDLE, (0, 0, -11)).place.position == (0, 0, -10)  # a floor's may touch a wall's


def test_a_shot_carries_on_through_portals_with_the_range_that_it_has_left():
    near, far = room((200, 12, 200)), room((100, 12, 200))
    far = type(far)("far", far.shape, far.catalogue)
    atlas = linked(
        {"lab": near, "far": far},
        end(near, (0, 2, -100), (0, 0, 1), (0, 1, 0)),
        end(far, (0, 2, 100), (0, 0, -1), (0, 1, 0)),
    )
    assert shoot(atlas, at(near, 0, 0, -51), 0, 0).place[:2] == ("far", (0, 2, -100))
    with refused("blocked", "hit nothing"):
        shoot(atlas, at(near, 0, 0, -49), 0, 0)


def test_a_shot_down_an_endless_corridor_ends():
    zone = room((10, 5, 2))
    atlas = linked(zone, end(zone, (0, 2, -1), (0, 0, 1), (0, 1, 0)), end(zone, (0, 2, 1), (0, 0, -1), (0, 1, 0)))
    with refused("blocked", "hit nothing"):
        shoot(atlas, at(zone, 0, 0, 0), 0, 0)


def test_nothing_is_placed_in_a_portals_mouth():
    zone = linked(LAB, end(LAB, (0, 2, -12), (0, 0, 1), (0, 1, 0)), end(LAB, (6, 0, 0), (0, 1, 0), (1, 0, 0)))["lab"]
    for point in [(0, 0, -11), (7, 0, 0)]:
        with refused("blocked", "block a portal"):
            placed(zone, "crate", point)
    placed(zone, "crate", (1.5, 0, -11))


@pytest.mark.parametrize("seed", range(6))
def test_random_shots_give_whole_clear_openings_that_never_overlap(seed):
    random = Random(seed)
    zone = planet(10) if seed % 2 else room((16, 8, 16))
    for _ in range(14):
        point = zone.shape.ground(direction(random) * random.uniform(2, 6))
        rotation = zone.shape.upright(point) * turned(random.uniform(0, 360))
        zone = with_item(zone, random.choice(["wall", "wall", "crate", "tree"]), point, xyzw(rotation))
    boxes = [box for item in zone.items.values() for box in zone.boxes(item)]
    poses = []
    for _ in range(120):
        me = at(zone, *zone.shape.ground(direction(random) * 6))
        try:
            spot = shoot({zone.name: zone}, me, random.uniform(-180, 180), random.uniform(-60, 60))
        except Refused:
            continue
        lone = linked(zone, spot, spot)[zone.name].openings[-1].portal._replace(exit=None)
        zone = zone.with_portals([*(it.portal for it in zone.openings), lone])
        position, rotation = pose_of(spot.place)
        for x in (-0.97, -0.5, 0, 0.5, 0.97):
            for y in (-1.97, -1, 0, 1, 1.97):
                before, behind = (position + rotation * Vec(x, y, z) for z in (0.05, -0.05))
                assert zone.shape.contains(before) and all(glm.distance(it.closest(before), before) for it in boxes)
                if spot.host:
                    assert glm.distance(zone.boxes(zone.items[spot.host])[0].closest(behind), behind) < 1e-9
                for other in poses:
                    offset = before - other.position
                    across, along = (abs(glm.dot(offset, other.rotation * axis)) for axis in (RIGHT, UP))
                    parallel = glm.dot(other.rotation * Vec(0, 0, 1), rotation * Vec(0, 0, 1)) > 0.9
                    assert not (
                        parallel and across < 1 and along < 2 and abs((glm.conjugate(other.rotation) * offset).z) < 0.3
                    )
        poses.append(pose_of(spot.place))
    assert len(poses) > 10


def test_the_first_guns_have_colours_that_can_be_told_apart():
    hues = [colorsys.rgb_to_hsv(*bytes.fromhex(it[1:]))[0] for number in range(5) for it in colours(number)]
    assert min(min(abs(a - b), 1 - abs(a - b)) for a, b in combinations(hues, 2)) > 20 / 360


def test_a_shot_does_not_pass_the_end_that_it_replaces():
    atlas = linked(LAB, end(LAB, (0, 2, -12), (0, 0, 1), (0, 1, 0)), end(LAB, (12, 2, 0), (-1, 0, 0), (0, 1, 0)))
    assert shot(atlas, MIDDLE, (0.5, 2, -12), replacing=1).place.position == (0.5, 2, -12)
    assert shot(atlas, MIDDLE, (0.5, 2, -12), replacing=2).place.position[0] == -12
