"""Drags, and pieces that are fitted into a house."""

import math
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest
from pyglm import glm
from pytest import approx

from tests.scenes import ADA, applied, path, placed, planet, put_down, room, with_item
from tests.worlds import refused
from warpgarden_shared.building import placement
from warpgarden_shared.building.blueprints import Target
from warpgarden_shared.building.brushes import Dab, dabbed
from warpgarden_shared.building.fill import fill
from warpgarden_shared.building.fitting import fitted, lacks_doorsteps
from warpgarden_shared.building.groups import groups
from warpgarden_shared.building.overlap import item_in_the_way
from warpgarden_shared.building.patterns import plan
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.geometry import FORWARD, RIGHT, UP, Vec, aim_along, turn_between, xyz
from warpgarden_shared.movement.body import standing


def dragged(zone, kind, start, end, builder=ADA, players=None):
    """The zone after a drag, and its new items."""
    places = plan(zone, zone.catalogue[kind], Target(Vec(*start), 0, True), Vec(*end))
    after = applied(zone, fill(zone, builder, places, None, players or {}).checked(zone, builder))
    return after, [item for id, item in after.items.items() if id not in zone.items]


def fit(zone, kind, point, builder=ADA):
    return applied(zone, fitted(zone, builder, kind, None, Target(Vec(*point), 0, True)).checked(builder, {}))


def places(items):
    return {tuple(round(it, 3) for it in item.position) for item in items}


def kinds(items):
    return Counter(item.kind for item in items)


def storey(zone, start, end):
    """Floors with walls round them, and a function from the frame of their middle to the zone's."""
    zone, floors = dragged(zone, "floor", start, end)
    middle, frame = sum((it.pose.position for it in floors), Vec()) / len(floors), floors[0].pose.rotation
    half = glm.conjugate(frame) * (floors[-1].pose.position - middle) + Vec(0.8, 0, 0.8)

    def at(*local):
        return middle + frame * Vec(*local)

    return dragged(zone, "house_wall", at(-half.x, 0.2, -half.z), at(half.x, 0.2, half.z))[0], at


def test_floors_fill_a_rectangle_but_for_the_places_that_are_taken_and_go_under_a_player():
    zone, _ = placed(room(), "tree", (7, 0, 5))
    zone, floors = dragged(zone, "floor", (5, 0, 5), (9.4, 0, 2.6), players={"bob": Vec(9, 0, 3)})
    assert places(floors) == {(5, 0, 5), (9, 0, 5), (5, 0, 3), (7, 0, 3), (9, 0, 3)}
    assert places(dragged(zone, "floor", (9, 0.2, 3), (11, 0, 5))[1]) == {(11, 0, 3), (11, 0, 5)}
    with refused("blocked", "The floor is in the way"):
        dragged(zone, "floor", (5, 0.2, 3), (9, 0.2, 3))


def test_walls_run_along_a_line_or_round_a_rectangle_and_leave_out_where_someone_stands():
    zone, _ = dragged(room(), "floor", (5, 0, 5), (9, 0, 7))
    line = dragged(zone, "house_wall", (6.1, 0.2, 4.2), (6.4, 0.2, 7.7))[1]
    assert places(line) == {(6, 0.2, 5), (6, 0.2, 7)} and abs((line[0].pose.rotation * RIGHT).z) == approx(1)
    walls = dragged(
        zone, "house_wall", (4.3, 0.2, 4.3), (9.6, 0.2, 7.6), players={"bob": Vec(7, 0.2, 8), "ada": Vec(7, 0.2, 4)}
    )[1]
    ends = {(x, 0.2, z) for x in (4, 10) for z in (5, 7)}
    assert places(walls) == ends | {(x, 0.2, z) for x in (5, 7, 9) for z in (4, 8)} - {(7, 0.2, 8)}


