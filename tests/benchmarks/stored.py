"""Start-up, the tick and the list of planets, in a world of 10,000 stored planets and in one of 10."""

import asyncio
import sqlite3
import time
from contextlib import ExitStack, closing
from statistics import median

from tests.benchmarks.rig import furnished, serving, verdict, world_of
from tests.benchmarks.server import under_bots
from warpgarden_client import connect
from warpgarden_server.starting_zones.generation import planet_and_home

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


async def page_times(address):
    """The median milliseconds for the first page of planets, a late one, and a search that must read every row."""
    async with connect(address, name="ada") as ada:

        async def timed(*params):
            await asyncio.sleep(0.06)  # to keep under the rate of commands
            start = time.perf_counter()
            await ada.call("planets", *params)
            return 1000 * (time.perf_counter() - start)

        return [median([await timed(*it) for _ in range(9)]) for it in ((), ("", (0, "owner1030")), ("nobody",))]


def listing(folder):
    with serving(folder) as (_, address):
        times = asyncio.run(page_times(address))
    figures = "{:.1f}, {:.1f} and {:.1f} ms".format(*times)
    verdict("Of 10,000 planets: the first page, a late one, a search", figures, "50 ms", max(times) <= 50)


def main():
    with ExitStack() as stack:
        few, many = folders = [stack.enter_context(world_of(furnished(30, 200), planets=2)) for _ in range(2)]
        settle(few, 10)
        settle(many, 10_000)
        print(f"     The larger database has {(many / 'world.db').stat().st_size / 1e6:.0f} MB.")
        listing(many)
        for name, measure, runs, unit in (("Start-up", start_up, STARTS, "s"), ("Tick", tick, 3, "ms")):
            small, large = map(median, zip(*([measure(it) for it in folders] for _ in range(runs)), strict=True))
            met = large <= 1.15 * small and (measure is tick or large <= 2)
            target = "the same, within 15%" + ", and 2 s" * (measure is start_up)
            verdict(f"{name} with 10,000 planets against 10", f"{large:.2f} against {small:.2f} {unit}", target, met)
