"""Acting out a transcript of protocol 1 with plain msgpack and websockets, and comparing what comes back.

A step is done `by` a named connection: it `opens` with some headers, `sends` frames, or `leaves`. An `order` is the
host's. What each connection then `gets` is a list of frames, each of which may have:

- `masked`: the positions at which only the type counts, since they follow the clock or are wording;
- `late`: it comes with a later tick, so it is waited for. All others must be there by the response, or on another
  connection by the answer to a `ping`;
- `loose_props`: its prop rows are the physics engine's, and do not count.
"""

import asyncio
import json
import shutil
import time
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import msgpack
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.processes import PATIENCE
from tests.worlds import running

DATA = Path(__file__).parent / "data/protocol"
TRANSCRIPT = DATA / "transcript.json"
OWN_KINDS = "test "  # what the names in the world's own catalogue start with
PING_ID = 60_000
ROW_BYTES = {"player": 11, "prop": 18}


def decoded(frame):
    """Since packing gives the frame back, to compare a part once it is packed is to compare its bytes."""
    message = msgpack.unpackb(frame)
    assert msgpack.packb(message) == frame, f"not packed as released: {frame.hex()}"
    return message


def readable(value):
    return json.dumps(value, ensure_ascii=False, default=lambda rows: f"<bin {rows.hex()}>")


def is_welcome(message):
    return message[0] == 1 and isinstance(message[3], dict)


def name_of(message):
    return message[1] if message[0] == 2 else "response"


def facts(message, masked=(), loose_props=False):
    """What a message says, as bytes, in pieces that stay the same however they are grouped into frames."""
    message = msgpack.unpackb(msgpack.packb(message))
    for *path, last in masked:
        with suppress(LookupError, TypeError):  # then it is another message, and will not match
            holder = message
            for key in path:
                holder = holder[key]
            holder[last] = f"<{type(holder[last]).__name__}>"
    return {msgpack.packb(piece) for piece in _pieces(message, loose_props)}


def _pieces(message, loose_props):
    match message:
        case [2, "items", [zone, removed, added]]:
            yield from (["item removed", zone, it] for it in removed)
            yield from (["item added", zone, it] for it in added)
        case [2, "portals", [removed, added]]:
            yield from (["portal removed", it] for it in removed)
            yield from (["portal added", it] for it in added)
        case [2, "snapshot", [zones, entered, left]]:
            yield from (["entered", it] for it in entered)
            yield from (["left", it] for it in left)
            for zone, players, props in zones:
                for what, rows in (("player", players), ("prop", b"" if loose_props else props)):
                    size = ROW_BYTES[what]
                    assert isinstance(rows, bytes) and len(rows) % size == 0, message
                    yield from ([what, zone, rows[at : at + size]] for at in range(0, len(rows), size))
        case [1, id, None, {"catalogue": list(kinds), "commands": list(commands)} as welcome]:
            own = [kind for kind in kinds if kind["name"].startswith(OWN_KINDS)]
            yield [1, id, None, welcome | {"catalogue": own, "commands": []}]
            for usage, summary, admin in commands:
                yield ["command", usage.split()[0], type(summary).__name__, admin]
        case _:
            yield message


class Peer:
    def __init__(self, websocket):
        self.websocket = websocket
        self.messages, self.times = [], []
        self.greeted = False
        self.reading = asyncio.create_task(self._read())
        self._news = asyncio.Event()

    async def _read(self):
        try:
            with suppress(ConnectionClosed):
                while True:
                    self.messages.append(decoded(await self.websocket.recv()))
                    self.times.append(time.monotonic())
                    self._news.set()
        finally:
            self._news.set()

    async def news(self):
        """Wait for another message. False once none can come."""
        if not self.reading.done():
            self._news.clear()
            await self._news.wait()
            return True
        self.reading.result()
        return False

    async def ask(self, frame):
        """Send a request. Returns how many messages there are up to its response, or up to the connection's end."""
        start, id = len(self.messages), msgpack.unpackb(frame)[1]
        with suppress(ConnectionClosed):
            await self.websocket.send(frame)
        while True:
            for at in range(start, len(self.messages)):
                if self.messages[at][:2] == [1, id]:
                    return at + 1
            if not await self.news():
                return len(self.messages)


class Stage:
    def __init__(self, world):
        self.world = world
        self.peers, self.everyone = {}, []

    async def perform(self, step):
        """Returns how the handshake went, if any, and for each connection the slice of messages that came in time."""
        starts = defaultdict(int, {name: len(peer.messages) for name, peer in self.peers.items()})
        handshake, ends, by = None, {}, step.get("by")
        async with asyncio.timeout(PATIENCE):
            if "order" in step:
                await self.world.order(step["order"])
            elif "opens" in step:
                handshake = await self._open(by, step["opens"])
            elif "leaves" in step:
                await self.peers.pop(by).websocket.close()
            for frame in (bytes.fromhex(it["hex"]) for it in step.get("sends", ())):
                peer = self.peers[by]
                if msgpack.unpackb(frame)[0] == 2:
                    await peer.websocket.send(frame)
                    continue
                end = await peer.ask(frame)
                if end and is_welcome(peer.messages[end - 1]):
                    peer.greeted = True  # the zones follow this response
                else:
                    ends[by] = end
            for name, peer in self.peers.items():
                if name not in ends:
                    ping = msgpack.packb([0, PING_ID, "ping", []])
                    ends[name] = await peer.ask(ping) if peer.greeted else len(peer.messages)
        return handshake, {name: slice(starts[name], end) for name, end in ends.items()}

    async def ending(self, name):
        """The code that the server closes a connection with, and whether it gives a reason."""
        peer = self.peers.pop(name)
        await asyncio.wait_for(peer.reading, PATIENCE)
        return [peer.websocket.close_code, bool(peer.websocket.close_reason)]

    async def _open(self, name, headers):
        try:
            websocket = await connect(f"{self.world.address}/any/path", proxy=None, additional_headers=headers)
        except InvalidStatus as refusal:
            response = refusal.response
        else:
            response, self.peers[name] = websocket.response, Peer(websocket)
            self.everyone.append(self.peers[name])
        return {
            "status": response.status_code,
            "world_ids": len([it for it in response.headers.get_all("Warpgarden-World") if it]),
            "extensions": response.headers.get_all("Sec-WebSocket-Extensions"),
            "has_body": bool(response.body),
        }


@asynccontextmanager
async def staged(folder):
    shutil.copytree(DATA / "world", folder)
    async with running(folder) as world:
        stage = Stage(world)
        try:
            yield stage
        finally:
            await asyncio.gather(*(peer.websocket.close() for peer in stage.everyone))
