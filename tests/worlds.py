"""A real server on loopback, in the test's own event loop."""

import asyncio
import json
import math
import sqlite3
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager

import pytest

from tests import postgres
from tests.processes import PATIENCE
from warpgarden_client import Refused, connect
from warpgarden_server.folder import WorldFolder
from warpgarden_server.host import host
from warpgarden_server.store.database import insert_rows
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

on_both_databases = pytest.mark.parametrize("database", ["sqlite", "postgres"], indirect=True)


class RunningWorld:
    def __init__(self, hosted, stack):
        self.address = hosted.addresses[0]
        self.server = hosted.server
        self._console, self.console_secret = hosted.console, hosted.console.secret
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


def layout_at(path, points, name="candle"):
    """A layout file with an item at each point of a room."""
    places = [{"name": name, "pos": {"x": x, "y": y, "z": -z}} for x, y, z in points]
    path.write_text(json.dumps({"savePlace": places}))
    return path


def spread(count, spacing=1.0):
    """Points of a square grid on a room's floor, clear of its middle."""
    side = math.isqrt(count + 50) + 1
    points = (((it % side - side // 2) * spacing, 0, (it // side - side // 2) * spacing) for it in range(side**2))
    return [it for it in points if math.hypot(*it) > 2][:count]


@contextmanager
def in_database(folder):
    """A transaction on a world's database, behind its server's back."""
    if url := postgres.urls.get(folder):
        from warpgarden_server.store.postgres.database import Postgres

        with closing(Postgres(url)) as database, database.transaction() as db:
            yield db
    else:
        with closing(sqlite3.connect(folder / "world.db")) as db, db:
            yield db


def store_items(folder, zone, kinds_and_points):
    """Put items straight into a stopped world's database, as an earlier version might have left them."""
    rows = [(kind, zone, *point, 0, 0, 0, 1) for kind, point in kinds_and_points]
    with in_database(folder) as db:
        insert_rows(db, "items (kind, zone, x, y, z, qx, qy, qz, qw)", rows)