@pytest.mark.parametrize(
    ("end", "expected", "ridge"),
    [
        ((9, 0, 11), {"roof": 12, "gable": 8, "half_wall": 4}, 6.4),
        ((9, 0, 9), {"roof": 6, "roof_ridge": 3, "gable": 4, "half_wall": 2, "gable_peak": 2}, 5.6),
    ],
)
def test_a_roof_dragged_over_a_floor_lies_on_its_walls_and_closes_the_house(end, expected, ridge):
    zone, at = storey(room(), (5, 0, 5), end)
    zone, roof = dragged(zone, "roof", (5, 0.2, 5), (end[0], 0.2, end[2]))
    assert kinds(roof) == expected
    assert 9 - zone.ray(at(0.1, 9, 0.1), -UP, 9).distance == approx(ridge)
    for way in (UP, RIGHT, -RIGHT, FORWARD, -FORWARD):
        assert zone.ray(at(0.2, 4.5, 0.2), way, 20).item in {it.id for it in roof}


def test_a_fence_starts_at_the_end_of_another_and_follows_a_planet_round():
    zone, first = dragged(planet(10), "fence", (0, 0, 10), (10, 0, 0))
    assert len(first) == 8  # a quarter of the way round is 15.7 m
    assert [math.dist(a.position, b.position) for a, b in pairwise(first)] == approx([2] * 7, abs=0.01)
    assert [xyz(it.pose.rotation * UP * 10) for it in first] == [approx(it.position) for it in first]
    tip = first[-1].pose.position + first[-1].pose.rotation * RIGHT
    turn = dragged(zone, "fence", zone.shape.ground(tip + Vec(0, -0.5, 0.4)), (8, -6, 0))[1]
    assert len(turn) == 3 and glm.distance(turn[0].pose.position, tip) == approx(1, abs=0.01)


def test_plants_scatter_over_a_circle_keep_their_places_as_it_grows_and_stay_off_floors():
    zone, _ = placed(room(), "floor", (10, 0, 8))
    few, (zone, many) = (
        dragged(zone, "flowers", (8, 0, 8), (10, 0, 8))[1],
        dragged(zone, "flowers", (8, 0, 8), (8, 0, 12)),
    )
    assert places(few) < places(many) and len({it.rotation for it in many}) > 10
    assert all(it.position[1] == 0 and math.dist(it.position, (8, 0, 8)) <= 4 for it in many)
    for item in many:
        assert not item_in_the_way(zone, zone.catalogue["flowers"], item.pose, among=zone.items.keys() - {item.id})


def test_a_drag_is_bounded_and_only_for_kinds_that_have_a_pattern():
    with refused("limit", "at most 250 items"):
        dragged(room(), "flowers", (0, 0, 5), (30, 0, 5))
    with refused("limit", "at most 40 m"):
        dragged(room(), "floor", (-19, 0, -19), (19, 0, 19))
    with refused("invalid", "one at a time"):
        dragged(room(), "chair", (3, 0, 3), (9, 0, 9))


def test_a_window_takes_the_place_and_the_paint_of_a_wall_but_not_of_anothers():
    zone, _ = storey(room(), (5, 0, 5), (9, 0, 7))
    zone = applied(zone, placement.paint(zone, ADA, zone.items, "#ff0000"))
    after = fit(zone, "window_wall", (7.3, 2, 8.1))
    (new,) = (item for item in after.items.values() if item.kind == "window_wall")
    assert (new.position, new.tint, len(after.items)) == (approx((7, 0.2, 8)), "#ff0000", len(zone.items))
    assert zone.items.keys() < fit(zone, "window_wall", (7.3, 2, 8.1), Builder("bob", False)).items.keys()
    assert max(fit(zone, "window_wall", (7, 3.1, 8.1)).items.values()).position == approx((7, 3.4, 8))
    assert max(fit(zone, "doorway", (7, 0.2, 7.6)).items.values()).position == approx((7, 0.2, 8))
    after, row = dragged(zone, "window_wall", (5, 1.5, 8.1), (9, 1.5, 8.1))
    assert places(row) == {(x, 0.2, 8) for x in (5, 7, 9)} and len(after.items) == len(zone.items)


