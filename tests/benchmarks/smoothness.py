"""How truly another player is drawn, at the full rate and at half of it, on simulated lines of 200 ms."""

import asyncio
import math
import tempfile
from itertools import product
from pathlib import Path

import numpy as np

from tests.benchmarks.rig import verdict
from tests.scenes import planet
from tests.simulated import FRAMES_PER_TICK, match_in, speeds
from warpgarden_shared.movement.step import TICK, TICK_RATE, MoveCommand

SEEDS, SECONDS = range(3), 20
GAITS = {"Walking": {}, "Running": {"run": True}, "Jumping": {"jump": True}}
SETTLED = 2 * TICK_RATE * FRAMES_PER_TICK  # frames, after which the player is under way


async def watched(keys, seed, jitter, is_far):
    """The error of each frame in metres, and its speed against the usual. A watcher with no body gets all rows."""
    zone = planet(30)
    with tempfile.TemporaryDirectory() as folder:
        feet = zone.shape.ground(zone.shape.home.yxz) if is_far else None
        async with match_in(Path(folder), [zone], seed=seed, jitter=jitter, watcher_at=feet) as match:
            await match.add_passer_by(zone.shape.ground(zone.shape.home.yxz + 3))
            for count in range(SECONDS * TICK_RATE):
                match.hold(MoveCommand(1, 0, 40 * math.sin(count / 10), **keys), TICK)
    drawn = np.array(speeds([zone.shape.ground(it) for it in match.watched])[SETTLED:])
    return match.errors()[SETTLED:], drawn / np.median(drawn)


def measured(keys, jitter, is_far):
    errors, shares = zip(*(asyncio.run(watched(keys, seed, jitter, is_far)) for seed in SEEDS), strict=True)
    errors, shares = 100 * np.concatenate(errors), np.concatenate(shares)
    figure = f"off by {errors.mean():.1f} cm, at worst {errors.max():.1f}, at {shares.min():.2f} to {shares.max():.2f}×"
    return errors.max(), shares.min(), f"{figure} the speed"


def main():
    for (gait, keys), jitter in product(GAITS.items(), (0, 0.04)):
        (worst_near, _, near), (worst, slowest, far) = (measured(keys, jitter, is_far) for is_far in (False, True))
        met = worst < worst_near + 5 and slowest > 0.75
        verdict(f"{gait}, ± {jitter * 1000:g} ms each way", f"near, {near}; far, {far}", "5 cm more, no halt", met)
