"""Start-up and the tick, in a world of 10,000 stored planets and in one of 10."""

import sqlite3
import time
from contextlib import ExitStack, closing
from statistics import median

from tests.benchmarks.rig import furnished, serving, verdict, world_of
from tests.benchmarks.server import under_bots
from warpgarden_server.zones.generation import planet_and_home

STARTS = 7


def settle(folder, count):
    """Give that many players a planet and a home, all as one player's are at first."""
    with serving(folder):
        pass
    with closing(sqlite3.connect(folder / "world.db")) as db, db:
        zones = planet_and_home("owner")
        for name in (f"owner{number}" for number in range(count)):
            db.execute("INSERT INTO players (key, name, secret_hash) VALUES (?, ?, ?)", (name, name, b"none"))
            for zone, shape, edit in zones:
                own = zone.replace("owner", name)
                db.execute("INSERT INTO zones VALUES (?, ?)", (own, shape.without_terrain.model_dump_json()))
                db.executemany(
                    "INSERT INTO items (kind, zone, x, y, z, qx, qy, qz, qw) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    [(it.kind, own, *it.position, *it.rotation) for it in edit.added],
                )


def start_up(folder):
    start = time.perf_counter()
    with serving(folder):
        return time.perf_counter() - start


def tick(folder):
    with serving(folder) as (server, address):
        return under_bots(server, address, 100, 2).tick_mean


def main():
    with ExitStack() as stack:
        few, many = folders = [stack.enter_context(world_of(furnished(30, 200), planets=2)) for _ in range(2)]
        settle(few, 10)
        settle(many, 10_000)
        print(f"     The larger database has {(many / 'world.db').stat().st_size / 1e6:.0f} MB.")
        for name, measure, runs, unit in (("Start-up", start_up, STARTS, "s"), ("Tick", tick, 3, "ms")):
            small, large = map(median, zip(*([measure(it) for it in folders] for _ in range(runs)), strict=True))
            met = large <= 1.15 * small and (measure is tick or large <= 2)
            target = "the same, within 15%" + ", and 2 s" * (measure is start_up)
            verdict(f"{name} with 10,000 planets against 10", f"{large:.2f} against {small:.2f} {unit}", target, met)
