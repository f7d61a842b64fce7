"""What gardens cost: 10,000 planted planets that nobody is on, and the fullest garden after a year away."""

import sqlite3
import time
from contextlib import ExitStack, closing
from random import Random
from statistics import median

from tests.benchmarks.rig import furnished, verdict, world_of
from tests.benchmarks.stored import settle, tick
from tests.scenes import CATALOGUE
from warpgarden_shared.zones.climate import Pace, Schedule
from warpgarden_shared.zones.crops import MAX_CROPS, Crop, rains_until

CROPS, RUNS = 20, 3  # on each planet; of each world
YEAR_SECONDS = 365 * 86_400


def plant(folder):
    """Give every player's planet a row of crops that have just been watered."""
    now, kinds = time.time(), [it.name for it in CATALOGUE if it.is_crop]
    with closing(sqlite3.connect(folder / "world.db")) as db, db:
        for (name,) in db.execute("SELECT name FROM players").fetchall():
            for number in range(CROPS):
                insert = "INSERT INTO items (kind, zone, x, y, z, qx, qy, qz, qw) VALUES (?, ?, ?, 16, 0, 0, 0, 0, 1)"
                id = db.execute(insert, (kinds[number % len(kinds)], f"planet:{name}", number - CROPS / 2)).lastrowid
                db.execute("INSERT INTO crops VALUES (?, ?, 0, ?, 1, ?)", (id, now, now + Pace().day_seconds, name))


def catching_up():
    """Milliseconds of a loading worker."""
    pace, start = Pace(), time.perf_counter()
    rains = rains_until(YEAR_SECONDS, Schedule.steady(0.5, "clear").booked(0, pace, Random(0)), pace, Random(0))
    assert all(Crop(id, 0.0).at(YEAR_SECONDS, CATALOGUE["peach_tree"], rains, pace).is_ripe for id in range(MAX_CROPS))
    return 1000 * (time.perf_counter() - start)


def main():
    with ExitStack() as stack:
        bare, planted = folders = [stack.enter_context(world_of(furnished(30, 200), planets=2)) for _ in range(2)]
        settle(bare, 10)
        settle(planted, 10_000)
        plant(planted)
        without, with_crops = map(median, zip(*([tick(it) for it in folders] for _ in range(RUNS)), strict=True))
    figure, met = f"{with_crops:.2f} against {without:.2f} ms", with_crops <= 1.15 * without
    verdict("Tick with 10,000 planted planets against 10 bare ones", figure, "the same, within 15%", met)
    taken = median(catching_up() for _ in range(RUNS))
    verdict(f"A year's rain on {MAX_CROPS} crops, off the tick", f"{taken:.0f} ms", "100 ms", taken < 100)
