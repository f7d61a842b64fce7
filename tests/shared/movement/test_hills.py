from random import Random

import pytest
from pyglm import glm
from pytest import approx

from tests.hills import ahead, anywhere, rolling, shaped, zone_of
from tests.scenes import SPEEDS, atlas_of
from warpgarden_shared.geometry import UP
from warpgarden_shared.movement.body import standing
from warpgarden_shared.movement.collision import free_spot
from warpgarden_shared.movement.step import TICK_RATE, MoveCommand, step


def path(zone, commands, start=None):
    bodies, atlas = [standing(zone, free_spot(zone, zone.shape.ground(start or UP)))], atlas_of(zone)
    for command in commands:
        bodies.append(step(bodies[-1], command, atlas, SPEEDS))
    return bodies


def held(seconds, *stick, **keys):
    return [MoveCommand(*stick, **keys)] * round(seconds * TICK_RATE)


@pytest.mark.parametrize("run", [False, True])
def test_a_walker_keeps_to_gentle_hills_across_the_cubes_edges(run):
    zone = zone_of(rolling(steepness=0.2, count=120))
    bodies = path(zone, held(14, 1.0, 0.0, 30.0, run=run))
    assert all(it.grounded and abs(zone.shape.height(it.position)) < 1e-9 for it in bodies)
    altitudes = [zone.shape.altitude(it.position) for it in bodies]
    assert max(altitudes) - min(altitudes) > 1.5
    assert glm.length(bodies[-1].velocity) == approx(SPEEDS.run if run else SPEEDS.walk)


@pytest.mark.parametrize("keys", [{}, {"run": True}, {"run": True, "jump": True}])
def test_a_cliff_cannot_be_climbed(keys):
    zone = zone_of(shaped((ahead(12), "raise", 6, 60)))
    bodies = path(zone, held(4, 1.0, **keys))
    assert max(zone.shape.altitude(it.position) for it in bodies) < 2.5


def test_a_walker_glides_along_a_cliff_and_falls_off_its_top():
    zone = zone_of(shaped((ahead(12), "raise", 6, 60)))
    past = path(zone, held(7, 1.0), ahead(0, 3))
    assert max(zone.shape.altitude(it.position) for it in past) < 2.5 and past[-1].position.y < ahead(20).y
    down = path(zone, held(2, 0.4) + held(2, 1.0) + held(2), ahead(12))
    assert zone.shape.altitude(down[0].position) == approx(10)
    assert not all(it.grounded for it in down) and down[-1].at_rest and zone.shape.altitude(down[-1].position) < 0.5


def test_on_the_wildest_ground_nobody_is_ever_under_it_and_everyone_comes_to_rest():
    zone, random = zone_of(rolling(steepness=1.5, count=80, water=-4.0)), Random(0)
    for _ in range(12):
        keys = (held(0.5, 1.0, 0.0, random.uniform(-180, 180), run=it % 2 == 0, jump=it % 3 == 0) for it in range(6))
        bodies = path(zone, [it for some in keys for it in some] + held(5), anywhere(random))
        assert min(zone.shape.height(it.position) for it in bodies) > -1e-6
        assert bodies[-1].at_rest and not zone.shape.is_steep(bodies[-1].position)


def test_a_player_wades_in_swims_slowly_at_the_surface_and_walks_out():
    zone = zone_of(shaped((ahead(14), "lower", 11, 4), water=-0.5))
    bodies = path(zone, held(9, 1.0))
    deepest = max(bodies, key=lambda it: zone.shape.depth(it.position))
    assert zone.shape.depth(deepest.position) == approx(3.5, abs=0.05)
    assert zone.shape.altitude(deepest.position) == approx(-0.5 - 1.1)
    assert glm.length(deepest.velocity) == approx(SPEEDS.walk / 2)
    assert all(it.grounded for it in bodies) and zone.shape.altitude(bodies[-1].position) == approx(0, abs=1e-9)
