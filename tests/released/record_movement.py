"""Records the movement traces: `python -m tests.released.record_movement`.

Run it against a release only. Against anything later it would record the very break that the test is there to catch.
"""

import json
import math
from random import Random

from tests.released.traces import KEYS, TRACES, plain, replayed
from tests.scenes import at, atlas_of, direction, end, linked, planet, room, shot, with_item
from warpgarden_shared.geometry import Vec, turned, xyzw
from warpgarden_shared.movement.body import standing
from warpgarden_shared.movement.collision import free_spot
from warpgarden_shared.movement.step import MoveCommand

EVERY = 5  # steps between stored bodies; an error in one step shows in all that follow


def hold(steps, **keys):
    return [steps, *(getattr(MoveCommand(**keys), key) for key in KEYS)]


def wander(random, legs):
    return [
        hold(
            random.randint(6, 20),
            forward=random.choice([1, 1, 1, 0.5, -1]),
            right=random.choice([0, 0, 1, -0.25]),
            yaw=random.randint(-180, 180),
            run=random.random() < 0.3,
            jump=random.random() < 0.25,
            aiming=random.random() < 0.3,
        )
        for _ in range(legs)
    ]


def crowded(zone, random, point):
    for kind in ["crate", "table", "chair", "steps", "fence", "rock", "tree", "bench", "stairs", "wall"] * 4:
        base = zone.shape.ground(point())
        zone = with_item(zone, kind, base, xyzw(zone.shape.upright(base) * turned(random.uniform(0, 360))))
    return zone, standing(zone, free_spot(zone, zone.shape.ground(Vec(0, 1, 0))))


def scenes():
    lab, moon, random = room((24, 12, 24)), planet(12), Random(1)
    north, east = end(lab, (0, 2, -12), (0, 0, 1), (0, 1, 0)), end(lab, (12, 2, 3), (-1, 0, 0), (0, 1, 0))
    floor, high = end(lab, (0, 0, 0), (0, 1, 0), (0, 0, -1)), end(lab, (-12, 9, 0), (1, 0, 0), (0, 1, 0))

    low = room((10, 2.5, 12))
    walk = [hold(40, forward=1, yaw=25), hold(25, forward=1, right=1, run=True), hold(30, forward=-0.5, jump=True)]
    yield "room", low, at(low, 1, 0, 2), [*walk, hold(12, yaw=-120, aiming=True), *wander(random, 8), hold(30)]

    stairs = with_item(with_item(with_item(lab, "stairs", (0, 0, 0)), "crate", (0, 0, -7)), "steps", (0, 0, -10))
    climb = [hold(85, forward=1), hold(14, forward=1, jump=True), hold(30, forward=1), hold(20)]
    yield "stairs", stairs, at(stairs, 0.2, 0, 4), [*climb, hold(40, forward=-1), hold(10)]

    over = [hold(90, forward=1, run=True), hold(40, forward=1, jump=True), hold(70, forward=1, yaw=2, run=True)]
    yield "poles", moon, at(moon, 0, 12, 0), [*over, *wander(random, 5), hold(30)]

    zone, body = crowded(room((18, 8, 18)), random, lambda: Vec(random.uniform(-8, 8), 0, random.uniform(-8, 8)))
    yield "crowded_room", zone, body, wander(random, 35)
    random = Random(4)  # one that passes check_steady
    zone, body = crowded(planet(6), random, lambda: direction(random))
    yield "crowded_planet", zone, body, wander(random, 35)

    through = [hold(35, forward=1), hold(45, forward=-1, right=0.05), hold(25, forward=1, run=True), hold(10)]
    yield "wall_to_wall", linked(lab, north, east), at(lab, 0.4, 0, -9.07), through
    atlas = linked(lab, floor, high)
    yield "floor_fling", atlas, at(atlas["lab"], 0.7, 8, 1.6), [hold(40), hold(20, right=1), hold(50)]
    atlas = linked(lab, floor, end(lab, (0.3, 12, 0.25), (0, -1, 0), (0, 0, -1)))
    yield "endless_fall", atlas, at(atlas["lab"], 0, 0, 0), [hold(130), hold(50, forward=1), hold(10)]

    atlas = linked({"lab": lab, "moon": moon}, end(moon, (0, 12, 0), (0, 1, 0), (0, 0, -1)), east)
    start = standing(atlas["moon"], moon.shape.ground(Vec(0.2, 12, 6)))
    yield "ground_to_room", atlas, start, [hold(70, forward=0.6), hold(30), *wander(random, 4)]
    walled = with_item(moon, "wall", (0, -12, 0))
    spot = shot(walled, standing(walled, walled.shape.ground(Vec(1, -12, 3))), (0.5, -13.5, 0.2))
    there_and_back = [hold(40, forward=1), hold(60, forward=-1), hold(15, forward=1, jump=True), hold(30)]
    yield "room_to_planet", linked({"lab": lab, "moon": walled}, north, spot), at(lab, 0.3, 0, -9.07), there_and_back


def stored(zone):
    return {
        "shell": zone.shape.model_dump(),
        "items": [
            {key: getattr(it, key) for key in ("id", "kind", "position", "rotation")} for it in zone.items.values()
        ],
        "portals": [it.portal._asdict() | {"exit": it.portal.exit._asdict()} for it in zone.openings],
    }


def check_steady(name, trace, bodies):
    """A trace on a knife's edge would fail on another machine's last bit."""
    for nudge in (-3e-14, -1e-14, 1e-14, 3e-14):
        x, y, z = trace["start"]["position"]
        start = trace["start"] | {"position": (x + nudge, y, z - nudge)}
        nudged = replayed(trace | {"start": start, "speeds": {key: it + nudge for key, it in trace["speeds"].items()}})
        for body, other in zip(bodies, nudged, strict=True):
            assert all(math.dist(body[key], other[key]) < 2e-10 for key in ("position", "velocity")), name


def main():
    TRACES.mkdir(exist_ok=True)
    for name, zones, body, commands in scenes():
        atlas = atlas_of(zones)
        kinds = {item.kind: zone.catalogue[item.kind] for zone in atlas.values() for item in zone.items.values()}
        trace = {
            "speeds": {"walk": 5.0, "run": 15.0} if name != "crowded_planet" else {"walk": 4.3, "run": 13.7},
            "kinds": {
                name: [it.model_dump(exclude_defaults=True) for it in kind.solids] for name, kind in kinds.items()
            },
            "zones": {name: stored(zone) for name, zone in atlas.items()},
            "start": plain(body),
            "commands": commands,
        }
        bodies = replayed(json.loads(json.dumps(trace)))
        check_steady(name, trace, bodies)
        bodies = json.loads(json.dumps(bodies), parse_float=lambda text: round(float(text), 12) + 0.0)
        numbers = sorted({*range(EVERY, len(bodies), EVERY), len(bodies)})
        head = "".join(f"{json.dumps(key)}: {json.dumps(value)},\n" for key, value in trace.items())
        rows = ",\n".join(f'"{number}": {json.dumps(bodies[number - 1])}' for number in numbers)
        (TRACES / f"{name}.json").write_text(f'{{\n{head}"after": {{\n{rows}\n}}}}\n')


if __name__ == "__main__":
    main()
