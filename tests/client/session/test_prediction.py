"""The client's prediction and the server's avatar, joined by a simulated line and stepped by a passed clock."""

from collections import deque
from itertools import pairwise
from random import Random

import pytest
from pyglm import glm
from pytest import approx

from tests.scenes import SPEEDS, atlas_of, direction, end, linked, planet, room, with_item
from warpgarden_client.session.interpolation import Track
from warpgarden_client.session.prediction import Prediction
from warpgarden_server.players.avatar import Avatar
from warpgarden_shared.gameplay.appearance import Look
from warpgarden_shared.geometry import Vec
from warpgarden_shared.movement.body import standing
from warpgarden_shared.movement.collision import free_spot
from warpgarden_shared.movement.step import TICK, MoveCommand
from warpgarden_shared.protocol.requests import Step
from warpgarden_shared.protocol.snapshot import unpack_players

FRAMES_PER_TICK = 4
FORWARD = MoveCommand(forward=1)
LOOK = Look("#336699", "#ccaa88")


class Line:
    """One direction of a connection: late and uneven, but in order."""

    def __init__(self, random, jitter):
        self.random, self.jitter, self.queue = random, jitter, deque()

    def send(self, message, now):
        self.queue.append((now + 0.1 + self.random.uniform(-self.jitter, self.jitter), message))

    def receive(self, now):
        while self.queue and self.queue[0][0] <= now:
            yield self.queue.popleft()[1]


class Match:
    """A player, the server and a watcher, each 200 ms of round trip apart."""

    def __init__(self, zones, seed=0, jitter=0.04):
        random = Random(seed)
        self.atlas = self.server_atlas = atlas_of(zones)
        zone = next(iter(self.atlas.values()))
        self.avatar = Avatar(0, standing(zone, free_spot(zone, zone.shape.home)), LOOK)
        self.me = Prediction(self.avatar.report(), SPEEDS)
        self.up, self.down, self.across = (Line(random, jitter) for _ in range(3))
        self.now, self.sent = 0.0, 0
        self.row = self.packed()
        self.track = Track(*self.row, 0)
        self.seen, self.watched, self.drawn = [], [], []

    def packed(self):
        zone = self.atlas[self.avatar.body.zone]
        return zone.name, *unpack_players(self.avatar.row(zone.shape), zone.shape)

    def hold(self, command, seconds):
        for _ in range(round(seconds / TICK)):
            if step := self.me.advance(command, self.atlas, self.now):
                self.up.send(step, self.now)
                self.sent += 1
            self.tick_server()
            for _ in range(FRAMES_PER_TICK):
                self.frame()

    def tick_server(self):
        for step in self.up.receive(self.now):
            self.avatar.receive(step)
        self.avatar.tick(self.server_atlas, SPEEDS)
        if self.avatar.owes_report:
            self.down.send(self.avatar.report(), self.now)
        if (row := self.packed()) != self.row:
            self.row = row
            self.across.send(row, self.now)

    def frame(self):
        for own in self.down.receive(self.now):
            self.me.reconcile(own, self.atlas, self.now)
        for row in self.across.receive(self.now):
            self.track.add(*row, self.now, self.atlas)
        self.seen.append(self.track.at(self.now))
        self.watched.append(self.seen[-1].pose.position)
        self.drawn.append(self.me.smoothing.at(self.now).position)
        self.now += TICK / FRAMES_PER_TICK


def speeds(positions):
    return [glm.distance(a, b) * FRAMES_PER_TICK / TICK for a, b in pairwise(positions)]


def test_my_movement_answers_in_the_very_step_that_the_key_goes_down():
    match = Match(room())
    match.hold(FORWARD, TICK)
    assert match.drawn[-1].z < 0 == match.avatar.body.position.z


@pytest.mark.parametrize("seed", range(5))
def test_jitter_never_causes_a_correction(seed):
    random, zone = Random(seed), planet(10)
    for _ in range(80):
        zone = with_item(zone, random.choice(["crate", "wall", "rock", "chair"]), direction(random) * 10)
    match = Match(zone, seed, jitter=0.1)
    for _ in range(60):
        keys = (random.choice([0, 1, 1, -1]), random.choice([0, 0, 1]))
        command = MoveCommand(*keys, random.uniform(-180, 180), 0, random.random() < 0.5, random.random() < 0.3)
        match.hold(command, random.uniform(0.05, 1))
    match.hold(MoveCommand(), 3)
    assert match.me.corrections == 0
    assert match.me.body == match.avatar.body
    assert glm.distance(match.watched[-1], match.me.body.centre) < 0.01


