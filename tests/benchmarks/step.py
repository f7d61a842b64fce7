"""One player's step alone, among few and many items on a planet of radius 30 m."""

import math
import time

from tests.benchmarks.rig import furnished, verdict
from tests.scenes import SPEEDS, atlas_of
from warpgarden_shared.building.ground import with_shape
from warpgarden_shared.core import BUILD
from warpgarden_shared.core.step import step
from warpgarden_shared.geometry import Vec, wrapped
from warpgarden_shared.movement.body import standing
from warpgarden_shared.movement.collision import free_spot
from warpgarden_shared.movement.step import MoveCommand, step_world

WALKERS, STEPS = 30, 300


def walks(items, shape=None):
    """Gives a function that times the steps of some walkers who weave as the bots do, in µs for each."""
    zone = furnished(30, items)
    zone = zone.edited(with_shape(zone, shape)) if shape else zone
    space, world, paths = zone.space, step_world(atlas_of(zone), SPEEDS), []
    for number in range(WALKERS):
        feet = zone.shape.ground(Vec(math.sin(number), math.cos(number * 2.4), math.cos(number)))
        heading = number * 137.5
        yaws = (heading + 30 * math.sin(it / 10) + 80 * math.sin(it / 70 + heading) for it in range(STEPS))
        commands = [MoveCommand(1.0, 0.0, wrapped(yaw)).numbered(0) for yaw in yaws]
        paths.append((standing(zone, free_spot(zone, feet)).state, commands))

    def timed():
        start = time.thread_time()
        for body, commands in paths:
            for command in commands:
                body = step(body, command, space, world)
        return (time.thread_time() - start) / WALKERS / STEPS * 1e6

    return timed


def main():
    timers = [walks(items) for items in (0, 500, 5000)]
    none, few, many = map(min, zip(*([timed() for timed in timers] for _ in range(5)), strict=True))
    print(f"     {BUILD}: {none:.1f} µs among no items, {few:.1f} among 500 and {many:.1f} among 5,000")
    verdict("A step among 5,000 items against 500", f"{many / few:.1f}×", "3×", many <= 3 * few)
