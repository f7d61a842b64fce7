"""What mechanisms cost a tick, and what the copies of a course cost. The server runs in this process."""

import asyncio
import os
import statistics
import tempfile
import time
from pathlib import Path
from random import Random

from tests.benchmarks.rig import megabytes, verdict
from tests.scenes import UPRIGHT, applied, room
from tests.simulated import Client, match_in
from tests.worlds import spread
from warpgarden_server.keeper_channel.keeper_requests import UseItem
from warpgarden_shared.movement.step import MoveCommand
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.requests import Slash
from warpgarden_shared.zones.zone import Edit, Item

TICKS, COPIES = 900, 100
BLINKING = (("invert", True), ("seconds", 0.0))  # in every tick


def lab(things):
    """Each is a kind, its settings, and its wires as places in the list, counted from 1."""
    items = (
        Item(0, kind, "lab", point, UPRIGHT, chosen=chosen, wires=tuple(-it for it in wires))
        for (kind, chosen, wires), point in zip(things, spread(len(things), 2.2), strict=True)
    )
    return applied(room((120, 8, 120)), Edit(added=tuple(items)))


def pairs(count):
    kinds = [("lever", "door"), ("plate", "lamp"), ("button", "bridge"), ("lever", "relay")]
    return [
        it for at in range(count // 2) for it in ((kinds[at % 4][0], (), ()), (kinds[at % 4][1], (), (2 * at + 1,)))
    ]


class Encoding(Client):
    """It encodes what it is sent, as a socket's outbox does, and keeps nothing."""

    def __init__(self):
        super().__init__(Random(0), 0, lambda: 0)

    def send(self, message, encodings=None):
        if not encodings:
            data = codec.notification(message)
            if encodings is not None:
                encodings[type(self)] = data


async def tick_and_writes(zone):
    """The median tick in ms with one player in the zone, and how many rows were written meanwhile."""
    with tempfile.TemporaryDirectory() as folder:
        async with match_in(Path(folder), [zone]) as match:
            match.hold(MoveCommand(), 1)
            for client in (match.player, match.watcher):
                client.send = Encoding().send
            server, file, times = match.server, match.file, []
            before = file.changes
            for _ in range(TICKS):
                start = time.perf_counter()
                server.world.tick()
                times.append(1000 * (time.perf_counter() - start))
            await server.keepers.save()
            return statistics.median(times), file.changes - before


async def opening_a_door(zone):
    with tempfile.TemporaryDirectory() as folder:
        async with match_in(Path(folder), [zone]) as match:
            times = []
            for _ in range(50):
                start = time.perf_counter()
                await match.server.keepers.answer("lab", UseItem(1))
                match.server.world.tick()
                match.player.replica.apply(match.player.queue[-1][1])
                times.append(1000 * (time.perf_counter() - start))
                match.player.queue.clear()
            return statistics.median(times)


async def copies():
    ends = tuple(Item(0, kind, "lab", (0, 0, z), UPRIGHT) for kind, z in (("start", 0), ("finish", -1)))
    zone = applied(lab([*pairs(200), *[("chair", (), ())] * 1798]), Edit(added=ends))
    with tempfile.TemporaryDirectory() as folder:
        async with match_in(Path(folder), [zone]) as match:
            server, maker = match.server, match.player.player
            maker.role = type(maker.role).ADMIN
            await server.slash.run(maker, Slash("/play lab"))
            for _ in range(15):  # onto the finish
                maker.avatar.steps.receive(MoveCommand(1.0).numbered(maker.avatar.steps.received + 1))
                server.world.tick()
            await asyncio.sleep(0.2)  # for the time to be noted
            await server.slash.run(maker, Slash("/publish"))
            clients, times = [Encoding() for _ in range(COPIES)], []
            for number, client in enumerate(clients):
                client.address = f"127.0.1.{number}"  # each address may bring only so many new names
                await client.log_in(server, f"runner{number}", avatar=True)
            server.world.tick()
            before = megabytes(os.getpid())
            for client in clients:
                start = time.perf_counter()
                await server.slash.run(client.player, Slash("/play lab"))
                server.world.tick()  # which encodes its items
                times.append(1000 * (time.perf_counter() - start))
            await asyncio.sleep(0.5)  # for the plays to be counted
            assert len({client.player.zone for client in clients}) == COPIES
            return times, megabytes(os.getpid()) - before


def main():
    none, _ = asyncio.run(tick_and_writes(lab([("chair", (), ())] * 1000)))
    resting, _ = asyncio.run(tick_and_writes(lab(pairs(1000))))
    figure = f"{resting:.3f} ms, against {none:.3f} with as many chairs"
    verdict("A tick with 1,000 mechanisms at rest", figure, "nothing more", resting < none + 0.02)
    blinking, writes = asyncio.run(tick_and_writes(lab([("relay", BLINKING, (it + 1,)) for it in range(200)])))
    figure = f"{blinking - none:.2f} ms more, and {writes} rows written"
    verdict("With 200 that blink in every tick", figure, "1 ms, none", blinking - none < 1 and not writes)
    few, many = (asyncio.run(opening_a_door(lab([("door", (), ()), *[("chair", (), ())] * it]))) for it in (10, 2500))
    figure = f"{many:.2f} ms among 2,500 items, and {few:.2f} among 10"
    verdict("Opening a door, on the server and one client", figure, "the same", many < 1.5 * few)
    times, memory = asyncio.run(copies())
    figure = f"median {statistics.median(times):.0f} ms, worst {max(times):.0f}"
    verdict("Starting a copy of 2,000 items", figure, "50 ms", statistics.median(times) < 50)
    verdict(f"{COPIES} such copies", f"{memory:.0f} MB", "100 MB", memory < 100)
