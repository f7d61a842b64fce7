"""Real replicas and the server's real tick, joined by simulated lines and stepped by a passed clock."""

from collections import deque
from contextlib import ExitStack, closing
from itertools import pairwise
from random import Random

import pytest
from pyglm import glm
from pytest import approx

from tests.raw import SECRET
from tests.scenes import CATALOGUE, atlas_of, direction, end, planet, room, with_item
from warpgarden_client.session.controls import Controls
from warpgarden_client.session.replica import Replica
from warpgarden_server.audit import AuditLog
from warpgarden_server.config import WorldConfig
from warpgarden_server.folder import WorldFolder
from warpgarden_server.server import Server
from warpgarden_server.store.invitations import InvitationStore
from warpgarden_server.store.players import PlayerStore
from warpgarden_server.store.sqlite import SqliteFile
from warpgarden_server.store.zones import ZoneSetup, ZoneStore
from warpgarden_shared.geometry import Vec
from warpgarden_shared.movement.body import standing
from warpgarden_shared.movement.step import TICK, MoveCommand
from warpgarden_shared.protocol.requests import VERSION, Hello
from warpgarden_shared.zones.zone import Edit

FRAMES_PER_TICK = 4
FORWARD = MoveCommand(forward=1)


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
    """The server's peer and outbox, and the replica at the line's other end."""

    address, latency, congested, takes_bulk = "127.0.0.1", 0.2, False, True

    async def log_in(self, server, name, avatar):
        self.player, welcome = await server.login.log_in(Hello(VERSION, name, SECRET, avatar), self, self)
        self.player.session = 0  # which follows the calendar, and decides in which ticks reports fall
        self.replica = Replica(welcome, Controls(), self.clock)

    def listen(self):
        for message in self.receive():
            self.replica.apply(message)


class Match:
    """A player, the server and a watcher, each 200 ms of round trip apart."""

    def __init__(self, server, seed, jitter):
        self.server, self.now, self.sent = server, 0.0, 0
        line = Random(seed), jitter, lambda: self.now
        self.up, self.player, self.watcher = Line(*line), Client(*line), Client(*line)
        self.seen, self.watched, self.drawn = [], [], []

    async def join(self, zones, ends):
        await self.player.log_in(self.server, "ada", avatar=True)
        await self.watcher.log_in(self.server, "bob", avatar=False)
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
            if step := self.me.advance(command, self.player.replica.atlas, self.now):
                self.up.send(step)
                self.sent += 1
            for step in self.up.receive():
                self.avatar.steps.receive(step)
            self.server.world.tick()
            for _ in range(FRAMES_PER_TICK):
                self.frame()

    def frame(self):
        self.player.listen()
        self.watcher.listen()
        self.seen.append(self.watcher.replica.others.players["ada"].motion)
        self.watched.append(self.seen[-1].pose.position)
        self.drawn.append(self.me.smoothing.at(self.now).position)
        self.now += TICK / FRAMES_PER_TICK


@pytest.fixture
def start(tmp_path, caplog):
    """Starts a match in the first of some zones, with a pair of portals at `ends`."""

    async def start(zones, ends=(), seed=0, jitter=0.04):
        config = WorldConfig(zones={zone.name: zone.shape.model_dump() for zone in zones})
        store = ZoneStore(file := stack.enter_context(closing(SqliteFile(WorldFolder(tmp_path)))))
        store.set_up(ZoneSetup(zone.name, zone.shape, Edit(added=tuple(zone.items.values()))) for zone in zones)
        stores = store, PlayerStore(file), InvitationStore(file)
        server = Server(config, CATALOGUE, *stores, AuditLog(tmp_path / "admin.log"), SECRET)
        match = Match(stack.enter_context(closing(server)), seed, jitter)
        await match.join(zones, ends)
        return match

    with ExitStack() as stack:
        yield start
    assert not caplog.get_records("call")


def speeds(positions):
    return [glm.distance(a, b) * FRAMES_PER_TICK / TICK for a, b in pairwise(positions)]


async def test_my_movement_answers_in_the_very_step_that_the_key_goes_down(start):
    match = await start([room()])
    match.hold(FORWARD, TICK)
    assert match.drawn[-1].z < 0 == match.avatar.body.position.z


@pytest.mark.parametrize("seed", range(5))
async def test_jitter_never_causes_a_correction(start, seed):
    random, zone = Random(seed), planet(10)
    for _ in range(80):
        zone = with_item(zone, random.choice(["crate", "wall", "rock", "chair"]), direction(random) * 10)
    match = await start([zone], seed=seed, jitter=0.1)
    for _ in range(60):
        keys = (random.choice([0, 1, 1, -1]), random.choice([0, 0, 1]))
        command = MoveCommand(*keys, random.uniform(-180, 180), 0, random.random() < 0.5, random.random() < 0.3)
        match.hold(command, random.uniform(0.05, 1))
    match.hold(MoveCommand(), 3)
    assert match.me.corrections == 0
    assert match.me.body == match.avatar.body
    assert glm.distance(match.watched[-1], match.me.body.centre) < 0.01


