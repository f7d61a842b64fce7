import math
from random import Random

import pytest
from pyglm import glm
from pytest import approx

from tests.scenes import CATALOGUE, applied, direction, placed, planet, put_down, room, with_item
from tests.worlds import refused
from warpgarden_shared.building import placement
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.geometry import FORWARD, UP, Pose, Quat, Vec, turn_between, xyz

ORIGIN = Pose(Vec(), Quat())
ADA, BOB, ADMIN = Builder("ada", False), Builder("bob", False), Builder("cy", True)


def place(zone, kind, point, turn=0, players=None):
    return placed(zone, kind, point, turn, players=players)[1]


def test_an_item_stands_upright_on_a_planet_whether_the_point_is_over_the_ground_or_in_it():
    random = Random(1)
    for distance in [3, 20, 45, 900] * 5:
        up = direction(random)
        item = place(planet(), "chair", up * distance, random.uniform(-360, 360))
        assert item.position == approx(xyz(up * 20))
        assert xyz(item.pose.rotation * UP) == approx(xyz(up))


def test_a_turn_is_anticlockwise_from_above_and_a_move_adds_to_it():
    zone = placed(room(), "chair", (5, 0, 0), 90)[0]
    assert xyz(zone.items[1].pose.rotation * FORWARD) == approx((-1, 0, 0))
    (moved,) = put_down(placement.picked_up(zone, ADA, [1]), (5.1, 3, 0), 90).added
    assert (moved.id, moved.position) == (1, approx((5.1, 0, 0)))
    assert xyz(moved.pose.rotation * FORWARD) == approx((0, 0, 1))


def test_an_item_is_seated_on_the_first_surface_below():
    zone = with_item(room(), "crate", (5, 0, 0), owner="ada")
    for height in (1, 4):
        assert place(zone, "lamp", (5.2, height, 0)).position == approx((5.2, 1, 0))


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
    assert placement.remove(zone, ADA, [1]).removed == placement.remove(zone, ADMIN, [1]).removed == (1,)
    with refused("forbidden", "belongs to ada"):
        placement.picked_up(zone, BOB, [1])
    with refused("forbidden", "belongs to the world"):
        placement.remove(zone, ADA, [2])
    with refused("not_found"):
        placement.remove(zone, ADMIN, [3])
    with refused("not_found", "nearest are pine"):
        place(zone, "piano", (9, 0, 9))


def test_a_buried_spawn_point_moves_aside():
    spawn = placement.spawn_point(with_item(planet(), "crate", (0, 20, 0)))
    assert glm.length(spawn) == approx(20)
    assert 0.85 < glm.distance(spawn, Vec(0, 20, 0)) < 2.1


def stack():
    """A teapot on a crate on a table."""
    zone, _ = placed(room(), "table", (5, 0, 0))
    zone, _ = placed(zone, "crate", (5.2, 3, 0))
    return placed(zone, "teapot", (5.4, 3, 0.1))[0]


def test_what_stands_on_an_item_moves_and_turns_with_it():
    zone = stack()
    height = zone.items[3].position[1]
    zone = applied(zone, put_down(placement.picked_up(zone, ADA, [1]), (-5, 0, 3), 90))
    assert zone.items[3].position == approx((-4.9, height, 2.6))
    assert xyz(zone.items[3].pose.rotation * FORWARD) == approx((-1, 0, 0))


@pytest.mark.parametrize(
    ("gone", "height"), [([1], 1), ([1, 2], 0), ([2], CATALOGUE["table"].bounds(ORIGIN).half.y * 2)]
)
def test_what_stood_on_an_item_drops_to_the_surface_below(gone, height):
    zone = applied(stack(), placement.remove(stack(), ADA, gone))
    assert zone.items[3].position == approx((5.4, height, 0.1))


def test_a_chair_may_stand_half_on_a_rug_but_two_rugs_may_not_overlap():
    zone, _ = placed(room(), "rug", (5, 0, 0))
    assert placed(zone, "chair", (5, 0, 0.9))[1].position[1] == 0
    with refused("blocked", "rug is in the way"):
        placed(zone, "rug", (7, 0, 0))


def test_a_gates_mouth_stays_free_whether_or_not_it_is_linked():
    zone, _ = placed(room(), "gate", (5, 0, 0))
    with refused("blocked", "block a portal"):
        placed(zone, "chair", (5, 0, -1))
    zone, _ = placed(zone, "chair", (-5, 0, -1))
    with refused("blocked", "chair would block"):
        placed(zone, "gate", (-5, 0, 0))
    with refused("forbidden", "no other"):
        placed(zone, "cottage", (0, 0, 10))


@pytest.mark.parametrize("zone", [room(), planet(20)], ids=["room", "planet"])
def test_the_grid_gathers_near_points_and_keeps_them_near(zone):
    random = Random(2)
    for _ in range(20):
        point = zone.shape.ground(direction(random) * 15 + Vec(3, 0, 0))
        if glm.distance(point, zone.shape.home) > 2:
            first = placed(zone, "chair", point, 17, snap=True)[1]
            again = placed(zone, "chair", Vec(*first.position) + direction(random) * 0.1, 13, snap=True)[1]
            assert math.dist(first.position, point) < 0.4
            assert again.position == approx(first.position)
            turn = turn_between(zone.shape.upright(again.pose.position), again.pose.rotation)
            assert turn / 15 == approx(round(turn / 15))