def test_a_wall_with_something_on_it_is_not_replaced():
    zone, _ = storey(room(), (5, 0, 5), (9, 0, 7))
    hanger = next(kind.name for kind in zone.catalogue if kind.hangs)
    zone, item = placed(zone, hanger, (7, 1.7, 7.9))
    with refused("blocked", f"The {item.label} is in the way"):
        fit(zone, "doorway", (7, 1, 8.1))
    assert places(dragged(zone, "window_wall", (5, 1.5, 8.1), (9, 1.5, 8.1))[1]) == {(5, 0.2, 8), (9, 0.2, 8)}


def test_stairs_open_the_floor_above_them_whichever_comes_first():
    zone, _ = storey(room(), (5, 0, 5), (9, 0, 11))

    def upper(zone):
        return dragged(zone, "floor", (5, 0.2, 5), (9, 0.2, 11))[0]

    before, after = upper(fit(zone, "stairs", (7, 0.2, 8))), fit(upper(zone), "stairs", (7, 0.2, 8))
    whole = {(x, 3.2, z) for x in (5, 7, 9) for z in (5, 7, 9, 11)}
    for built in (before, after):
        assert whole - places(built.items.values()) == {(7, 3.2, 7), (7, 3.2, 9)}
    with refused("blocked", "The floor is in the way"):
        zone = upper(zone)
        for x, _, z in whole:
            zone = with_item(zone, "stool", (x, 3.4, z))
        fit(zone, "stairs", (7, 0.2, 8))


@pytest.mark.parametrize(("radius", "steps"), [(10, 1), (16, 1), (30, 1), (200, 0)])
def test_a_house_is_upright_at_its_middle_and_one_walks_in_without_jumping(radius, steps):
    zone = planet(radius)
    zone, at = storey(zone, (0, 0, radius), zone.shape.ground(Vec(4, -6.4, radius)))
    assert kinds(zone.items.values()) == {"floor": 12, "house_wall": 14}
    assert xyz(at(0, 1, 0) - at(0, 0, 0)) == approx(xyz(zone.shape.up(at(0, 0, 0))), abs=1e-6)
    zone = fit(zone, "doorway", at(0, 1, 4.1))
    assert len(zone.items) == 26 + steps and len(groups(zone.catalogue, zone.items.values())) == 1
    body = standing(zone, zone.shape.ground(at(0, 0, 12)))
    inside = path(body, zone, 3.5, forward=1, yaw=turn_between(body.frame, zone.items[1].pose.rotation))[-1]
    assert glm.distance(inside.position, at(0, 0.2, -3.5)) < 0.5
    moved = put_down(placement.picked_up(zone, ADA, zone.items), (radius, 0, 0)).added
    assert zone.shape.height(moved[0].pose.position) == approx(0, abs=1e-6) and moved[0].kind == "floor"


@pytest.mark.parametrize("door", [(0, 1, 4.1), (0, 1, -4.1), (3.1, 1, 1), (-3.1, 1, 1)])
def test_a_house_on_a_hillside_rests_on_the_highest_ground_and_each_side_has_a_way_in(door):
    zone = planet(18)
    zone = zone.reshaped(dabbed(zone.shape, Dab(Vec(9, -3, 16), "raise", 14, 2)))
    zone, at = storey(zone, zone.shape.ground(Vec(0, 0, 18)), zone.shape.ground(Vec(4, -6.4, 18)))
    heights = [zone.shape.height(at(x, 0, z)) for x in range(-3, 4) for z in range(-4, 5)]
    assert kinds(zone.items.values()) == {"floor": 12, "house_wall": 14}
    assert min(heights) == approx(0, abs=0.01) and max(heights) > 1
    zone = fit(zone, "doorway", at(*door))
    inside, way = at(door[0] * 0.7, 0.2, door[2] * (1 if door[0] else 0.7)), Vec(door[0], 0, 0 if door[0] else door[2])
    body = standing(zone, zone.shape.ground(at(*(Vec(*door) + glm.normalize(way) * 5))))
    for _ in range(90):
        yaw, _ = aim_along(glm.conjugate(body.frame) * (inside - body.position))
        (body,) = path(body, zone, 1 / 30, forward=1, yaw=yaw)
    assert glm.distance(body.position, inside) < 0.4


