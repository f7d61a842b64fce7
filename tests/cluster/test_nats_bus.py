"""The bus over a real NATS, on the event loop that a node has."""

import asyncio
import gc
from functools import partial

from tests.lines import Wire
from tests.worlds import until
from warpgarden.loop import run
from warpgarden_server.messaging.nats_bus import NatsBus


async def cut_while_publishing(nats, times):
    wire, heard = Wire(partial(asyncio.open_connection, "127.0.0.1", nats.port)), set()

    async def keep_publishing():
        while True:
            bus.publish(1, bytes([turn]))
            await asyncio.sleep(0)

    async with await asyncio.start_server(wire.relay, "127.0.0.1", 0) as relay:
        bus = NatsBus(f"{nats.url.rpartition(':')[0]}:{relay.sockets[0].getsockname()[1]}", None)
        await bus.connect()
        tasks = [asyncio.create_task(it) for it in (bus.run("cuts", 1, heard.update), keep_publishing())]
        try:
            for turn in range(times):
                await until(partial(heard.__contains__, turn))
                await wire.cut(0.02, breaks=True)
        finally:
            for task in tasks:
                task.cancel()
            await bus.close()


def test_a_connection_that_breaks_with_frames_unsent_is_made_anew_and_leaves_nothing_behind(nats, caplog):
    run(cut_while_publishing(nats, 5))
    gc.collect()  # which is when asyncio tells of a task that failed or was left waiting
    assert [it.message for it in caplog.records if it.name == "asyncio"] == []
