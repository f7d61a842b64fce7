"""Predicting one's own body and showing others, over lines of 200 ms."""

import math
from contextlib import AsyncExitStack
from itertools import pairwise
from random import Random

import pytest
from pyglm import glm
from pytest import approx

from tests.scenes import atlas_of, direction, end, planet, room, with_item
from tests.simulated import FRAMES_PER_TICK, match_in, speeds
from warpgarden_shared.geometry import Vec
from warpgarden_shared.movement.body import standing
from warpgarden_shared.movement.step import TICK, MoveCommand

FORWARD = MoveCommand(forward=1)


@pytest.fixture
async def start(tmp_path, caplog):
    async with AsyncExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_async_context(match_in(tmp_path, *arguments, **options))
    assert not caplog.get_records("call")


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


@pytest.mark.parametrize("seed", range(5))
async def test_a_far_player_who_comes_at_half_the_rate_glides_along_their_true_path(start, seed):
    match = await start([room((200, 10, 200))], seed=seed, watcher_at=Vec(30, 0, 0))
    await match.add_passer_by(Vec(30, 0, 3))
    match.hold(MoveCommand(), 1)
    before = match.watcher.told_of[match.avatar.id]
    for count in range(360):
        match.hold(MoveCommand(1, 0, 40 * math.sin(count / 10)), TICK)
    assert match.watcher.told_of[match.avatar.id] - before == approx(180, abs=20)
    seen = speeds(match.watched)
    assert max(seen) < 5 * 1.4 and min(seen[3 * 30 * FRAMES_PER_TICK :]) > 5 * 0.75
    assert max(match.errors()[2 * 30 * FRAMES_PER_TICK :]) < 0.05
    match.hold(MoveCommand(), 1)
    assert glm.distance(match.watched[-1], match.me.body.centre) < 0.01


@pytest.mark.parametrize("through_a_portal", [False, True])
async def test_a_player_within_ten_metres_comes_at_the_full_rate(start, through_a_portal):
    hall = room((60, 10, 12))
    ends = (
        [end(hall, (4, 2, -6), (0, 0, 1), (0, 1, 0)), end(hall, (27, 2, -6), (0, 0, 1), (0, 1, 0))]
        if through_a_portal
        else []
    )
    feet = Vec(27 if through_a_portal else 7, 0, -3)
    match = await start([hall], ends, jitter=0, watcher_at=feet)
    await match.add_passer_by(feet + Vec(0, 0, 5))
    match.hold(FORWARD, 0.3)
    before = match.watcher.told_of[match.avatar.id]
    for count in range(60):
        match.hold(MoveCommand(1, 0, count * 15 % 360 - 180), TICK)
    assert match.watcher.told_of[match.avatar.id] - before == 60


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
