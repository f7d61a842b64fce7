import math

import pytest
from pyglm import glm

from tests.scenes import end, linked, planet, room, room_of_blocks, with_item
from warpgarden_shared.gameplay.hearing import Bearing, arrival, faded, has_wall, ways_to
from warpgarden_shared.geometry import NO_TURN, Vec, turned

EAR = Vec(0, 1.6, 0)


def heard(atlas, zone, *point, ear=EAR):
    return arrival(atlas, ways_to(atlas["lab"], ear, 25), zone, Vec(*point), 25)


def test_a_voice_is_whole_nearby_and_fades_steadily_to_nothing():
    gains = [faded(metres / 25) for metres in range(3, 26)]
    assert faded(0) == gains[0] == 1 and gains[-1] == faded(2) == 0 and gains == sorted(set(gains), reverse=True)


def test_a_wall_muffles_and_a_post_does_not_but_hides_no_wall():
    wall, post = ((4, 0, 0), (0.2, 3, 4)), ((2, 0, 0), (0.3, 3, 0.3))
    open_air, *others = (heard({"lab": room_of_blocks(*it)}, "lab", 6, 1.6, 0) for it in ([post], [wall], [post, wall]))
    assert open_air == heard({"lab": room()}, "lab", 6, 1.6, 0) and open_air.offset == Vec(6, 0, 0)
    assert all(it.is_muffled and 0 < it.gain < open_air.gain / 2 for it in others)


def test_a_door_muffles_only_while_it_is_shut():
    shut = with_item(room(), "door", (0, 0, -2))
    assert has_wall(shut, EAR, Vec(0, 1.6, -4))
    assert not has_wall(shut.with_flipped(frozenset(shut.items)), EAR, Vec(0, 1.6, -4))


def test_a_voice_goes_over_the_horizon_and_meets_a_wall_there():
    one, other = (Vec(0, math.cos(0.55), side * math.sin(0.55)) * 21.6 for side in (-1, 1))
    assert planet().ray(one, glm.normalize(other - one), 25)
    assert not has_wall(planet(), one, other) and has_wall(with_item(planet(), "wall", (0, 20, 0)), one, other)


def test_a_voice_comes_from_the_portal_and_fades_over_both_stretches():
    zones = {"lab": room(), "moon": planet()}
    gate = end(zones["moon"], (0, 22, 0), (0, 0, 1), (0, 1, 0))
    atlas = linked(zones, end(zones["lab"], (-20, 2, 0), (1, 0, 0), (0, 1, 0)), gate)
    ear = Vec(-14, 1.6, 0)
    through = heard(atlas, "moon", 0, 21.6, 4, ear=ear)
    assert through.gain == pytest.approx(heard(atlas, "lab", -4, 1.6, 0, ear=ear).gain) and not through.is_muffled
    assert glm.distance(through.offset, Vec(-6, 0, 0)) < 1e-6
    assert heard(atlas, "moon", 0, 21.6, 6).gain == heard(zones, "moon", 0, 21.6, 4, ear=ear).gain == 0


@pytest.mark.parametrize("frame", [NO_TURN, turned(100) * glm.angleAxis(2.0, Vec(1, 0, 0))])
def test_a_bearing_keeps_the_nearest_eighth_of_a_turn(frame):
    bearing = Bearing.of(frame * Vec(9, 0, 2), frame, 0.4)
    assert bearing == (3, 6) and glm.distance(bearing.arrival(frame).offset, frame * Vec(1, 0, 0)) < 1e-6
