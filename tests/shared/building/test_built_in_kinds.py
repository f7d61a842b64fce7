"""What the catalogue's kinds promise: that they can be placed, sat on and walked over, and that the roofs join."""

from dataclasses import replace
from itertools import pairwise

import pytest
from pyglm import glm
from pytest import approx

from tests.scenes import CATALOGUE, at, path, placed, planet, room, with_item
from warpgarden_shared.gameplay.appearance import seats_in_reach, seats_of
from warpgarden_shared.geometry import FORWARD, Vec, turn_between, turned, xyz
from warpgarden_shared.movement.collision import free_spot

# Kind, place and turn, in the frame of a first tile. Each is a ring of slopes, and what closes it.
HIPPED = [
    *(("roof_hip", (x, 0, z), turn) for x, z, turn in [(2, 0, 0), (-2, 0, -90)]),
    *(("roof", (2, 0, -2), 90), ("roof_dormer", (-2, 0, -2), -90)),
]
ROOFS = {
    "a pyramid": [*HIPPED, ("roof_peak", (0, 1.6, -2), 0), ("roof_hip", (2, 0, -4), 90)],
    "a ridge": [*HIPPED, ("roof_ridge_end", (0, 1.6, -2), 0), ("roof_ridge", (0, 1.6, -4), 90)],
    "a valley": [("roof_valley", (-2, 0, 0), 0), ("roof_chimney", (-2, 0, 2), 90), ("roof_valley", (-4, 1.6, -2), 0)],
    "a gable end": [
        *(("gable", (1, 0, 0), 90), ("half_wall", (1, 0, -2), 90)),
        *(("roof_ridge", (0, 1.6, -2), 0), ("gable_peak", (1, 1.6, -2), 90)),
    ],
}


def test_there_are_120_kinds_besides_the_mechanisms_and_each_later_one_gives_way():
    assert sum(kind.category not in ("mechanisms", "courses") and not kind.fixture for kind in CATALOGUE) >= 120
    assert all(kind.gives_way for kind in CATALOGUE if kind.index >= 60)


def test_every_kind_that_stands_can_be_placed_on_a_small_planet():
    for kind in (it for it in CATALOGUE if not (it.hangs or it.fixture or "doorstep" in it.name)):
        assert placed(planet(10), kind.name, (10, 0, 0))[1].position == approx((10, 0, 0)), kind.name


@pytest.mark.parametrize("kind", [kind.name for kind in CATALOGUE if kind.seats])
def test_every_seat_is_in_reach_of_somewhere_to_stand(kind):
    zone = with_item(room((20, 20, 20)), kind, (0, 0, 0))
    for seat in seats_of(zone, 1):
        feet = free_spot(zone, zone.shape.ground(seat.pose.position))
        assert seat in seats_in_reach(zone, at(zone, *feet))


@pytest.mark.parametrize("pieces", ROOFS.values(), ids=ROOFS)
def test_roofs_join_on_the_lattice(pieces):
    zone, first = placed(planet(30), "roof", (30, 2, 1), 25)
    origin, frame = first.pose
    for kind, local, turn in pieces:
        point = origin + frame * (Vec(*local) + Vec(0.1, 0.2, -0.1))
        wanted = turn_between(zone.shape.upright(point), frame * turned(turn + 10))
        zone, item = placed(zone, kind, point, wanted, snap=True)
        assert item.position == approx(xyz(origin + frame * Vec(*local)), abs=1e-6), kind
        assert glm.dot(item.pose.rotation * FORWARD, frame * turned(turn) * FORWARD) == approx(1)


@pytest.mark.parametrize(
    ("kinds", "height"), [(["dock", "footbridge", "footbridge", "dock"], 0.3), (["arched_bridge"], 1)]
)
def test_docks_and_bridges_are_crossed_without_jumping(kinds, height):
    zone = planet(20)
    for number, kind in enumerate(kinds):
        zone, _ = placed(zone, kind, zone.shape.ground(Vec(0, 20, -5 - 2.2 * number)), snap=True)
    bodies = path(at(zone, 0, 20, 0), zone, 3.5, forward=1)
    assert max(zone.shape.height(it.position) for it in bodies) == approx(height, abs=0.1)
    assert bodies[-1].position.z < -12.5


def test_docks_join_on_the_water_though_its_bed_is_pointed_at():
    zone = planet(20)
    zone = replace(zone, shape=zone.shape.changed(water=3.0))
    for number in range(4):
        zone, dock = placed(zone, "dock", zone.shape.ground(Vec(20, 0.2 * number, 1.8 * number)), snap=True)
        assert glm.length(dock.pose.position) == approx(23)
    steps = [glm.distance(a.pose.position, b.pose.position) for a, b in pairwise(zone.items.values())]
    assert steps == approx([2, 2, 2], abs=0.02)
