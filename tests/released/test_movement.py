"""A released client predicts with its own copy of the step, so any other result here would be a correction there."""

import json
import math
from itertools import pairwise

import pytest

from tests.released.traces import TRACES, replayed

WARPS = {"wall_to_wall": 3, "floor_fling": 1, "endless_fall": 10, "ground_to_room": 1, "room_to_planet": 2}
NAMES = ["room", "stairs", "poles", "crowded_room", "crowded_planet", *WARPS]


def trace_of(name):
    return json.loads((TRACES / f"{name}.json").read_text())


def bodies_of(name):
    return list(trace_of(name)["after"].values())


@pytest.mark.parametrize("name", NAMES)
def test_the_step_gives_the_released_bodies(name):
    trace = trace_of(name)
    bodies = replayed(trace)
    for number, released in trace["after"].items():
        for key, value in released.items():
            wanted = value if key in ("zone", "grounded", "warps") else pytest.approx(value, rel=0, abs=1e-9)
            assert bodies[int(number) - 1][key] == wanted, f"{key} after step {number}"


@pytest.mark.parametrize("name", ["stairs", "crowded_room", "crowded_planet"])
def test_the_items_of_a_trace_are_stood_on_and_in_the_way(name):
    trace = trace_of(name)
    (zone,) = trace["zones"].values()
    radius = zone["shell"].get("radius")
    feet = [body["position"] for body in bodies_of(name) if body["grounded"]]
    assert any((math.hypot(*it) - radius if radius else it[1]) > 0.25 for it in feet)
    zone["items"] = []
    assert math.dist(replayed(trace)[-1]["position"], bodies_of(name)[-1]["position"]) > 1


def test_the_traces_hold_walls_jumps_stairs_poles_and_warps():
    room = bodies_of("room")
    assert any(body["position"][2] == pytest.approx(-5.6) for body in room)
    assert any(body["velocity"][1] > 1 for body in room)
    climbed = [body["position"][1] for body in bodies_of("stairs") if body["grounded"]]
    assert sum(0 < after - before < 1 for before, after in pairwise(climbed)) >= 4 and max(climbed) > 3
    assert min(body["position"][1] for body in bodies_of("poles")) < -11.9
    for name, least in WARPS.items():
        assert bodies_of(name)[-1]["warps"] >= least, name
    assert any(body["velocity"][0] > 15 and body["lean"][3] < 0.99 for body in bodies_of("floor_fling"))
    for name in ("ground_to_room", "room_to_planet"):
        assert {body["zone"] for body in bodies_of(name)} == {"lab", "moon"}