def test_a_floor_fits_inside_walls_that_were_dragged_on_a_planets_bare_ground():
    zone, walls = dragged(planet(16), "house_wall", (0, 0, 16), (5.5, -5.5, 14))
    middle, frame = sum((it.pose.position for it in walls), Vec()) / 12, walls[0].pose.rotation
    corners = (zone.shape.ground(middle + frame * Vec(it, 0, it)) for it in (-2.4, 2.4))
    assert len(dragged(zone, "floor", *corners)[1]) == 9


def test_the_long_doorsteps_can_be_climbed_where_the_house_does_not_lean():
    zone = with_item(with_item(planet(500), "floor", (0, 502.5, 0)), "house_wall", (0, 502.7, 1), (0, 0, 0, 1), "ada")
    zone = fit(zone, "doorway", (0, 504, 1.1))
    assert max(zone.items.values()).kind == "long_doorstep"
    bodies = path(standing(zone, zone.shape.ground(Vec(0, 500, 6))), zone, 2, forward=1)
    assert any(glm.distance(it.position, Vec(0, 502.7, 0)) < 0.2 for it in bodies)


def test_doorsteps_are_placed_only_against_a_floor():
    with refused("blocked", "leads down from a floor"):
        placed(planet(), "doorstep", (0, 0, 20), snap=True)


def test_a_floor_clears_the_wild_plants_of_a_players_planet_but_not_those_that_were_planted():
    zone = replace(planet(200), name="planet:ada", builders=("ada",))
    zone = with_item(zone, "flowers", (6, 199.91, 0), (0, 0, 0, 1), None)
    zone = with_item(zone, "flowers", (8, 199.84, 0), (0, 0, 0, 1), "ada")
    places = plan(zone, zone.catalogue["floor"], Target(Vec(4, 199.96, 0), 0, True), Vec(8, 199.84, 0))
    edit, skipped = fill(zone, ADA, places, None, {})
    assert (edit.removed, len(edit.added)) == ((1,), 2)
    assert [why for _, why in skipped] == ["The flowers are in the way."]
    assert fill(replace(zone, name="commons"), ADA, places, None, {}).edit.removed == ()


@pytest.mark.parametrize(("height", "lacks"), [(0, False), (2.5, False), (7, True)])
def test_a_doorway_is_known_to_lack_doorsteps_only_if_it_is_high_and_none_reach(height, lacks):
    zone = with_item(planet(500), "floor", (0, 500 + height, 0))
    zone = with_item(zone, "house_wall", (0, 500.2 + height, 1), (0, 0, 0, 1), "ada")
    proposal = fitted(zone, ADA, "doorway", None, Target(Vec(0, 501.5 + height, 1.1), 0, True))
    assert lacks_doorsteps(proposal.rest, proposal.edit.added[0], proposal.edit.added) == lacks


@pytest.mark.parametrize(("x", "z"), [(-2.8, -3.8), (2.7, 3.5), (2.89, -3)])
def test_a_floor_or_a_roof_dragged_from_a_rooms_very_corner_covers_the_room_and_no_strip_outside(x, z):
    zone, at = storey(room(), (5, 0, 5), (9, 0, 11))
    corners = at(x, 0.2, z), at(-x, 0.2, -z)
    zone, upper = dragged(zone, "floor", *corners)
    assert places(upper) == {(x, 3.2, z) for x in (5, 7, 9) for z in (5, 7, 9, 11)}
    corners = at(x, 3.4, z), at(-x, 3.4, -z)
    zone, _ = dragged(zone, "house_wall", at(-2.8, 3.4, -3.8), at(2.8, 3.4, 3.8))
    roof = [it for it in dragged(zone, "roof", *corners)[1] if it.kind.startswith("roof")]
    assert {(x, z) for x, _, z in places(roof)} == {(x, z) for x, _, z in places(upper)}
