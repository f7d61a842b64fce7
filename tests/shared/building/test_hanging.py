"""Pictures and shelves on walls."""

import pytest
from pyglm import glm
from pytest import approx

from tests.scenes import ADA, CATALOGUE, applied, placed, planet, put_down, room
from tests.worlds import refused
from warpgarden_shared.building import layout_file, layout_import, placement, undo
from warpgarden_shared.building.placement import Selection
from warpgarden_shared.geometry import FORWARD, UP, Vec, xyz

DEN = room((10, 4, 10))
# A picture is 1.1 by 0.8 by 0.08 m, a shelf 1.4 by 0.26 by 0.44 m, and a house wall 2 by 3 by 0.2 m.


def seen_from(wall, item):
    position, rotation = wall.pose
    return xyz(glm.conjugate(rotation) * (item.pose.position - position))


def at(wall, *local):
    return wall.pose.position + wall.pose.rotation * Vec(*local)


def furnished_wall(zone, point):
    """A wall, with a picture on its front, a shelf on its back, and a teapot on that."""
    zone, wall = placed(zone, "house_wall", point, 30)
    zone, _ = placed(zone, "picture", at(wall, 0.2, 2, -0.1))
    zone, _ = placed(zone, "shelf", at(wall, 0, 1.13, 0.1))
    return placed(zone, "teapot", at(wall, 0.3, 1.5, 0.32), 30)[0]


def check_furnished(wall, *others):
    expected = {"picture": (0.2, 1.6, -0.14), "shelf": (0, 1, 0.32), "teapot": (0.3, 1.26, 0.32)}
    assert {it.kind: seen_from(wall, it) for it in others} == {k: approx(it, abs=0.02) for k, it in expected.items()}


@pytest.mark.parametrize(
    ("point", "snap", "position", "facing"),
    [
        ((5, 2, 1), False, (4.96, 1.6, 1), (-1, 0, 0)),
        ((1.1, 2.2, -4.7), True, (1, 1.85, -4.96), (0, 0, 1)),
        ((-5, 3.9, 4.9), False, (-4.96, 3.2, 4.45), (1, 0, 0)),
        ((0, 0, 4.8), False, (0, 1.3, 4.96), (0, 0, -1)),
    ],
    ids=["where it is pointed", "on the grid", "kept out of a corner", "at eye level from the floor"],
)
def test_a_picture_hangs_upright_on_a_rooms_wall(point, snap, position, facing):
    _, picture = placed(DEN, "picture", point, 77, snap=snap)
    assert picture.position == approx(position)
    assert (*picture.pose.rotation * FORWARD, *picture.pose.rotation * UP) == approx((*facing, 0, 1, 0))


@pytest.mark.parametrize("kind", [kind.name for kind in CATALOGUE if kind.hangs])
def test_every_hanging_kind_fits_a_house_wall_beside_a_corner(kind):
    zone, floor = placed(planet(12), "floor", (12, 3, 1))
    zone, wall = placed(zone, "house_wall", at(floor, 0, 0.2, 1), snap=True)
    zone, _ = placed(zone, "house_wall", at(floor, 1, 0.2, 0), 90, snap=True)
    _, item = placed(zone, kind, at(floor, 0.6, 2.9, 0.9))
    assert glm.dot(item.pose.rotation, wall.pose.rotation) ** 2 == approx(1)


def test_it_is_refused_where_there_is_no_wall_with_room_for_it():
    zone, _ = placed(placed(DEN, "wardrobe", (3, 0, 0))[0], "doorway", (-3, 0, 0))
    for point in [(0, 0, 2), (2, 4, 2), (3, 1, -0.33), (-3, 2.7, 0.1)]:
        with refused("blocked", "The picture hangs on a wall"):
            placed(zone, "picture", point)


@pytest.mark.parametrize(("zone", "here", "there"), [(DEN, (3, 0, 0), (-3, 0, 1)), (planet(9), (9, 1, 0), (0, -5, 7))])
def test_what_hangs_goes_with_its_wall_and_drops_without_it(zone, here, there):
    zone = furnished_wall(zone, here)
    check_furnished(*zone.items.values())
    check_furnished(*put_down(placement.picked_up(zone, ADA, [1]), there, 100).added)
    check_furnished(*put_down(placement.copied(zone, [1]), there, 100).added)
    stamp = layout_import.blueprint_of(planet(30), layout_file.parse(layout_file.dump(zone)))
    check_furnished(*put_down(Selection(stamp, planet(30)), (0, 0, 30)).added)

    removal = placement.remove(zone, ADA, [1])
    bare = applied(zone, removal)
    heights = {it.kind: zone.shape.height(it.pose.position) for it in bare.items.values()}
    assert heights == approx({"picture": 0, "shelf": 0, "teapot": 0.26}, abs=0.02)
    back = undo.reverse(bare, ADA, undo.EditRecord.of("remove", zone, removal), (), {})
    assert applied(bare, back).items == zone.items


def test_a_wall_is_not_undone_from_behind_a_picture():
    zone, wall = placed(DEN, "house_wall", (3, 0, 0))
    zone, picture = placed(zone, "picture", (3, 2, 0.1))
    with refused("blocked", "put a picture on the house"):
        undo.reverse(zone, ADA, undo.EditRecord("place", (), (wall,)), [picture.id], {})


def test_a_shelf_takes_what_is_on_it_to_another_wall():
    zone = furnished_wall(DEN, (3, 0, 0))
    shelf, teapot = put_down(placement.picked_up(zone, ADA, [3]), (-5, 2.13, 0)).added
    assert (*shelf.position, *teapot.position) == approx((-4.78, 2, 0, -4.78, 2.26, -0.3))


def test_a_rooms_layout_finds_the_walls_of_another_size_and_is_laid_down_where_there_are_none():
    zone, _ = placed(placed(DEN, "wardrobe", (0, 0, 4.6))[0], "picture", (1.25, 2, 5))  # they touch
    layout = layout_file.parse(layout_file.dump(zone))
    _, picture = layout_import.load(room((20, 4, 30)), ADA, layout).edit.added
    assert picture.position == approx((1.25, 1.6, 14.96))
    stamp = Selection(layout_import.blueprint_of(DEN, layout), DEN)
    assert put_down(stamp, (-2, 0, 4.6)).added[1].position == approx((-0.75, 1.6, 4.96))
    assert put_down(stamp, (-2, 0, 2)).added[1].position == approx((-0.75, 0, 2.36))


def test_an_undo_leaves_out_a_picture_whose_rooms_wall_has_moved():
    zone, picture = placed(DEN, "picture", (5, 2, 0))
    record = undo.EditRecord.of("remove", zone, placement.remove(zone, ADA, [picture.id]))
    assert undo.reverse(DEN, ADA, record, (), {}).added == (picture,)
    assert undo.reverse(room((20, 4, 10)), ADA, record, (), {}).added == ()
