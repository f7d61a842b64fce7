"""Building pieces, and the groups that they make."""

import math
from itertools import combinations
from random import Random

import pytest
from pyglm import glm
from pytest import approx

from tests.scenes import ADA, applied, direction, path, placed, planet, put_down, room
from warpgarden_shared.building import layout_file, layout_import, placement
from warpgarden_shared.building.groups import groups
from warpgarden_shared.building.placement import Selection
from warpgarden_shared.geometry import FORWARD, UP, Vec, turn_between, turned, xyz
from warpgarden_shared.movement.body import standing

# Kind, place and turn, in the frame of the first floor.
HOUSE = [
    *(("floor", (x, 0, z), 0) for x, z in [(0, -2), (2, 0), (2, -2), (0, -4), (2, -4), (2, -6), (0, -6)]),
    ("doorway", (0, 0.2, 1), 0),
    ("house_wall", (2, 0.2, 1), 0),
    *(("window_wall", (x, 0.2, z), 90) for x in (-1, 3) for z in (0, -2, -4, -6)),
    ("stairs", (0, 0.2, -3), 0),
    ("floor", (0, 3.2, -6), 0),
    ("floor", (2, 3.2, -6), 0),
    ("roof", (2, 3.2, 0), 0),
    ("roof", (2, 4.8, -2), 0),
]


def house(zone, at, sloppiness=0.3):
    """Built as a hand would: each piece is aimed a little off its place, and a little askew."""
    random = Random(1)
    zone, first = placed(zone, "floor", at, 25)
    origin, frame = first.pose
    for kind, local, turn in HOUSE:
        point = origin + frame * (Vec(*local) + direction(random) * sloppiness)
        wanted = turn_between(zone.shape.upright(point), frame * turned(turn + random.uniform(-30, 30)))
        zone, item = placed(zone, kind, point, wanted, snap=True)
        assert item.position == approx(xyz(origin + frame * Vec(*local)), abs=1e-6), kind
        assert xyz(item.pose.rotation * FORWARD) == approx(xyz(frame * turned(turn) * FORWARD), abs=1e-6)
    return placed(zone, "stool", origin + frame * Vec(2, 0.3, -2))[0]


def shape(items):
    """What stays the same when a thing is moved rigidly."""
    items = list(items)
    distances = [math.dist(a.position, b.position) for a, b in combinations(items, 2)]
    return sorted(distances) + [glm.dot(it.pose.rotation * UP, items[0].pose.rotation * UP) for it in items]


@pytest.mark.parametrize(("zone", "at"), [(room(), (8, 0, 3)), (planet(12), (12, 3, 1)), (planet(100), (1, -100, 0))])
def test_a_house_is_square_anywhere_and_can_be_walked_through_and_up(zone, at):
    zone = house(zone, at)
    assert len(groups(zone.catalogue, zone.items.values())) == 1
    origin, frame = zone.items[1].pose
    body = standing(zone, zone.shape.ground(origin + frame * Vec(0, 0, 3)))
    top = path(body, zone, 1.9, forward=1, yaw=turn_between(body.frame, frame))[-1]
    assert top.grounded and glm.dot(top.position - origin, frame * UP) == approx(3.4, abs=0.1)


def test_pointing_at_a_piece_with_its_like_extends_it():
    zone, _ = placed(room(), "floor", (5, 0, 5))
    assert placed(zone, "floor", (5.7, 0.2, 5.1), snap=True)[1].position == approx((7, 0, 5))
    zone, _ = placed(room(), "wall", (5, 0, 5))
    assert placed(zone, "wall", (3.5, 1, 5.2), snap=True)[1].position == approx((1, 0, 5))


def test_a_roof_aimed_at_a_walls_outside_goes_over_the_floor_and_never_across_another():
    zone, _ = placed(room(), "floor", (5, 0, 5))
    zone, _ = placed(zone, "house_wall", (5, 0.2, 6), snap=True)
    zone, roof = placed(zone, "roof", (5, 2.8, 6.12), snap=True)
    assert roof.position == approx((5, 3.2, 5))
    assert placed(zone, "roof", (5, 3.9, 4.9), 180, snap=True)[1].position == approx((5, 3.2, 3))


def test_a_fence_joins_end_to_end_and_follows_a_planet_round():
    zone, last = placed(planet(10), "fence", (0, 0, 10))
    for _ in range(8):
        point = zone.shape.ground(last.pose.position + last.pose.rotation * Vec(1.7, 0, 0.2))
        before, (zone, last) = (
            last,
            placed(zone, "fence", point, turn_between(zone.shape.upright(point), last.pose.rotation), snap=True),
        )
        assert math.dist(before.position, last.position) == approx(2, abs=0.05)
        assert xyz(last.pose.rotation * UP * 10) == approx(last.position)


@pytest.mark.parametrize("radius", [8, 60])
def test_on_a_planet_of_another_size_a_house_stays_whole_and_trees_keep_their_direction(radius):
    zone = house(planet(20), (20, 3, 1))
    built = list(zone.items.values())
    zone, tree = placed(zone, "tree", (0, -3, 20))
    other = planet(radius)
    *moved, moved_tree = layout_import.load(other, ADA, layout_file.parse(layout_file.dump(zone))).edit.added
    assert shape(moved) == approx(shape(built), abs=1e-4)
    for item, was in [(moved[0], built[0]), (moved_tree, tree)]:
        assert item.position == approx(xyz(Vec(*was.position) * radius / 20), abs=1e-4)


@pytest.mark.parametrize("source", [room(), planet(12)], ids=["from a room", "from a planet"])
@pytest.mark.parametrize("zone", [room(), planet(10)], ids=["to a room", "to a planet"])
def test_a_stamp_keeps_the_house_rigid_and_sets_the_garden_on_the_ground(source, zone):
    source = house(source, (12, 0, 3))
    built = list(source.items.values())
    origin, frame = built[0].pose
    source, _ = placed(source, "bush", source.shape.ground(origin + frame * Vec(-5, 0, 2)))
    blueprint = layout_import.blueprint_of(zone, layout_file.parse(layout_file.dump(source)))
    *stamped, bush = put_down(Selection(blueprint, zone), (-9, 0, -4), 70).added
    assert shape(stamped) == approx(shape(built), abs=1e-4)
    assert stamped[0].position == approx(xyz(zone.shape.ground(Vec(-9, 0, -4))))
    assert zone.shape.height(bush.pose.position) == approx(0, abs=1e-9)
    assert xyz(bush.pose.rotation * UP) == approx(xyz(zone.shape.up(bush.pose.position)))


def test_several_items_move_and_are_copied_as_one():
    zone = house(planet(), (20, 3, 1))
    ids, before = list(zone.items), shape(zone.items.values())
    zone = applied(zone, put_down(placement.picked_up(zone, ADA, ids[-2::-1]), (0, -20, 0), 30))  # by the roof
    assert shape(zone.items[id] for id in ids) == approx(before)
    assert zone.items[1].position == approx((0, -20, 0))
    assert shape(put_down(placement.copied(zone, ids), (0, 0, 20)).added) == approx(before)
