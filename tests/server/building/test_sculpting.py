import math

import numpy as np
from pytest import approx

from tests.hills import ahead, rolling, zone_of
from tests.simulated import match_in
from tests.worlds import fire_at, refused, running, teleport, until
from warpgarden_shared.geometry import Vec, xyz
from warpgarden_shared.movement.step import MoveCommand

SPOT = xyz(ahead(8, radius=20))


async def on_moon(world, *names):
    sessions = [await world.join(name) for name in names]
    for session in sessions:
        await session.command("/visit moon")
    return sessions


async def test_a_drag_is_seen_by_a_friend_is_one_undo_and_outlasts_a_restart(folder):
    async with running(folder) as world:
        ada, bob = await on_moon(world, "ada", "bob")
        tree = await ada.place("tree", SPOT)
        await ada.sculpt(SPOT, "raise", 5, 0.5)
        for _ in range(3):
            await ada.sculpt(SPOT, "raise", 5, 0.5, stroke=7)
        await ada.paint_ground(SPOT, "sand")
        await bob.call("ping")
        assert bob.ground_height(SPOT) == ada.ground_height(SPOT) == approx(2, abs=0.01)
        assert math.hypot(*bob.items[tree.id].position) == approx(22, abs=0.01)
        shape = ada.replica.zone.shape
    async with running(folder) as world:
        (ada,) = await on_moon(world, "ada")
        assert ada.replica.zone.shape == shape
        assert await ada.undo() == "Undone: painting the ground in moon."
        assert await ada.undo() == "Undone: shaping the ground in moon."
        assert ada.ground_height(SPOT) == approx(0.5, abs=0.01)
        await ada.redo()
        assert ada.ground_height(SPOT) == approx(2, abs=0.01)
        for _ in range(2):
            await ada.undo()
        assert ada.items[tree.id] == tree and not ada.replica.zone.shape.terrain
        assert await ada.undo() == "Undone: placing a tree in moon."


async def test_players_go_up_and_down_with_the_ground_and_float_as_the_water_rises(world):
    ada, bob = await on_moon(world, "ada", "bob")
    await teleport(world, bob, "moon", *SPOT)
    for tool, amount, altitude in (("raise", 3, 3), ("lower", 6, -3)):
        await ada.sculpt(SPOT, tool, 7, amount)
        await bob.call("ping")
        assert math.hypot(*bob.position) == approx(20 + altitude, abs=0.01) and bob.grounded
    await until(lambda: math.hypot(*ada.players["bob"].position) == approx(17, abs=0.05))
    await world.order("/op ada")
    await ada.command("/planet water -0.5")
    await bob.call("ping")
    assert math.hypot(*bob.position) == approx(20 - 0.5 - 1.1) and bob.corrections == 0


async def test_a_prop_is_lifted_by_a_hill_and_floats_on_a_pond(world):
    (ada,) = await on_moon(world, "ada")
    await world.order("/op ada")
    await world.order(f"/prop moon cube {SPOT[0]} {SPOT[1] + 0.3} {SPOT[2]}")

    async def settles_at(distance):
        await world.run(8)
        await until(lambda: [math.hypot(*it.position) for it in ada.props.values()] == [approx(distance, abs=0.08)])

    await ada.sculpt(SPOT, "raise", 9, 2)
    await settles_at(22.3)
    await ada.sculpt(SPOT, "lower", 9, 5)
    await settles_at(17.3)
    await ada.command("/planet water -1")
    await settles_at(19)


async def test_a_stroke_closes_the_portal_whose_ground_it_moves(world):
    (ada,) = await on_moon(world, "ada")
    near = await fire_at(ada, 0, xyz(ahead(4, radius=20)))
    await fire_at(ada, 1, xyz(ahead(-4, radius=20)))
    await ada.sculpt(near.position, "raise")
    assert [it.slot for it in ada.portals.values()] == [1]


async def test_an_owner_changes_theme_radius_and_water_and_undoes_each(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    for session in (ada, bob):
        await session.command("/visit ada")
    start = ada.replica.zone
    with refused("forbidden", "Only ada"):
        await bob.command("/planet theme snow")
    with refused("no_coins", "That costs 48,000 coins"):
        await ada.command("/planet radius 100")
    for line, words in (("theme lava", "meadow"), ("radius big", "no number"), ("water 50", "from -")):
        with refused("invalid", words):
            await ada.command(f"/planet {line}")
    await ada.command("/planet theme Desert")
    assert "palm" in {it.kind for it in ada.replica.zone.items.values()}
    assert (await ada.command("/planet radius 30")).endswith("That cost 2,500 coins.")
    await ada.command("/planet water off")
    await bob.call("ping")
    shape = bob.replica.zone.shape
    assert (shape.theme, shape.radius, shape.water, ada.coins) == ("desert", 30, None, 7_500)
    assert shape.height(Vec(*bob.position)) == approx(0, abs=0.01)
    for _ in range(3):
        await ada.undo()
    assert (ada.replica.zone.shape, ada.replica.zone.items, ada.coins) == (start.shape, start.items, 10_000)


async def test_a_new_planet_has_gentle_hills_a_pond_and_a_level_lawn(world):
    ada = await world.join("ada")
    await ada.command("/visit ada")
    planet = ada.replica.zone.shape
    lowest, highest = planet.relief
    assert lowest < planet.water - 1.1 and 1.5 < highest < 4
    points = [Vec(*it) for it in planet.ground_points(np.arange(len(planet.patches))).reshape(-1, 3)]
    assert not any(planet.is_steep(it + 0.1) for it in points)
    assert {planet.ground_altitude(it) for it in points if math.dist(it, planet.home) < 7} == {0}
    for item in ada.replica.zone.items.values():
        assert planet.height(item.pose.position) == approx(0, abs=1e-6) and not planet.depth(item.pose.position)


async def test_a_layout_takes_the_ground_to_a_friends_planet_and_a_rollback_takes_it_away(world, tmp_path):
    ada, bob = await world.join("ada"), await world.join("bob")
    for session in (ada, bob):
        await session.command(f"/visit {session.name}")
    await ada.sculpt((0, -1, 0), "raise", 6, 30)
    await ada.save_layout(tmp_path / "hill.json")
    before = bob.replica.zone
    assert (await bob.load_layout(tmp_path / "hill.json")).reshaped
    assert bob.ground_height((0, -1, 0)) == approx(before.shape.radius / 3, abs=0.01)
    await bob.sculpt((1, -1, 0), "lower")
    await world.order("/rollback bob 5")
    await bob.call("ping")
    assert (bob.replica.zone.shape, bob.replica.zone.items, bob.coins) == (before.shape, before.items, 10_000)


async def test_at_200_ms_hills_cliffs_and_water_need_no_correction(tmp_path):
    zone = zone_of(rolling(steepness=0.8, count=80, water=-1.5), "moon", builders=())
    async with match_in(tmp_path, [zone]) as match:
        for yaw in range(-180, 180, 45):
            match.hold(MoveCommand(1.0, 0.0, float(yaw), run=yaw % 2 == 0, jump=yaw % 135 == 0), 1.5)
        altitudes = list(map(zone.shape.altitude, match.truth))
        assert match.me.corrections == 0 and max(altitudes) - min(altitudes) > 3
