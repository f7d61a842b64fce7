import itertools

from tests.scenes import SPEEDS, atlas_of, room
from warpgarden_server.players.avatar import Avatar
from warpgarden_shared.gameplay.appearance import look_of
from warpgarden_shared.geometry import Vec
from warpgarden_shared.movement.body import standing
from warpgarden_shared.movement.step import MoveCommand, step_world
from warpgarden_shared.protocol.snapshot import unpack_players

ZONE = room(size=(200, 10, 200))
FORWARD = MoveCommand(forward=1)


def avatar_at(*feet):
    return Avatar(0, "ada", standing(ZONE, Vec(*feet)), look_of("ada"))


def tick(avatar, clock=lambda: 0.0):
    avatar.mover.tick(ZONE.space, step_world(atlas_of(ZONE), SPEEDS), False, clock)


def test_flooding_commands_gains_no_more_than_the_burst():
    avatar = avatar_at()
    for number in range(3000):
        avatar.steps.receive(FORWARD.numbered(number + 1))
        if number % 10 == 9:
            tick(avatar)
    assert 5 * 10 <= -avatar.body.position.z <= 5 * 10.5


def test_a_repeated_command_is_run_once():
    avatar = avatar_at()
    for _ in range(5):
        avatar.steps.receive(FORWARD.numbered(1))
    tick(avatar)
    assert next(unpack_players(avatar.mover.entity.row, ZONE.shape)).step_count == 1


def test_a_silent_player_falls_only_after_half_a_second():
    avatar, heights = avatar_at(0, 5, 0), []
    for _ in range(60):
        tick(avatar)
        heights.append(avatar.body.position.y)
    assert heights[14] == 5 > heights[15]
    assert heights[-1] == 0


def test_a_body_whose_steps_keep_taking_long_sits_most_ticks_out():
    avatar, clock = avatar_at(), itertools.count(step=0.015).__next__
    for number in range(1000):
        avatar.steps.receive(FORWARD.numbered(number + 1))
        tick(avatar, clock)
    assert 100 < avatar.mover.steps_run < 300