@pytest.mark.parametrize("seed", range(10))
def test_others_glide_through_jitter_on_both_connections(seed):
    match = Match(planet(), seed)
    match.hold(MoveCommand(), 1)
    match.hold(FORWARD, 12)
    seen = speeds(match.watched)
    assert max(seen) < 5 * 1.4
    assert min(seen[3 * 30 * FRAMES_PER_TICK :]) > 5 * 0.75
    assert glm.distance(match.watched[-1], match.me.body.centre) < 5 * 0.5


def test_on_a_steady_line_others_are_about_a_tenth_of_a_second_behind_their_rows():
    match = Match(room(), jitter=0)
    match.hold(FORWARD, 3)
    behind = glm.distance(match.watched[-1], match.avatar.body.centre) / 5
    assert behind == approx(0.1 + 0.1, abs=0.04)


def test_an_unknown_obstacle_is_a_correction_that_fades():
    match = Match(room())
    match.server_atlas = atlas_of(with_item(room(), "wall", (0, 0, -5)))
    match.hold(FORWARD, 1.1)
    match.hold(MoveCommand(), 2)
    assert match.me.corrections >= 1
    assert match.drawn[-1].z == approx(-4.4)
    assert max(speeds(match.drawn)) < 20


def test_a_teleport_is_no_correction_and_nobody_is_seen_to_slide():
    match = Match(room())
    match.hold(FORWARD, 1)
    match.avatar.put(standing(room(), Vec(15, 0, 15)))
    match.down.send(match.avatar.report(), match.now)
    match.hold(FORWARD, 1)
    assert match.me.corrections == 0
    assert {round(position.x) for position in match.watched + match.drawn} == {0, 15}


def test_a_player_who_neither_moves_nor_turns_sends_nothing():
    match = Match(planet())
    match.hold(MoveCommand(yaw=30), 2)
    assert match.sent == 1


def test_flooding_commands_gains_no_more_than_the_burst():
    zone = room(size=(200, 10, 200))
    avatar = Avatar(0, standing(zone, Vec()), LOOK)
    for tick in range(300):
        for extra in range(10):
            avatar.receive(Step(tick * 10 + extra + 1, FORWARD))
        avatar.tick(atlas_of(zone), SPEEDS)
    assert 5 * 10 <= -avatar.body.position.z <= 5 * 10.5


def test_a_repeated_command_is_run_once():
    avatar = Avatar(0, standing(room(), Vec()), LOOK)
    for _ in range(5):
        avatar.receive(Step(1, FORWARD))
    avatar.tick(atlas_of(room()), SPEEDS)
    assert next(unpack_players(avatar.row(room().shape), room().shape)).step_count == 1


def test_a_silent_player_falls_only_after_half_a_second():
    zone = room()
    avatar = Avatar(0, standing(zone, Vec(0, 5, 0)), LOOK)
    heights = []
    for _ in range(60):
        avatar.tick(atlas_of(zone), SPEEDS)
        heights.append(avatar.body.position.y)
    assert heights[14] == 5 > heights[15]
    assert heights[-1] == 0


@pytest.mark.parametrize("seed", range(4))
def test_warps_between_zones_are_predicted_and_nobody_is_seen_to_slide(seed):
    lab, moon = room((24, 12, 24)), with_item(planet(), "wall", (0, 20, 0))
    ends = end(lab, (0, 2, -12), (0, 0, 1), (0, 1, 0)), end(moon, (0, 22, 0.2), (0, 0, 1), (0, 1, 0), host=1)
    match = Match(linked({"lab": lab, "moon": moon}, *ends), seed, jitter=0.08)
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


def test_a_loop_at_the_cap_is_never_corrected_and_is_only_ever_seen_falling():
    lab = room((24, 12, 24))
    match = Match(linked(lab, end(lab, (0, 0, 0), (0, 1, 0), (0, 0, -1)), end(lab, (0, 12, 0), (0, -1, 0), (0, 0, -1))))
    match.hold(MoveCommand(), 30)
    assert match.me.corrections == 0 and match.me.body.warps > 130
    drops = [(a.y - b.y) % 12 for a, b in pairwise(match.watched[-2000:])]
    assert min(drops) > 0.3 and max(drops) < 0.75
    assert all(-0.01 < centre.y < 12.01 for centre in match.watched)


def test_a_watcher_sees_a_flung_player_come_out_lying_down_and_right_themselves():
    lab = room((24, 12, 24))
    match = Match(linked(lab, end(lab, (0, 0, 0), (0, 1, 0), (0, 0, -1)), end(lab, (-12, 9, 0), (1, 0, 0), (0, 1, 0))))
    match.hold(MoveCommand(), 3)
    ups = [(motion.pose.rotation * Vec(0, 1, 0)).y for motion in match.seen if motion.pose.position.x < -1]
    assert ups[0] < 0.25 and ups[-1] == approx(1)
    assert all(-1e-6 < b - a < 0.1 for a, b in pairwise(ups))
