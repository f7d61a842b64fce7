from random import Random

import pytest
from pyglm import glm
from pytest import approx

from tests.scenes import applied, direction, planet, room, with_item
from tests.worlds import refused
from warpgarden_shared import placement
from warpgarden_shared.geometry import FORWARD, UP, Vec, xyz
from warpgarden_shared.placement import Builder

ADA, BOB, ADMIN = Builder("ada", False), Builder("bob", False), Builder("cy", True)


def place(zone, kind, point, turn=0, players=None):
    return placement.place(zone, ADA, kind, Vec(*point), turn, players or {}).added[0]


def test_an_item_stands_upright_on_a_planet_whether_the_point_is_over_the_ground_or_in_it():
    random = Random(1)
    for distance in [3, 20, 45, 900] * 5:
        up = direction(random)
        item = place(planet(), "chair", up * distance, random.uniform(-360, 360))
        assert item.position == approx(xyz(up * 20))
        assert xyz(item.pose.rotation * UP) == approx(xyz(up))


def test_a_turn_is_anticlockwise_from_above_and_a_move_adds_to_it():
    zone = applied(room(), placement.place(room(), ADA, "chair", Vec(5, 0, 0), 90, {}))
    assert xyz(zone.items[1].pose.rotation * FORWARD) == approx((-1, 0, 0))
    (moved,) = placement.move(zone, ADA, 1, Vec(5.1, 3, 0), 90, {}).added
    assert (moved.id, moved.position) == (1, approx((5.1, 0, 0)))
    assert xyz(moved.pose.rotation * FORWARD) == approx((0, 0, 1))


def test_an_item_is_seated_on_the_first_surface_below_and_holds_that_in_place():
    zone = with_item(room(), "crate", (5, 0, 0), owner="ada")
    for height in (1, 4):
        assert place(zone, "lamp", (5.2, height, 0)).position == approx((5.2, 1, 0))
    with refused("blocked", "Take the lamp off the crate first"):
        placement.remove(with_item(zone, "lamp", (5.2, 1, 0)), ADA, 1)


def test_crates_stack_square_on_a_small_planet():
    zone = with_item(planet(10), "crate", (10, 0, 0))
    upper = place(zone, "crate", (13, 0.4, 0.3))
    assert upper.position[0] == approx(11)
    assert xyz(upper.pose.rotation * UP) == approx((1, 0, 0))


@pytest.mark.parametrize(
    ("kind", "point", "turn", "reason"),
    [
        ("crate", (5, 0, 0), 0, "The crate is in the way"),
        ("crate", (5.95, 0, 0), 0, "The crate is in the way"),
        ("crate", (6.1, 0, 0), 45, "The crate is in the way"),
        ("wall", (-8, 0, 1), 0, "The tree is in the way"),
        ("chair", (-8, 9, 0), 0, "tree is in the way, and nothing can stand on it"),
        ("wall", (18.5, 0, 0), 0, "not fit inside the room"),
        ("chair", (25, 0, 0), 0, "not fit inside the room"),
        ("table", (0, 0, 9.5), 0, "bob is standing there"),
        ("chair", (0, 0, 0), 0, "Players arrive here"),
    ],
)
def test_a_blocked_spot_is_refused_with_its_reason(kind, point, turn, reason):
    zone = with_item(with_item(room(), "crate", (5, 0, 0)), "tree", (-8, 0, 0))
    with refused("blocked", reason):
        place(zone, kind, point, turn, {"bob": Vec(0, 0, 10)})


@pytest.mark.parametrize(("kind", "point"), [("crate", (6, 0, 0)), ("chair", (-8, 0, 0.8)), ("wall", (18, 0, 0))])
def test_items_may_touch_each_other_or_a_wall_and_stand_under_a_crown(kind, point):
    zone = with_item(with_item(room(), "crate", (5, 0, 0)), "tree", (-8, 0, 0))
    assert place(zone, kind, point).position == approx(point)


def test_only_the_owner_or_an_admin_changes_an_item():
    zone = with_item(with_item(room(), "crate", (5, 0, 0), owner="ada"), "tree", (-8, 0, 0))
    assert placement.remove(zone, ADA, 1).removed == placement.remove(zone, ADMIN, 1).removed == (1,)
    with refused("forbidden", "belongs to ada"):
        placement.move(zone, BOB, 1, Vec(9, 0, 0), 0, {})
    with refused("forbidden", "belongs to the world"):
        placement.remove(zone, ADA, 2)
    with refused("not_found"):
        placement.remove(zone, ADMIN, 3)
    with refused("not_found", "nearest are pine"):
        place(zone, "piano", (9, 0, 9))


def test_a_buried_spawn_point_moves_aside():
    spawn = placement.spawn_point(with_item(planet(), "crate", (0, 20, 0)))
    assert glm.length(spawn) == approx(20)
    assert 0.85 < glm.distance(spawn, Vec(0, 20, 0)) < 2.1
