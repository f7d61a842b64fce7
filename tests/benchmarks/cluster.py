"""A cluster against a lone server. Its nodes, PostgreSQL and NATS share one core, and the bots have another."""

import asyncio
import itertools
import math
import os
import time
from contextlib import AsyncExitStack, ExitStack, contextmanager, suppress
from pathlib import Path
from random import Random
from statistics import median
from subprocess import Popen
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.benchmarks.rig import SERVER_CORE, cpu_seconds, crowd, furnished, pinned, serving, ticks, verdict, world_of
from tests.benchmarks.server import ROUNDS, WARM_UP, WINDOW, middling
from tests.cluster.processes import running_nodes
from tests.lines import balancer
from tests.nats_server import running_nats
from tests.postgres import running_postgres
from tests.scenes import direction
from tests.worlds import until
from warpgarden_client import Disconnected, Refused, connect
from warpgarden_shared.movement.step import TICK
from warpgarden_shared.protocol.notifications import Snapshot

BOTS, PLANETS = 300, 6
WALKERS = 24  # whole sessions, which come back after a cut
BOTS_FOR_EACH_NODE = 30  # when the nodes are many; more would fill the core


class Cost(NamedTuple):
    """In µs for each player and second."""

    total: float
    nodes: float
    postgres: float
    nats: float
    ticks_per_second: float

    def __str__(self):
        parts = f"{self.nodes:,.0f} nodes, {self.postgres:,.0f} PostgreSQL, {self.nats:,.0f} NATS"
        return f"{self.total:,.0f} µs ({parts}), {self.ticks_per_second:.0f} ticks/s"


@contextmanager
def cluster_of(count, planets):
    with ExitStack() as stack:
        folder = stack.enter_context(world_of(furnished(30, 200), planets))
        with pinned(SERVER_CORE):
            postgres, nats = stack.enter_context(running_postgres(durable=True)), stack.enter_context(running_nats())
            nodes = stack.enter_context(running_nodes(folder, [(postgres.new_database(), nats.url)] * count))
        yield nodes, postgres.process.pid, nats.process.pid


def with_children(pid):
    """PostgreSQL has a process for each connection."""
    return [pid, *map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]