@pytest.mark.parametrize("seed", range(10))
async def test_others_glide_through_jitter_on_both_connections(start, seed):
    match = await start([planet()], seed=seed)
    match.hold(MoveCommand(), 1)
    match.hold(FORWARD, 12)
    seen = speeds(match.watched)
    assert max(seen) < 5 * 1.4
    assert min(seen[3 * 30 * FRAMES_PER_TICK :]) > 5 * 0.75
    assert glm.distance(match.watched[-1], match.me.body.centre) < 5 * 0.5


async def test_on_a_steady_line_others_are_about_a_tenth_of_a_second_behind_their_rows(start):
    match = await start([room()], jitter=0)
    match.hold(FORWARD, 3)
    behind = glm.distance(match.watched[-1], match.avatar.body.centre) / 5
    assert behind == approx(0.1 + 0.1, abs=0.04)


async def test_an_unknown_obstacle_is_a_correction_that_fades(start):
    match = await start([with_item(room(), "wall", (0, 0, -5))])
    match.player.replica.atlas = atlas_of(room())
    match.hold(FORWARD, 1.1)
    match.hold(MoveCommand(), 2)
    assert match.me.corrections >= 1
    assert match.drawn[-1].z == approx(-4.4)
    assert max(speeds(match.drawn)) < 20


async def test_a_teleport_is_no_correction_and_nobody_is_seen_to_slide(start):
    match = await start([room()])
    match.hold(FORWARD, 1)
    match.server.avatars.teleport(match.avatar, standing(room(), Vec(15, 0, 15)))
    match.hold(FORWARD, 1)
    assert match.me.corrections == 0
    assert {round(position.x) for position in match.watched + match.drawn} == {0, 15}


async def test_a_player_who_neither_moves_nor_turns_sends_nothing(start):
    match = await start([planet()])
    match.hold(MoveCommand(yaw=30), 2)
    assert match.sent == 1


@pytest.mark.parametrize("seed", range(4))
async def test_warps_between_zones_are_predicted_and_nobody_is_seen_to_slide(start, seed):
    lab, moon = room((24, 12, 24)), with_item(planet(), "wall", (0, 20, 0))
    ends = end(lab, (0, 2, -12), (0, 0, 1), (0, 1, 0)), end(moon, (0, 22, 0.2), (0, 0, 1), (0, 1, 0), host=1)
    match = await start([lab, moon], ends, seed, jitter=0.08)
    match.hold(FORWARD, 3)
    for forward in (-1, 1) * 4:
        match.hold(MoveCommand(forward=forward), 1.3)
    match.hold(MoveCommand(), 1)
    assert (match.me.body.warps, match.me.corrections) == (9, 0)
    assert match.me.body == match.avatar.body
    changes = [(a, b) for a, b in pairwise(match.seen) if a.zone != b.zone]
    assert len(changes) == 9
    for motion in (motion for pair in changes for motion in pair):
        assert abs(motion.pose.position.z - (-12 if motion.zone == "lab" else 0.2)) < 0.1
    assert all(
        glm.distance(a.pose.position, b.pose.position) < 0.1 for a, b in pairwise(match.seen) if a.zone == b.zone
    )


async def test_a_loop_at_the_cap_is_never_corrected_and_is_only_ever_seen_falling(start):
    lab = room((24, 12, 24))
    match = await start(
        [lab], (end(lab, (0, 0, 0), (0, 1, 0), (0, 0, -1)), end(lab, (0, 12, 0), (0, -1, 0), (0, 0, -1)))
    )
    match.hold(MoveCommand(), 30)
    assert match.me.corrections == 0 and match.me.body.warps > 130
    drops = [(a.y - b.y) % 12 for a, b in pairwise(match.watched[-2000:])]
    assert min(drops) > 0.3 and max(drops) < 0.75
    assert all(-0.01 < centre.y < 12.01 for centre in match.watched)


async def test_a_watcher_sees_a_flung_player_come_out_lying_down_and_right_themselves(start):
    lab = room((24, 12, 24))
    match = await start(
        [lab], (end(lab, (0, 0, 0), (0, 1, 0), (0, 0, -1)), end(lab, (-12, 9, 0), (1, 0, 0), (0, 1, 0)))
    )
    match.hold(MoveCommand(), 3)
    ups = [(motion.pose.rotation * Vec(0, 1, 0)).y for motion in match.seen if motion.pose.position.x < -1]
    assert ups[0] < 0.25 and ups[-1] == approx(1)
    assert all(-1e-6 < b - a < 0.1 for a, b in pairwise(ups))


async def test_the_backlog_after_a_stall_is_gone_within_three_seconds_and_gains_no_ground(start):
    match = await start([room((200, 10, 200))], jitter=0)
    match.hold(FORWARD, 1)
    usual = match.me.number - match.avatar.steps.done
    match.up.queue[0] = (match.now + 1, match.up.queue[0][1])  # all that follows waits behind it
    match.hold(FORWARD, 1.2)
    assert match.me.number - match.avatar.steps.done > usual + 10
    match.hold(FORWARD, 2.8)
    assert match.me.number - match.avatar.steps.done <= usual
    assert -match.avatar.body.position.z <= 5 * 5
