"""A real server on loopback, in the test's own event loop."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager

import pytest

from tests.processes import PATIENCE
from warpgarden_client import Refused, connect
from warpgarden_server.folder import WorldFolder
from warpgarden_server.host import host
from warpgarden_shared.movement.step import TICK

WORLD_TOML = """
spawn = "lab"

[zones.lab]
kind = "room"
size = [40, 10, 40]
build = "everyone"

[zones.moon]
kind = "planet"
radius = 20
build = "everyone"

[zones.vault]
kind = "room"
"""


class RunningWorld:
    def __init__(self, hosted, stack):
        self.address = hosted.addresses[0]
        self.server = hosted.server
        self._console = hosted.console
        self._stack = stack
        self._own_console = None
        self.port = int(self.address.rpartition(":")[2])

    def tick(self, seconds=TICK):
        """Run the world's own tick ahead of its clock."""
        for _ in range(round(seconds / TICK)):
            self.server.world.tick()

    async def join(self, name, **options):
        """A session that stays open as long as the world does."""
        return await self._stack.enter_async_context(connect(self.address, name=name, **options))

    async def console(self):
        joining = connect(self._console.address, name="console", secret=self._console.secret, avatar=False)
        return await self._stack.enter_async_context(joining)

    async def order(self, line):
        """Run a command as the host."""
        self._own_console = self._own_console or await self.console()
        return await self._own_console.command(line)


@asynccontextmanager
async def running(folder, port=0):
    async with host(WorldFolder(folder), "127.0.0.1", port) as hosted, AsyncExitStack() as stack:
        yield RunningWorld(hosted, stack)


def configure(folder, lines):
    """Put top-level keys, such as limits.players = 2, before what world.toml has."""
    (folder / "world.toml").write_text(f"{lines}\n{WORLD_TOML}")


def heard(session):
    return [line.text for line in session.chat]


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not (value := condition()):
            await asyncio.sleep(0.01)
    return value


@contextmanager
def refused(code, words=None):
    with pytest.raises(Refused, match=words) as caught:
        yield
    assert caught.value.code == code


async def fire_at(session, slot, point):
    session.look_at(point)
    return await session.fire_portal(slot)


async def teleport(world, session, zone, *feet):
    await world.order(f"/tp {session.name} {zone} {' '.join(map(str, feet))}")
    await session.call("ping")
