"""Whatever a layout file holds, reading, loading and stamping it either works or is refused in one short line.

WARPGARDEN_FUZZ_SECONDS=600 runs it for that long rather than for a few cases; WARPGARDEN_FUZZ_SEED=7 picks others.
"""

import json
import math
import os
import time
from collections import Counter
from itertools import count, takewhile
from random import Random

import pytest

from tests.scenes import ADA, CATALOGUE, applied, planet, put_down, room, with_item
from warpgarden_shared.building import layout_file, layout_import
from warpgarden_shared.building.placement import Selection
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import Vec

SECONDS = float(os.environ.get("WARPGARDEN_FUZZ_SECONDS", 0))
SEED = os.environ.get("WARPGARDEN_FUZZ_SEED", "0")
QUICK_CASES = 500

ZONES = [
    with_item(with_item(room(), "front_door", (0, 0, 8)), "chair", (2, 0, 2), owner="ada"),
    with_item(with_item(planet(), "cottage", (20, 0, 0)), "tree", (0, -20, 0), owner="bob"),
    room((2, 2, 2)),
    planet(5),
]
KINDS = [kind.name for kind in CATALOGUE] + ["gate", "front_door", "cottage", "Piano (1)", "#3"] * 4
NUMBERS = [0, -0.0, 1, -1, 2, 5, 20, -20, 0.707, 90, 500, 1e-7, 5e-324, 1e5, -1e5, 1e30, 2**31, 10**400, math.nan]
VALUES = [None, True, "", " ", "1", "room", "planet", "#ABCDEF", "\ud800", "\x1b[2J\n", "ﷺ" * 100, "x" * 5000, [], {}]
KEYS = ["name", "index", "pos", "rot", "tint", "link", "zone", "kind", "radius", "size", "format", "w", "Rot", "rto"]
KEYS += ["rotation", "color", "scale", "surfce", "", "\ud800", 'a"#\\', "k" * 5000]
SNIPPETS = [*"{}[],:\"'\\\n\r\t\0#.-e“”\xa0\ufeff", "//", "False", "NaN", "\\u", "[" * 2000, "9" * 5000]
SNIPPETS += ['"name": "bed", ', '"x": 1, ', '"savePlace": [], ', '"kind": "room", ']


def sound_layout(random, zone):
    def point():
        somewhere = [random.choice([0, 2, random.uniform(-9, 9)]) for _ in "xyz"]
        ground = zone.shape.ground(zone.shape.confine(zone.shape.home * random.randint(0, 1) + Vec(*somewhere)))
        return {"x": ground.x, "y": ground.y, "z": -ground.z}

    entries = []
    for _ in range(random.choice([0, 1, 2, 3, 5, 12])):
        extras = {
            "index": random.randint(-1, 70),
            "rot": {axis: random.choice([0, 1, random.uniform(-1, 1)]) for axis in "xyzw"},
            "tint": "#ef6f61",
            "link": {"zone": random.choice([None, "lab"]), "pos": random.choice([*entries, {"pos": point()}])["pos"]},
        }
        entry = {"name": random.choice(KINDS), "pos": point()} | {
            k: v for k, v in extras.items() if random.random() < 0.4
        }
        entries += [entry] * random.choice([1, 1, 1, 2])
    surface = random.choice([None, zone.shape.model_dump(), random.choice(ZONES).shape.model_dump()])
    return json.loads(json.dumps({"format": 1, "surface": surface, "savePlace": entries}))


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def spoil_value(random, layout):
    holder, key = random.choice(list(slots(layout)))
    match random.randrange(5):
        case 0 if holder is not layout:
            del holder[key]
        case 1 if isinstance(holder, dict):
            holder[random.choice(KEYS)] = json.loads(json.dumps(holder[key]))
        case 2:
            holder[key] = json.loads(json.dumps(random.choice(VALUES)))
        case _:
            holder[key] = random.choice(NUMBERS)


def file_for(random, zone):
    layout = sound_layout(random, zone)
    for _ in range(random.choice([0, 0, 1, 1, 3])):
        spoil_value(random, layout)
    text = json.dumps(layout, indent=random.choice([None, 1]), ensure_ascii=random.random() < 0.5)
    for _ in range(random.choice([0, 0, 0, 0, 1, 3])):
        at = random.randrange(len(text) + 1)
        at = random.choice([at, text.find("{", at) + 1])
        text = text[:at] + random.choice(["", *SNIPPETS]) + text[at + random.choice([0, 0, 1, 9]) :]
    data = bytearray(text.encode(random.choice(["utf-8"] * 6 + ["utf-8-sig", "utf-16", "utf-32-be"]), "surrogatepass"))
    if data and random.random() < 0.05:
        data[random.randrange(len(data))] = random.randrange(256)
    return bytes(data[: random.randrange(len(data) + 1)] if random.random() < 0.03 else data)


def check_loads(random, zone, layout):
    edit, report, _ = layout_import.load(zone, ADA, layout, merge=random.random() < 0.5)
    assert str(report).encode() and json.dumps(layout.describe(CATALOGUE), allow_nan=False)
    check_saves(applied(zone, edit))


def check_stamps(random, zone, layout):
    point = zone.shape.ground(zone.shape.home + Vec(random.uniform(-9, 9), 0, random.uniform(-9, 9)))
    selection = Selection(layout_import.blueprint_of(zone, layout), zone)
    check_saves(applied(zone, put_down(selection, point, random.uniform(0, 360), snap=random.random() < 0.5)))


def check_saves(zone):
    for item in zone.items.values():
        assert zone.shape.contains(item.pose.position) and math.isclose(math.hypot(*item.rotation), 1, abs_tol=1e-6)
    try:
        assert len(layout_file.parse(layout_file.dump(zone)).entries) == len(zone.items)
    except Refused as refusal:
        pytest.fail(f"what was saved cannot be read: {refusal}")


def outcome(case):
    random = Random(f"{SEED}/{case}")
    zone = random.choice(ZONES)
    data, check = file_for(random, zone), random.choice([check_loads, check_stamps])
    try:
        check(random, zone, layout_file.parse(data))
    except Refused as refusal:
        assert len(refusal.message.encode().splitlines()) == 1 and len(refusal.cause) < 400, (case, refusal.message)
        return "refused"
    except BaseException as error:
        error.add_note(f"seed {SEED}, case {case}: {data[:3000]!r}")
        raise
    return check.__name__


@pytest.mark.timeout(SECONDS + 120)
def test_only_a_refusal_comes_out_of_any_file():
    end = time.monotonic() + SECONDS
    cases = takewhile(lambda _: time.monotonic() < end, count()) if SECONDS else range(QUICK_CASES)
    outcomes = Counter(map(outcome, cases))
    print(f"{outcomes.total():,} cases: {dict(outcomes)}")
    assert outcomes.keys() == {"refused", "check_loads", "check_stamps"}
