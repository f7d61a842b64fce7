"""Real replicas and the server's real tick, joined by simulated lines and stepped by a passed clock."""

from collections import Counter, deque
from contextlib import asynccontextmanager, closing
from itertools import pairwise
from random import Random

import numpy as np
from pyglm import glm

from tests.raw import SECRET
from tests.scenes import CATALOGUE
from warpgarden_client.session.world.controls import Controls
from warpgarden_client.session.world.replica import Replica
from warpgarden_server.audit import AuditLog
from warpgarden_server.config import WorldConfig
from warpgarden_server.folder import WorldFolder
from warpgarden_server.server import Server
from warpgarden_server.store.invitations import InvitationStore
from warpgarden_server.store.players import PlayerStore
from warpgarden_server.store.sqlite import SqliteFile
from warpgarden_server.store.zones import ZoneSetup, ZoneStore
from warpgarden_shared.core.rows import MOVE, PLAYER
from warpgarden_shared.movement.body import Body, standing
from warpgarden_shared.movement.step import TICK, MoveCommand
from warpgarden_shared.protocol.notifications import Own, Snapshot
from warpgarden_shared.protocol.requests import VERSION, Hello, Seen
from warpgarden_shared.zones.zone import Edit

FRAMES_PER_TICK = 4


class Line:
    """One direction of a connection: late and uneven, but in order."""

    def __init__(self, random, jitter, clock):
        self.random, self.jitter, self.clock, self.queue = random, jitter, clock, deque()

    def send(self, message, encodings=None):
        self.queue.append((self.clock() + 0.1 + self.random.uniform(-self.jitter, self.jitter), message))

    def receive(self):
        while self.queue and self.queue[0][0] <= self.clock():
            yield self.queue.popleft()[1]


class Client(Line):
    """The server's connection and outbox, and the replica at the line's other end."""

    address, guest, latency, congested, takes_bulk, takes_moves = "127.0.0.1", None, 0.2, False, True, True

    def __init__(self, *line):
        super().__init__(*line)
        self.told_of = Counter()  # how many rows and moves have come of each player

    async def log_in(self, server, name, avatar):
        self.player, welcome = await server.login.log_in(Hello(VERSION, name, SECRET, avatar), self, self)
        server.dispatcher._replication._views[
            self.player
        ]._phase = 0  # which follows the calendar, and decides in which ticks reports fall
        self.replica = Replica(welcome, Controls(), self.clock)

    def send_rows(self, rows):
        self.send(Snapshot(tuple(rows), (), ()))

    def send_own(self, number, teleports, body):
        self.send(Own(number, teleports, Body.of(body)))

    def listen(self):
        for message in self.receive():
            self.replica.apply(message)
            for _, players, _, moves in message.rows if isinstance(message, Snapshot) else ():
                self.told_of.update(it[0] for it in (*PLAYER.iter_unpack(players), *MOVE.iter_unpack(moves)))


class Match:
    """A player, the server and a watcher, each 200 ms of round trip apart."""

    def __init__(self, server, seed, jitter):
        self.server, self.now, self.sent, self.passer_by = server, 0.0, 0, None
        line = Random(seed), jitter, lambda: self.now
        self.up, self.player, self.watcher = Line(*line), Client(*line), Client(*line)
        self.seen, self.watched, self.drawn, self.truth = [], [], [], []

    async def join(self, zones, ends, watcher_at):
        await self.player.log_in(self.server, "ada", avatar=True)
        await self.watcher.log_in(self.server, "bob", avatar=watcher_at is not None)
        if watcher_at is not None:
            self.server.avatars.teleport(self.watcher.player.avatar, standing(zones[0], watcher_at))
        for zone in zones:
            await self.server.zones.open(zone.name)
        for slot, spot in enumerate(ends):
            await self.server.guns.open_at(self.server.guns.find("ada"), slot, spot)
        self.server.world.tick()
        self.now = 1.0
        self.player.listen()
        self.watcher.listen()
        self.avatar, self.me = self.player.player.avatar, self.player.replica.prediction

    def hold(self, command, seconds):
        for _ in range(round(seconds / TICK)):
            if seen := self.player.replica.take_seen():
                self.up.send(seen)
            if step := self.me.advance(command, self.player.replica.atlas, self.now):
                self.up.send(step)
                self.sent += 1
                self.truth.append(self.me.body.centre)
            for message in self.up.receive():
                if isinstance(message, Seen):
                    self.avatar.note_seen(*message)
                else:
                    self.avatar.steps.receive(message.command.numbered(message.number))
            if other := self.passer_by:
                number = other.steps.received + 1
                other.steps.receive(MoveCommand(1.0, 0.0, number * 15 % 360 - 180.0).numbered(number))
            self.server.world.tick()
            for _ in range(FRAMES_PER_TICK):
                self.frame()

    async def add_passer_by(self, feet):
        """A third player who walks in small circles, so that no snapshot is empty without the first."""
        await (other := Client(Random(0), 0, lambda: 0)).log_in(self.server, "eve", avatar=True)
        self.passer_by = other.player.avatar
        self.server.avatars.teleport(self.passer_by, standing(self.server.zones[other.player.zone], feet))

    def errors(self):
        """For each frame: how far from their true path the watcher drew the player."""
        ends = np.array([tuple(it) for it in self.truth])
        starts, spans = ends[:-1], np.diff(ends, axis=0)
        errors = []
        for position in self.watched:
            shares = np.clip(((tuple(position) - starts) * spans).sum(1) / ((spans**2).sum(1) + 1e-12), 0, 1)
            errors.append(np.linalg.norm(starts + spans * shares[:, None] - tuple(position), axis=1).min())
        return errors

    def frame(self):
        self.player.listen()
        self.watcher.listen()
        self.seen.append(self.watcher.replica.others.players["ada"].motion)
        self.watched.append(self.seen[-1].pose.position)
        self.drawn.append(self.me.smoothing.at(self.now).position)
        self.now += TICK / FRAMES_PER_TICK


@asynccontextmanager
async def match_in(folder, zones, ends=(), seed=0, jitter=0.04, watcher_at=None):
    """In the first of some zones, with a pair of portals at `ends`. The watcher has a body only if it is given feet."""
    config = WorldConfig(zones={zone.name: zone.shape.model_dump(include={"kind", "radius", "size"}) for zone in zones})
    with closing(SqliteFile(WorldFolder(folder))) as file:
        store = ZoneStore(file)
        store.set_up(ZoneSetup(zone.name, zone.shape, Edit(added=tuple(zone.items.values()))) for zone in zones)
        stores = store, PlayerStore(file), InvitationStore(file)
        with closing(Server(config, CATALOGUE, *stores, AuditLog(folder / "admin.log"), SECRET)) as server:
            match = Match(server, seed, jitter)
            match.file = file
            await match.join(zones, ends, watcher_at)
            yield match


def speeds(positions):
    return [glm.distance(a, b) * FRAMES_PER_TICK / TICK for a, b in pairwise(positions)]
