"""Doors, bridges and launch pads over simulated lines of 200 ms."""

import pytest

from tests.scenes import applied, planet, room
from tests.simulated import match_in
from warpgarden_server.keeper_channel.keeper_requests import UseItem
from warpgarden_shared.geometry import FORWARD, xyz, xyzw
from warpgarden_shared.movement.step import MoveCommand
from warpgarden_shared.zones.zone import Edit, Item

WALK, STAND = MoveCommand(forward=1.0), MoveCommand()
GROUNDS = pytest.mark.parametrize("zone", [room((60, 20, 60)), planet(20)], ids=["room", "planet"])
SEEDS = pytest.mark.parametrize("seed", range(3))


def ahead(zone, *things):
    """Items straight ahead of where players arrive, each given by its kind, its metres and its wires."""
    points = [zone.shape.ground(zone.shape.home + FORWARD * metres) for _, metres, _ in things]
    items = (
        Item(0, kind, zone.name, xyz(point), xyzw(zone.shape.upright(point)), wires=wires)
        for (kind, _, wires), point in zip(things, points, strict=True)
    )
    return applied(zone, Edit(added=tuple(items)))


@GROUNDS
@SEEDS
async def test_a_door_that_opens_while_one_pushes_at_it_needs_no_correction(tmp_path, zone, seed):
    async with match_in(tmp_path, [ahead(zone, ("door", 3, ()))], seed=seed) as match:
        match.hold(WALK, 1.5)
        assert match.me.body.position.z > -3
        await match.server.keepers.answer(zone.name, UseItem(1))
        match.hold(WALK, 1.5)
        match.hold(STAND, 1)
        assert match.me.body.position.z < -6 and match.me.corrections == 0


@GROUNDS
@SEEDS
async def test_nor_does_one_that_a_plate_opens(tmp_path, zone, seed):
    async with match_in(tmp_path, [ahead(zone, ("plate", 3, ()), ("door", 3.9, (1,)))], seed=seed) as match:
        match.hold(WALK, 2)
        match.hold(STAND, 1)
        assert match.me.body.position.z < -6 and match.me.corrections == 0
        assert not match.player.replica.zone.passable


@GROUNDS
@SEEDS
async def test_nor_does_a_launch_pad(tmp_path, zone, seed):
    async with match_in(tmp_path, [ahead(zone, ("launch_pad", 3, ()))], seed=seed) as match:
        match.hold(WALK, 0.6)
        match.hold(STAND, 3)
        assert max(zone.shape.height(it) for it in match.drawn) > 3
        assert match.me.body.position.z < -10 and match.me.corrections == 0


@SEEDS
async def test_nor_does_a_pad_that_comes_on_under_someone_who_stands_still(tmp_path, seed):
    zone = ahead(room((60, 20, 60)), ("lever", -3, ()), ("launch_pad", 2, (1,)))
    async with match_in(tmp_path, [zone], seed=seed) as match:
        match.hold(WALK, 0.4)
        match.hold(STAND, 1)
        assert match.me.body.position.y == pytest.approx(0.1)
        await match.server.keepers.answer("lab", UseItem(1))
        match.hold(STAND, 3)
        assert match.me.body.position.z < -10 and match.me.corrections == 0


async def test_a_client_that_never_says_what_it_has_seen_is_held_back_for_half_a_second_only(tmp_path):
    async with match_in(tmp_path, [ahead(room(), ("door", 3, ()))]) as match:
        match.player.replica.take_seen = lambda: None
        await match.server.keepers.answer("lab", UseItem(1))
        match.hold(WALK, 2)
        assert match.avatar.body.position.z < -5
