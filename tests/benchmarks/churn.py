"""The server's memory while players join, build, warp and leave for ten minutes."""

import asyncio
import time
from collections import Counter
from itertools import count

from tests.benchmarks.rig import furnished, megabytes, serving, verdict, world_of
from warpgarden_client import connect

MINUTES, AT_ONCE = 10, 8


async def visit(address, name):
    """A newcomer, who gets a planet and a home, and goes through a pair of portals in that."""
    async with connect(address, name=name) as me:
        await me.command("/visit p0")
        await me.walk(0.3)
        await me.command("/home")
        await me.move((await me.place("crate", (3, 0, 0))).id, (3, 0, -2))
        await me.undo()
        x, _, z = me.position
        for slot, point in enumerate(((0, 6, -3), (x, 0, z))):
            me.look_at(point)
            await me.fire_portal(slot)
        await me.walk(1, forward=0)
        return me.warps


async def churn(server, address):
    names, end, done = count(), time.monotonic() + 60 * MINUTES, Counter()

    async def come_and_go():
        while time.monotonic() < end:
            warps = await visit(address, f"guest{next(names)}")
            done.update(visits=1, warps=warps)

    sizes = []
    async with asyncio.TaskGroup() as group:
        for _ in range(AT_ONCE):
            group.create_task(come_and_go())
        for _ in range(MINUTES):
            await asyncio.sleep(60)
            sizes.append(megabytes(server.pid))
    assert done["warps"]
    print(f"     {done['visits']:,} visits, {done['warps']:,} warps. MB by minute:", *(f"{it:.1f}" for it in sizes))
    return sizes


def main():
    with world_of(furnished(30, 200)) as folder, serving(folder) as (server, address):
        sizes = asyncio.run(churn(server, address))
    growth = sizes[-1] / sizes[MINUTES // 2 - 1] - 1
    verdict("Memory in the second half", f"{growth:+.1%}", "flat, within 2%", growth <= 0.02)
