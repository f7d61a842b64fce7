"""How long a 360° cone of 10 m takes among 500 occluders, for a viewer who walks and turns."""

import math
import statistics
import time
from random import Random

from tests.benchmarks.rig import verdict
from tests.scenes import applied, at, planet, room
from warpgarden_shared.geometry import Vec, turned, xyz, xyzw
from warpgarden_shared.visibility.line_of_sight import LineOfSight
from warpgarden_shared.visibility.view_cone import fans_of
from warpgarden_shared.zones.zone import Edit, Item


def main():
    for name, zone, spread in (
        ("A room, over 60 × 60 m", room((62, 6, 62)), 30),
        ("A room, over 30 × 30 m", room((62, 6, 62)), 15),
        ("A room, over 20 × 20 m", room((62, 6, 62)), 10),
        ("A planet, over 30 × 30 m", planet(30), 15),
    ):
        random, shape, items = Random(0), zone.shape, []
        while len(items) < 500:
            x, z = random.uniform(-spread, spread), random.uniform(-spread, spread)
            if abs(z) > 1:  # which leaves a path
                point = shape.ground(shape.home + Vec(x, 0, z))
                rotation = xyzw(shape.upright(point) * turned(random.uniform(0, 360)))
                items.append(Item(0, random.choice(["tree", "lamp", "bookshelf"]), zone.name, xyz(point), rotation))
        zone, line_of_sight, times = applied(zone, Edit(added=tuple(items))), LineOfSight(), []
        for frame in range(600):
            body = at(zone, *shape.ground(shape.home + Vec(6 * math.sin(frame / 70), 0, 0)))
            start = time.perf_counter()
            fans_of(line_of_sight.regions({}, zone, body.eye, body.frame, 10), frame * 0.37, 360)
            times.append((time.perf_counter() - start) * 1000)
        figure = f"median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms"
        verdict(name, figure, "10 ms", max(times) <= 10)
