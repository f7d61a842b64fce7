"""What grows with a cluster's size, one cost at a time. Each is the CPU with that work, less the CPU without it."""

import asyncio
import time
from contextlib import AsyncExitStack
from statistics import median

from tests.benchmarks.cluster import cluster_of, clustered, free_spot, with_children
from tests.benchmarks.rig import BOTS_CORE, cpu_seconds, crowd, pinned
from tests.benchmarks.server import ROUNDS, WARM_UP, WINDOW
from warpgarden_client import connect

NODES = 8
FRIENDS, GROUPS = 6, 40
LISTENERS, TALKERS, LINES_PER_SECOND = 300, 10, 20
EDITS_PER_SECOND, LOGINS_PER_SECOND = 40, 10


def peers():
    """With one walker on each node, a frame costs far more than the row in it."""
    links = NODES * (NODES - 1)
    apart = clustered(NODES, NODES, NODES, are_shared=False)
    shared = clustered(NODES, NODES, 1, are_shared=True)
    node = NODES * (shared.nodes - apart.nodes) / links
    nats = NODES * (shared.nats - apart.nats) / links
    print(f"     A peer that shares a zone: {node:,.0f} µs a second of a node, and {nats:,.0f} of NATS")


def groups():
    """Each group has a planet, and each of its players is on another node."""
    one, many = (clustered(FRIENDS, FRIENDS * it, it, are_shared=True).total * it for it in (1, GROUPS))
    print(f"     A player in a group of {FRIENDS}: {(many - one) / (GROUPS - 1):,.0f} µs a second, with the services")


async def cost_of_each(work, per_second, *processes):
    """In µs for each of those processes, with its children. `work` is given a number that counts its turns."""

    async def used(is_working):
        families = list(map(with_children, processes))
        before, start = [sum(map(cpu_seconds, it)) for it in families], time.perf_counter()
        for turn in range(per_second * WINDOW // 2):
            if is_working:
                await work(turn)
            await asyncio.sleep(start + (turn + 1) / per_second - time.perf_counter())
        return [1e6 * (sum(map(cpu_seconds, it)) - was) / (turn + 1) for it, was in zip(families, before, strict=True)]

    rounds = [[a - b for a, b in zip(await used(True), await used(False), strict=True)] for _ in range(ROUNDS)]
    return map(median, zip(*rounds, strict=True))


async def edits_and_logins(nodes, postgres):
    """Both are made on the first node, and the second only hears of them."""
    processes = (*(it.process.pid for it in nodes), postgres)
    report = "     {}: {:,.0f} µs of its node, {:,.0f} of a peer, and {:,.0f} of PostgreSQL".format

    async def paint(turn):
        await me.paint(chair.id, f"#{turn:06x}")

    async def visit(turn):
        async with connect(nodes[0].address, name=f"guest{turn % LOGINS_PER_SECOND}"):
            pass

    async with connect(nodes[0].address, name="builder") as me, connect(nodes[1].address, name="watcher"):
        chair = await me.place("chair", free_spot(me))
        print(report("An edit", *await cost_of_each(paint, EDITS_PER_SECOND, *processes)))
        print(report("A visit", *await cost_of_each(visit, LOGINS_PER_SECOND, *processes)))


async def chat(nodes):
    async with AsyncExitStack() as stack:
        talkers = [await stack.enter_async_context(connect(nodes[0].address, name=f"t{it}")) for it in range(TALKERS)]
        await asyncio.sleep(WARM_UP)
        (line,) = await cost_of_each(
            lambda turn: talkers[turn % TALKERS].say("Who is coming to the maze?"),
            LINES_PER_SECOND,
            nodes[1].process.pid,
        )
    print(f"     A line of chat: {line / LISTENERS:.1f} µs for each walker who hears it")


def main():
    peers()
    groups()
    with cluster_of(2, 1) as (nodes, postgres, _), pinned(BOTS_CORE):
        asyncio.run(edits_and_logins(nodes, postgres))
    with cluster_of(2, 6) as (nodes, _, _), crowd(nodes[1].address, LISTENERS, 6, 3600), pinned(BOTS_CORE):
        asyncio.run(chat(nodes))
