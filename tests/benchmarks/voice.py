"""Voice: how late it is heard, and what it costs a speaker's line, the server and a listener."""

import asyncio
import time

import numpy as np
from websockets.frames import Opcode

from tests.benchmarks.rig import BOTS_CORE, cpu_seconds, furnished, pinned, serving, verdict, world_of
from tests.speech import RATE, overheard, packets_of, spoken
from warpgarden_client import connect
from warpgarden_client.session import bots
from warpgarden_client.session.login import open_connection, open_websocket
from warpgarden_client.session.net.address import read_address
from warpgarden_client.session.voice.placing import Placement
from warpgarden_client.session.voice.streams import Mix, Stream
from warpgarden_shared.gameplay.hearing import Bearing
from warpgarden_shared.protocol.requests import VERSION, Hello
from warpgarden_shared.protocol.voice import FRAME_SAMPLES, FRAME_SECONDS, SPEECH, Speech

PLAYERS, SPEAKERS, SECONDS = 50, 10, 4
RADIUS = 10  # so small a planet that everyone is in earshot of everyone
WORDS = "Come over here and look at the tomatoes, they have grown since yesterday"
FRAMING_BYTES = 7  # the WebSocket's and ours


def lag(heard, said):
    """In seconds, by where the two outlines of loudness match best."""
    one, other = (np.convolve(abs(it.astype(float)), np.ones(240), "same")[::48] for it in (heard.sum(axis=1), said))
    return (np.correlate(one - one.mean(), other - other.mean(), "full").argmax() - len(other) + 1) * 48 / RATE


async def mouth_to_ear(address):
    """From a sound's start, so it counts the 20 ms that fill a frame. It counts no audio device's buffer."""
    async with connect(address, name="ada") as ada, connect(address, name="bob") as bob:
        await asyncio.sleep(0.3)
        said = spoken()
        lags = [1000 * lag((await overheard(ada, [bob], said))[0], said) for _ in range(3)]
    verdict("Mouth to ear", ", ".join(f"{it:.0f} ms" for it in lags), "150 ms", max(lags) < 150)


async def keep_talking(sides, packets):
    """Their phases are spread over a frame, as people's are."""
    start, turn = time.perf_counter(), 0
    while True:
        await asyncio.sleep(start + turn * FRAME_SECONDS / len(sides) - time.perf_counter())
        sides[turn % len(sides)]._write(Opcode.BINARY, SPEECH + packets[turn // len(sides) % len(packets)])
        turn += 1


async def crowd(server, address, packets):
    where, players, sides = read_address(address), [], []
    for number in range(PLAYERS):
        connection, _ = await open_connection(where, pings=False)
        players.append(bot := bots.Bot(connection.websocket, number * bots.GOLDEN_ANGLE))
        await bot.ask("hello", *Hello(VERSION, f"bot{number}", "0" * 64))

    async def load():
        cpu, start = cpu_seconds(server.pid), time.perf_counter()
        _, slowest = await bots._count(players, SECONDS, still=False)
        return (cpu_seconds(server.pid) - cpu) / (time.perf_counter() - start), slowest

    await bots._count(players, 1, still=False)
    silent, _ = await load()
    for bot in players:
        sides.append(
            bots.Bot(await open_websocket(where, pings=False, ticket=await bot.ask("side_ticket", "voice")), 0)
        )
    talking = asyncio.create_task(keep_talking(sides[:SPEAKERS], packets))
    busy, slowest = await load()
    talking.cancel()
    print(f"     Each listener gets {np.mean([it.bytes for it in sides]) / SECONDS:,.0f} B/s of voice.")
    figure = f"{busy - silent:.1%} of a core, on top of {silent:.1%}"
    verdict(f"{PLAYERS} walking players, of whom {SPEAKERS} talk", figure, "20%", busy - silent < 0.2)
    verdict("The fewest snapshots a second meanwhile", slowest, 29, slowest >= 29)
    for bot in players + sides:
        bot.leave()


def mixing(packets):
    mix, speeches = Mix(dict), [Speech("", (it,), Bearing(), False) for it in packets]
    mix.streams = {str(number): Stream(speeches[0]) for number in range(8)}
    start = time.thread_time()
    for number, speech in enumerate(speeches):
        for stream in mix.streams.values():
            stream.placement = Placement(0.5, 0.3, 1.0)
            stream.put(speech, number * FRAME_SECONDS)
        mix.read(FRAME_SAMPLES, number * FRAME_SECONDS)
    share = (time.thread_time() - start) / (len(packets) * FRAME_SECONDS)
    verdict("Decoding and mixing 8 muffled voices", f"{share:.1%} of a core", "10%", share < 0.1)


def main():
    packets = packets_of(spoken(WORDS))
    rate = np.mean([len(it) + FRAMING_BYTES for it in packets]) / FRAME_SECONDS
    verdict("A speaker writes to their socket", f"{rate:,.0f} B/s", "5,000 B/s", rate < 5000)
    mixing(packets)
    with world_of(furnished(RADIUS, 20)) as folder, serving(folder) as (server, address), pinned(BOTS_CORE):
        asyncio.run(mouth_to_ear(address))
        asyncio.run(crowd(server, address, packets))
