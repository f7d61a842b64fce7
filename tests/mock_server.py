"""A server on loopback that says whatever a test tells it to, in plain MessagePack."""

import asyncio
from contextlib import asynccontextmanager, suppress

import msgpack
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

BOX = {"at": [0, 0.5, 0], "size": [1, 1, 1]}
WELCOME = {
    "world": "Mock",
    "name": "ada",
    "session": 1,
    "speeds": {},
    "pace": {},
    "rates": {},
    "catalogue": [{"name": "crate", "solids": [BOX], "parts": []}],
    "colours": ["#112233", "#445566"],
    "pays": True,
    "zones": ["lab"],
    "commands": [{"usage": "/who", "summary": "List the players.", "admin": False}],
}
UPRIGHT = (0, 0, 0, 1)


def hold(zone="lab"):
    return ("hold", zone, {"kind": "room", "size": [40, 10, 40]}, True, [])


def item(id=1, kind="crate", zone="lab", position=(9, 0, 9), rotation=UPRIGHT, owner=None, saved_as=None, tint=None):
    return (id, kind, zone, position, rotation, owner, saved_as, tint)


def items(*added, zone="lab", removed=(), more=False):
    return ("items", zone, removed, added, more)


def own(zone="lab", position=(0, 0, 0), velocity=(0, 0, 0), frame=UPRIGHT, facing=0, lean=UPRIGHT):
    return ("own", 0, 0, (zone, position, velocity, frame, facing, True, lean, 0))


def portal(id=1, slot=0, position=(0, 2, -20), normal=(0, 0, 1), up=(0, 1, 0), exit=None):
    return (id, "bob", slot, "#112233", "lab", position, normal, up, None, exit)


def frame(notification):
    """Bytes and text go as they are."""
    is_raw = isinstance(notification, bytes | str)
    return notification if is_raw else msgpack.packb((2, notification[0], notification[1:]))


class MockServer:
    def __init__(self):
        self.address = ""
        self.connections = []
        self.opening = [hold(), items(), own()]  # what follows the Welcome
        self.answers = {"hello": (None, WELCOME), "ping": (None, None)}  # error and result; others get no answer
        self.asked = []

    async def send(self, *notifications):
        with suppress(ConnectionClosed):
            for notification in notifications:
                await self.connections[-1].send(frame(notification))

    def cut(self):
        self.connections[-1].transport.abort()

    async def handle(self, websocket):
        self.connections.append(websocket)
        await self.send(("world", "mock"))
        with suppress(ConnectionClosed):
            async for data in websocket:
                match msgpack.unpackb(data):
                    case [0, id, method, _]:
                        self.asked.append(method)
                        if method in self.answers:
                            await websocket.send(msgpack.packb((1, id, *self.answers[method])))
                        if method == "hello":
                            await self.send(*self.opening)


@asynccontextmanager
async def mock_server(**options):
    mock = MockServer()
    options = {"subprotocols": ["warpgarden"], "ping_interval": None, "close_timeout": 1, **options}
    async with serve(mock.handle, "127.0.0.1", 0, **options) as server:
        mock.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield mock


@asynccontextmanager
async def narrow_line(address, bytes_per_second):
    """A loopback proxy that carries only so much toward the client."""

    async def carry(reader, writer, pause):
        with suppress(ConnectionError):
            while data := await reader.read(bytes_per_second // 20):
                writer.write(data)
                await asyncio.sleep(pause * len(data))
        writer.close()

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", address.rpartition(":")[2])
        with suppress(asyncio.CancelledError):
            await asyncio.gather(carry(reader, far_writer, 0), carry(far_reader, writer, 1 / bytes_per_second))

    async with await asyncio.start_server(relay, "127.0.0.1", 0) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