def cost(crowds, count, *groups):
    """`crowds` has an address and its planets for each, and `groups` the ids of the processes whose time counts."""
    with ExitStack() as stack:
        bots = []
        for address, planets in crowds:
            os.environ["WARPGARDEN_SAVES"] = stack.enter_context(TemporaryDirectory())  # for names of their own
            bots.append(stack.enter_context(crowd(address, count // len(crowds), planets, 3600)))
        time.sleep(WARM_UP)
        groups = [[it for pid in group for it in with_children(pid)] for group in groups]

        def counters():
            return [*(sum(map(cpu_seconds, it)) for it in groups), ticks(crowds[0][0])["count"], time.perf_counter()]

        before = counters()
        time.sleep(WINDOW)
        *used, tick_count, seconds = (now - was for now, was in zip(counters(), before, strict=True))
        assert all(it.poll() is None for it in bots), "some bots have left"
    parts = [1e6 * it / seconds / count for it in used]
    return Cost(sum(parts), *parts, tick_count / seconds)


def lone():
    with world_of(furnished(30, 200), PLANETS) as folder, serving(folder) as (server, address):
        result = cost([(address, PLANETS)], BOTS, [server.pid], [], [])
    print(f"     A lone server, {BOTS} bots on {PLANETS} planets: {result}", flush=True)
    return result


def clustered(count, bots, planets, *, are_shared):
    with cluster_of(count, planets) as (nodes, postgres, nats):
        crowds = [(it.address, planets if are_shared else range(at, planets, count)) for at, it in enumerate(nodes)]
        result = cost(crowds, bots, [it.process.pid for it in nodes], [postgres], [nats])
    print(
        f"     {count} nodes, {bots} bots on {planets} planets {'shared' if are_shared else 'apart'}: {result}",
        flush=True,
    )
    return result


def processor():
    rounds = (
        (lone(), clustered(2, BOTS, PLANETS, are_shared=False), clustered(2, BOTS, PLANETS, are_shared=True))
        for _ in range(ROUNDS)
    )
    alone, apart, shared = (middling(it).total for it in zip(*rounds, strict=True))
    verdict("Two nodes, zones apart", f"{apart / alone:.2f}×", "1.3×", apart <= 1.3 * alone)
    verdict("Two nodes, every zone shared", f"{shared / alone:.2f}×", "1.6×", shared <= 1.6 * alone)


def many_nodes():
    """Each node has as many players, and so has each planet, however many nodes there are."""
    for are_shared in (False, True):
        costs = [clustered(it, it * BOTS_FOR_EACH_NODE, it, are_shared=are_shared).nodes for it in (2, 4, 8)]
        what = f"A node's cost for a player, 8 nodes against 2, zones {'shared' if are_shared else 'apart'}"
        verdict(what, f"{costs[-1] / costs[0]:.2f}×", "flat, within 1.15×", costs[-1] <= 1.15 * costs[0])


def next_snapshot(session):
    """The time at which it comes."""
    future, apply = asyncio.get_running_loop().create_future(), type(session.replica).apply

    def noting(notification):
        if isinstance(notification, Snapshot) and not future.done():
            future.set_result(time.perf_counter())
        apply(session.replica, notification)

    session.replica.apply = noting
    return future


async def delays(nodes):
    """The first to join makes their node the planet's keeper."""
    async with AsyncExitStack() as stack:
        walker, near, far = [
            await stack.enter_async_context(connect(nodes[at].address, name=name))
            for name, at in (("walker", 0), ("near", 0), ("far", 1))
        ]
        lateness, random = [], Random(1)
        for turn in range(40):
            await asyncio.sleep(random.uniform(0.5, 0.6))
            seen = asyncio.gather(next_snapshot(near), next_snapshot(far))
            await walker.walk(TICK, forward=(-1) ** turn)
            here, there = await seen
            lateness.append(1000 * (there - here))
        figure = f"{median(lateness):.0f} ms later in the median, and {max(lateness):.0f} ms at worst"
        verdict("Seen from another node", figure, "one tick, which is 33 ms", max(lateness) <= 1000 * TICK + 2)
        for where, me in (("the keeper's node", near), ("another node", far)):
            times, chair = [], await me.place("chair", free_spot(me))
            for turn in range(200):
                await asyncio.sleep(0.025)
                start = time.perf_counter()
                await me.paint(chair.id, f"#{turn:06x}")
                times.append(1000 * (time.perf_counter() - start))
            await me.remove(chair.id)
            figure = f"{median(times):.1f} ms in the median, and {sorted(times)[-3]:.1f} ms for 99 in 100"
            verdict(f"An edit from {where}", figure, "30 ms", sorted(times)[-3] < 30)


def free_spot(me):
    points = (tuple(direction(Random(seed)) * 30) for seed in range(1, 50))
    return max(points, key=lambda point: min(math.dist(point, it.position) for it in me.items.values()))


async def note_absences(me, absences):
    """Note for how many seconds each cut lasts, and how many metres from where it began the player comes back."""
    while True:
        await asyncio.sleep(0.005)
        if me.interrupted:
            start, position = time.perf_counter(), tuple(me.position)
            await until(lambda: not me.interrupted)
            absences.append((time.perf_counter() - start, math.dist(position, me.position)))


async def restarts(nodes):
    serving, turns, absences = list(nodes), itertools.count(), []
    async with AsyncExitStack() as stack:
        address = await stack.enter_async_context(balancer(lambda: serving[next(turns) % len(serving)].address, 0))
        players = [await stack.enter_async_context(connect(address, name=f"walker{it}")) for it in range(WALKERS)]
        chair = await players[1].place("chair", free_spot(players[1]))
        for me in players:
            for job in (me.walk(3600), note_absences(me, absences)):
                stack.callback(asyncio.create_task(job).cancel)

        async def restart(node, how):
            """Returns how long it was until the planet took an edit again."""
            await asyncio.sleep(3)
            serving.remove(node)
            how(node.process)
            await asyncio.to_thread(node.process.wait)
            start = time.perf_counter()
            while not await is_painted(players[1], chair):
                await asyncio.sleep(0.05)
            seconds = time.perf_counter() - start
            node.start()
            await asyncio.to_thread(node.wait_until_ready)
            serving.append(node)
            await until(lambda: not any(it.interrupted for it in players))
            await asyncio.sleep(0.1)  # for the last of them to note it
            return seconds

        def worst():
            return map(max, zip(*absences, strict=True))

        seconds = await restart(nodes[0], Popen.kill)  # which is the planet's keeper
        verdict("A new keeper after a kill", f"{seconds:.1f} s", "10 s", seconds <= 10)
        print("     Its players were away for {:.1f} s and {:.1f} m off, at worst".format(*worst()))
        absences.clear()
        for node in nodes:
            await restart(node, Popen.terminate)
        assert len(absences) >= WALKERS, "some cuts went unnoticed"
        seconds, metres = worst()
        figure = f"{len(absences)} cuts of {seconds:.1f} s and {metres:.1f} m at worst"
        verdict(f"A rolling restart under {WALKERS} walkers", figure, "2 s", seconds <= 2)


async def is_painted(me, item):
    with suppress(Disconnected, Refused):
        await me.paint(item.id, f"#{time.time_ns() % 2**24:06x}")
        return True


def main():
    with cluster_of(2, 1) as (nodes, _, _):
        asyncio.run(delays(nodes))
    with cluster_of(3, 1) as (nodes, _, _):
        asyncio.run(restarts(nodes))
    processor()
    many_nodes()
