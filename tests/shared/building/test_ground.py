import json
import math
from contextlib import suppress
from itertools import combinations

import numpy as np
import pytest
from pyglm import glm
from pytest import approx

from tests.hills import ahead, rolling, shaped, zone_of
from tests.scenes import ADA, applied, at, placed, shot, with_item
from tests.worlds import refused
from warpgarden_shared.building import ground, layout_file, layout_import, placement, undo
from warpgarden_shared.building.brushes import Dab
from warpgarden_shared.building.ground import PlanetSettings
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.building.undo import EditRecord
from warpgarden_shared.core.collision import KNEE
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import UP, Vec
from warpgarden_shared.visibility.line_of_sight import LineOfSight
from warpgarden_shared.visibility.projection import angle_of
from warpgarden_shared.zones.shape import Planet

BARE = Planet(radius=30.0)


def sculpted(zone, *dab):
    return zone.edited(ground.sculpt(zone, ADA, Dab(*dab)))


def with_house(zone):
    """Three joined floors, a table on them, and a candle on that."""
    for metres in (10, 12, 14):
        zone, _ = placed(zone, "floor", zone.shape.ground(ahead(metres)), snap=True)
    zone, table = placed(zone, "table", zone.shape.ground(ahead(12)) * 1.05)
    return placed(zone, "candle", table.pose.position * 1.05)[0]


def distances(zone):
    return [math.dist(a.position, b.position) for a, b in combinations(sorted(zone.items.values()), 2)]


def test_an_item_stays_on_ground_that_moves_and_one_elsewhere_is_not_touched():
    zone, near = placed(zone_of(BARE), "tree", ahead(10))
    zone, _ = placed(zone, "tree", ahead(20))
    edit = ground.sculpt(zone, ADA, Dab(ahead(10), "raise", 5, 2))
    assert edit.removed == (near.id,)
    assert math.hypot(*edit.added[0].position) == approx(32, abs=0.01) and edit.added[0].rotation == near.rotation


@pytest.mark.parametrize("tool", ["raise", "lower"])
def test_a_house_moves_as_one_and_rests_on_the_highest_ground_under_it(tool):
    zone = with_house(zone_of(BARE))
    after = sculpted(zone, ahead(15), tool, 9, 2)
    assert distances(after) == approx(distances(zone))
    floors = [it.pose for it in after.items.values() if it.kind == "floor"]
    corners = [it.position + it.rotation * Vec(x, 0, z) for it in floors for x in (-1, 0, 1) for z in (-1, 0, 1)]
    assert min(map(after.shape.height, corners)) == approx(0, abs=0.06)
    assert abs(after.shape.altitude(floors[0].position)) > 0.5


def test_undo_puts_back_the_very_same_items_and_reseats_those_that_came_since():
    zone = with_house(zone_of(rolling(steepness=0.05)))
    edit = ground.sculpt(zone, ADA, Dab(ahead(15), "raise", 9, 2))
    later, tree = placed(zone.edited(edit), "tree", ahead(15, 4))
    back = later.edited(undo.reverse(later, ADA, EditRecord.of("sculpt", zone, edit), (), {}))
    assert back.shape == zone.shape and {id: back.items[id] for id in zone.items} == zone.items
    assert back.shape.height(back.items[tree.id].pose.position) == approx(0, abs=1e-6)


@pytest.mark.parametrize("tool", ["raise", "lower"])
def test_an_item_that_an_undo_brings_back_stands_on_the_ground_as_it_is_now(tool):
    zone, tree = placed(zone_of(BARE), "tree", ahead(10))
    removal = placement.remove(zone, ADA, [tree.id])
    later = sculpted(zone.edited(removal), ahead(10), tool, 6, 2)
    (back,) = undo.reverse(later, ADA, EditRecord.of("remove", zone, removal), (), {}).added
    assert later.shape.height(back.pose.position) == approx(0, abs=1e-6)


def test_no_stroke_buries_a_gate_or_walls_in_the_point_of_arrival():
    zone, _ = placed(zone_of(BARE), "gate", ahead(10))
    with refused("blocked", "gate"):
        sculpted(zone, ahead(12.5), "raise", 2.5, 4)
    with refused("blocked", "flood the way into the gate"):
        ground.set_planet(zone, ADA, PlanetSettings(water=2.0))
    with refused("blocked", "Players arrive there"):
        sculpted(zone, UP, "lower", 4, 9)
    assert sculpted(zone, UP, "raise", 6, 2).shape.home.y == approx(32, abs=0.01)


def test_in_a_shared_zone_a_stroke_may_not_move_the_items_of_others():
    zone = with_item(zone_of(BARE, "moon", builders=(), open_to_all=True), "tree", ahead(10), owner="bob")
    with refused("forbidden", "tree that belongs to bob"):
        sculpted(zone, ahead(10), "raise", 3, 1)
    assert sculpted(zone, ahead(20), "raise", 3, 1).shape.terrain
    with refused("forbidden", "Only admins"):
        ground.set_planet(zone, ADA, PlanetSettings(theme="snow"))


def test_items_keep_their_places_as_the_radius_changes():
    zone = with_house(zone_of(rolling(steepness=0.05)))
    house = distances(zone)
    large = zone.edited(ground.set_planet(zone, ADA, PlanetSettings(radius=55)))
    assert distances(large) == approx(house)
    zone, tree = placed(zone, "tree", ahead(30, 8))
    large = zone.edited(ground.set_planet(zone, ADA, PlanetSettings(radius=55)))
    position = large.items[tree.id].pose.position
    assert glm.distance(glm.normalize(position), glm.normalize(tree.pose.position)) < 1e-9
    assert large.shape.height(position) == approx(0, abs=1e-9)


