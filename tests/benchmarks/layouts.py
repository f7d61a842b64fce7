"""How long a large layout takes to load and to save, and how a player who walks meanwhile fares."""

import asyncio
import multiprocessing
import os
import statistics
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from tests.benchmarks.rig import furnished, timed
from tests.processes import hosting
from tests.scenes import CATALOGUE
from warpgarden_client import connect
from warpgarden_shared.building import layout_file

ITEMS, RADIUS, RUNS = 5000, 100, 5
# A zone takes few of the others.
KINDS = [it.name for it in CATALOGUE if not (it.gate or it.is_crop or it.behaviour == "dispenser")]
WORLD = f"""spawn = "yard"
[coins]
start = 100000000
[zones.yard]
radius = 200
[zones.moon]
radius = {RADIUS}
build = "everyone"
"""


async def build(address, folder):
    async with connect(address, name="ada") as ada:
        await ada.command("/visit moon")
        times = {"load": [], "save": [], "undo": []}
        for _ in range(RUNS):
            times["load"].append(await timed(ada.load_layout(folder / "big.json")))
            assert len(ada.items) == ITEMS
            times["save"].append(await timed(ada.save_layout(folder / "saved.json")))
            times["undo"].append(await timed(ada.undo()))
    for name, seconds in times.items():
        print(f"{name} {ITEMS:,} items: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")


def run_builder(address, folder):
    asyncio.run(build(address, folder))


async def measure(address, folder):
    """One player walks and another watches, while a third, in a process of their own, builds."""
    async with connect(address, name="bob") as bob, connect(address, name="cy") as cy:
        walking, moves, last = asyncio.create_task(bob.walk(3600)), [], None
        await asyncio.sleep(1)
        builder = multiprocessing.get_context("spawn").Process(target=run_builder, args=(address, folder))
        builder.start()
        while builder.is_alive():
            await asyncio.sleep(0.005)
            if (now := cy.players["bob"].position) != last:
                last = now
                moves.append(time.perf_counter())
        walking.cancel()
        assert builder.exitcode == 0
        longest = max(b - a for a, b in pairwise(moves))
        print(f"a walker meanwhile: {bob.corrections} corrections; seen to pause for {longest * 1000:.0f} ms at most")


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["WARPGARDEN_SAVES"] = name
        (folder / "world.toml").write_text(WORLD)
        (folder / "big.json").write_bytes(layout_file.dump(furnished(RADIUS, ITEMS, KINDS)))
        with hosting(folder) as (_, address):
            asyncio.run(measure(address, folder))
