"""A real server on loopback, in the test's own event loop."""

import asyncio
import json
import math
import shutil
import sqlite3
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from itertools import count
from typing import NamedTuple

import pytest

from tests import postgres
from tests.lines import balancer
from tests.processes import PATIENCE
from warpgarden_client import Refused, connect
from warpgarden_server.folder import WorldFolder
from warpgarden_server.host import Hosted, host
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
across_nodes = pytest.mark.parametrize("database", ["sqlite", "cluster"], indirect=True)


class RunningNode(NamedTuple):
    hosted: Hosted
    stack: AsyncExitStack

    @property
    def port(self):
        return self.hosted.port


class RunningWorld:
    """On a cluster, each connection goes to the next node. `server` is the first player's."""

    def __init__(self, nodes, stack):
        self.nodes, self._turns = dict(enumerate(nodes)), count()
        self.port = nodes[0].port
        self._stack = stack
        self._own_console = None

    @property
    def servers(self):
        return [it.hosted.server for it in self.nodes.values()]

    @property
    def server(self):
        return self.servers[0]

    @property
    def address(self):
        return list(self.nodes.values())[next(self._turns) % len(self.nodes)].hosted.addresses[0]

    @property
    def _console(self):
        return next(iter(self.nodes.values())).hosted.console

    @property
    def console_secret(self):
        return self._console.secret

    def player(self, name):
        """The server's side of whoever has that avatar."""
        return next(filter(None, (it.players.find(name) for it in self.servers)))

    async def stop_node(self, number):
        """From then on its port leads to the others, as a load balancer's would."""
        await (node := self.nodes.pop(number)).stack.aclose()
        await node.stack.enter_async_context(balancer(lambda: self.address, node.port))

    async def kill_node(self, number):
        """It says and stores nothing more, and the others find its lease run out without waiting for that."""
        from warpgarden_server.cluster.membership import NodesGone

        dying = self.nodes[number].hosted.server.membership
        dying.links.bus.publish = lambda node, data: None
        dying.lost.set()
        await asyncio.to_thread(dying.database.leave)
        await self.stop_node(number)
        self.server.nodes.broadcast(NodesGone((dying.nodes.id,)))

    def tick(self, seconds=TICK):
        """Run the world's own tick ahead of its clock. Nothing passes between nodes meanwhile."""
        for _ in range(round(seconds / TICK)):
            for server in self.servers:
                server.world.tick()

    async def run(self, seconds=TICK):
        """Like `tick`, but on a cluster the nodes hear from each other after each tick."""
        for _ in range(round(seconds / TICK)):
            self.tick()
            for links in (it.membership.links for it in self.servers if it.membership):
                await links.acknowledged(links.all)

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
    async with AsyncExitStack() as stack:
        nodes = []
        for number in range(postgres.node_count):
            own = await stack.enter_async_context(AsyncExitStack())
            hosting = host(
                node_folder(folder, number) if number else WorldFolder(folder), "127.0.0.1", 0 if number else port
            )
            nodes.append(RunningNode(await own.enter_async_context(hosting), own))
        if len(nodes) > 1:
            await own.enter_async_context(_keeping_configured_zones(nodes[-1].hosted.server))
        yield RunningWorld(nodes, stack)


def node_folder(folder, number):
    """For another node of the world in that folder."""
    own = folder.with_name(f"{folder.name}-node-{number}")
    shutil.rmtree(own, ignore_errors=True)
    shutil.copytree(folder, own, ignore=shutil.ignore_patterns("server.lock", "console.json", "backups", "admin.log"))
    postgres.urls[own] = postgres.urls[folder]
    return WorldFolder(own)


@asynccontextmanager
async def _keeping_configured_zones(server):
    """So that the first player's requests cross to another node, also in a test with no second player."""
    for zone in server.config.zones:
        await server.cluster.leases.keeper_of(zone)
        server.keepers[zone].questions += 1  # or it would be dropped as idle
    try:
        yield
    finally:
        for zone in server.config.zones:
            server.keepers[zone].questions -= 1


def configure(folder, lines):
    """Put top-level keys, such as limits.players = 2, before what world.toml has."""
    (folder / "world.toml").write_text(f"{lines}\n{WORLD_TOML}")


def admin_log(folder):
    """Each node has its own."""
    return "".join(it.read_text() for it in sorted(folder.parent.glob(f"{folder.name}*/admin.log")))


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


def names_in(path):
    return [place["name"] for place in json.loads(path.read_bytes())["savePlace"]]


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