def test_a_larger_radius_costs_its_owner_and_pays_back_no_more_than_was_paid():
    zone, paying = zone_of(Planet(radius=18.0)), Builder("ada", False, pays=True)
    assert ground.planned(zone, paying, PlanetSettings(radius=20)).paid == 0
    assert ground.planned(zone, paying, PlanetSettings(radius=30)).paid == 2_500
    gift = zone_of(ground.planned(zone, Builder("op", True, pays=True), PlanetSettings(radius=40)))
    assert gift.shape.paid == ground.planned(gift, paying, PlanetSettings(radius=25)).paid == 0


@pytest.mark.parametrize("radius", [30.0, 12.0, 75.0])
def test_the_ground_travels_in_a_layout_to_a_planet_of_any_radius(radius):
    planet = shaped((ahead(20), "raise", 12, 3), (ahead(20), "stone", 6), water=-0.6).changed(theme="snow")
    zone, _ = placed(zone_of(planet), "tree", ahead(20))
    there = zone_of(Planet(radius=radius))
    there = applied(there, layout_import.load(there, ADA, layout_file.parse(layout_file.dump(zone))).edit)
    (tree,), scale = there.items.values(), radius / 30
    assert (there.shape.ground_altitude(ahead(20)), there.shape.water) == approx((3 * scale, -0.6 * scale), abs=0.05)
    assert there.shape.height(tree.pose.position) == approx(0, abs=1e-5) and there.shape.theme == "snow"
    assert radius != 30 or there.shape == planet


def test_a_merge_a_selection_and_a_layout_with_no_ground_leave_the_ground_alone():
    zone, _ = placed(zone_of(shaped((ahead(20), "raise", 12, 3))), "tree", ahead(20))
    there = zone_of(shaped((ahead(20), "lower", 12, 1)))
    for data, merge in ((layout_file.dump(zone), True), (layout_file.dump(zone, only=zone.items), False)):
        edit = layout_import.load(there, ADA, layout_file.parse(data), merge=merge).edit
        assert edit.reshaping is None and math.hypot(*edit.added[0].position) == approx(29, abs=0.01)


@pytest.mark.parametrize(
    ("damage", "words"), [(lambda it: it[1:], "do not cover a cube"), (lambda it: ["AAAA", *it[1:]], "578 bytes")]
)
def test_a_layout_with_damaged_terrain_says_so(damage, words):
    file = json.loads(layout_file.dump(zone_of(rolling())))
    file["surface"]["terrain"] = damage(file["surface"]["terrain"])
    with refused("invalid", words):
        layout_file.parse(json.dumps(file).encode())


def test_a_portal_lies_on_a_gentle_slope_but_not_on_a_crag_or_under_water():
    zone = zone_of(shaped((ahead(22), "raise", 30, 5)))
    body = at(zone, *zone.shape.home)
    place = shot(zone, body, zone.shape.ground(ahead(5))).place
    assert zone.shape.height(Vec(*place.position)) == approx(0, abs=0.1)
    assert glm.dot(Vec(*place.normal), zone.shape.normal(ahead(5))) > 0.999 > glm.dot(Vec(*place.normal), ahead(5) / 30)
    for planet, words in ((shaped((ahead(13), "raise", 9, 10)), "not flat enough"), (shaped(water=0.3), "dry ground")):
        with refused("blocked", words):
            shot(zone_of(planet), at(zone_of(planet), 0, 30, 0), planet.ground(ahead(8)))


@pytest.mark.parametrize(("amount", "expected"), [(1, 10), (12, 4.3)])
def test_in_the_view_cone_a_cliff_is_a_wall_and_a_gentle_hill_is_not(amount, expected):
    zone = zone_of(shaped((ahead(8), "raise", 4, amount)))
    assert sight_ahead(zone) == approx(expected, abs=0.6)


def test_in_the_view_cone_a_wall_on_a_hill_blocks_as_on_level_ground():
    zone = zone_of(shaped((ahead(8), "raise", 12, 4)))
    assert sight_ahead(with_item(zone, "wall", zone.shape.ground(ahead(7)))) == approx(6.9, abs=0.3)


def sight_ahead(zone):
    body = at(zone, *zone.shape.home)
    own, *_ = LineOfSight().regions({zone.name: zone}, zone, body.eye, body.frame, 10)
    return own.projection.metres(own.cast(np.array([angle_of(0)])).far)[0]


@pytest.mark.parametrize(("hill", "radius"), [((12.5, 0), 10), ((10, 2), 22), ((10.5, 0), 45)])
def test_another_radius_levels_the_hill_that_would_bury_the_cottages_door(hill, radius):
    zone = with_item(zone_of(Planet(radius=18.0)), "cottage", ahead(7, radius=18))
    with suppress(Refused):
        for _ in range(20):
            zone = sculpted(zone, ahead(*hill, radius=18), "raise", 4, 0.2)
    after = zone.edited(ground.set_planet(zone, ADA, PlanetSettings(radius=radius)))
    assert after.shape.radius == radius and ground.burial(after, after.gates[1]) <= KNEE
