"""Everyone's own planet and home, and the gates between zones."""

import math

import pytest
from pytest import approx

from tests.worlds import across_nodes, fire_at, refused, running, teleport, until
from warpgarden_server.starting_zones import generation
from warpgarden_shared.geometry import Vec, xyz
from warpgarden_shared.zones.player_zones import theme_of


def here(session, kind=None):
    return [item for item in session.items.values() if item.zone == session.zone and kind in (None, item.kind)]


async def go_through(world, session, portal):
    feet = Vec(*portal.position) + Vec(*portal.normal) * 1.2 - Vec(*portal.up) * 1.9
    await teleport(world, session, portal.zone, *xyz(feet))
    session.look_at(portal.position)
    await session.walk(0.7)


def gate_in(session):
    (portal,) = (
        it for it in session.portals.values() if it.zone == session.zone and it.leads_to != f"home:{session.name}"
    )
    return portal


def test_each_name_gets_its_own_planet_and_always_the_same():
    names = ["ada", "bob", "cy", "di", "eve", "민수"]
    assert generation.planet_and_home("ada") == generation.planet_and_home("ada")
    assert len({generation.planet_and_home(name)[0].edit.added[9].position for name in names}) == len(names)
    assert len({theme_of(f"planet:{name}").ground for name in names}) == len(names)


async def test_the_cottage_door_shows_the_home_and_leads_there_and_back(world):
    ada = await world.join("Ada")
    assert await ada.command("/visit ada") == "You are in planet:Ada."
    assert {item.zone for item in ada.items.values()} == {"planet:Ada", "home:Ada"}
    await ada.walk(2)
    assert (ada.zone, ada.warps, ada.corrections) == ("home:Ada", 1, 0)
    await ada.walk(1.2, forward=-1)
    assert ada.zone == "planet:Ada"
    with refused("forbidden", "moved, but not removed"):
        await ada.remove(here(ada, "cottage")[0].id)
    with refused("forbidden", "always leads"):
        await ada.unlink(here(ada, "cottage")[0].id)
    assert await ada.command("/home") == "You are in home:Ada."


async def test_only_the_owner_and_those_they_trust_build_there_even_after_a_restart(folder):
    async with running(folder) as world:
        ada, bob = await world.join("ada"), await world.join("bob")
        await bob.command("/visit home:ada")
        with refused("forbidden", "Only ada"):
            await bob.place("chair", (2, 0, 2))
        with refused("not_found"):
            await ada.command("/trust nobody")
        await ada.command("/trust BOB")
        await bob.remove(here(bob, "sofa")[0].id)
    async with running(folder) as world:
        bob = await world.join("bob")
        await bob.command("/visit home:ada")  # she is away
        await bob.place("chair", (2, 0, 2))
        await (await world.join("ada")).command("/untrust bob")
        with refused("forbidden"):
            await bob.remove(here(bob, "chair")[-1].id)
        await until(lambda: not bob.builder.may_build(bob.replica.zone))


@across_nodes
async def test_closing_sends_visitors_out_shuts_the_ways_in_and_refuses_their_views(folder):
    async with running(folder) as world:
        ada, bob, cy = await world.join("ada"), await world.join("bob"), await world.join("cy")
        outside = await ada.place("gate", (0, 0, -6), 180)
        await fire_at(bob, 0, (20, 2, 0))
        await ada.command("/visit ada")
        await ada.link(outside.id, (await ada.place("gate", (5, 30, 3))).id)
        await bob.command("/visit home:ada")
        await fire_at(bob, 1, (0, 6, 0))
        spy = await world.join("bob", avatar=False)
        await spy.command("/visit ada")
        await until(lambda: "ada" in cy.players)

        await ada.command("/close")
        for visitor in (bob, spy, cy):
            await until(lambda visitor=visitor: list(visitor.replica.atlas) == ["lab"] and "ada" not in visitor.players)
        await until(lambda: [it.slot for it in bob.portals.values() if it.owner == "bob"] == [0])
        assert len(ada.replica.zone.open_portals) == 1  # her own front door
        await go_through(world, cy, cy.portals[-outside.id])
        assert cy.zone == "lab"
    async with running(folder) as world:
        ada, bob = await world.join("ada"), await world.join("bob")
        assert list(bob.replica.atlas) == ["lab"]
        for zone in ("ada", "home:ada"):
            with refused("forbidden", "closed"):
                await bob.command(f"/visit {zone}")
        await ada.command("/open")
        await until(lambda: "planet:ada" in bob.replica.atlas)


async def test_gates_stay_linked_across_restarts_and_follow_their_items(folder):
    async with running(folder) as world:
        ada, bob = await world.join("ada"), await world.join("bob")
        near, bobs = await ada.place("gate", (0, 0, -6), 180), await bob.place("gate", (8, 0, 0))
        await ada.command("/visit moon")
        far = await ada.place("gate", (0, -20, 0))
        for code, other in [("forbidden", bobs.id), ("invalid", far.id), ("not_found", 999)]:
            with refused(code):
                await ada.link(far.id, other)
        await ada.link(far.id, near.id)
        assert {it.zone for it in ada.portals.values()} == {"lab", "moon"}
    async with running(folder) as world:
        ada = await world.join("ada")
        await ada.command("/visit lab")
        await ada.walk(1.6)
        assert (ada.zone, ada.corrections) == ("moon", 0) and ada.position[1] < -19
        await ada.move(far.id, (20, 0, 0))
        assert ada.portals[-far.id].position[0] == approx(22) and ada.portals[-near.id].exit.position[0] == approx(22)
        await ada.remove(far.id)
        assert not ada.portals
        await ada.undo()
        await until(lambda: len(ada.portals) == 2)
        await ada.unlink(near.id)
        assert not ada.portals


@pytest.mark.parametrize("trusted", [False, True])
async def test_two_planets_are_linked_at_a_word_from_each_or_from_one_who_is_trusted(world, trusted):
    ada, bob = await world.join("ada"), await world.join("bob")
    await ada.command("/visit ada")
    if trusted:
        await bob.command("/trust ada")
    else:
        assert "You have asked" in await ada.command("/link bob")
        await until(lambda: bob.chat and "/link ada" in bob.chat[-1].text)
        assert not here(ada, "gate")
    await (ada if trusted else bob).command(f"/link {'bob' if trusted else 'ada'}")
    await until(lambda: "planet:bob" in ada.replica.atlas)
    await go_through(world, ada, gate_in(ada))
    assert ada.zone == "planet:bob"
    await bob.command("/trust ada")
    assert "already" in await ada.command("/link bob")


async def test_zones_that_nobody_can_see_are_unloaded_and_seeing_into_one_loads_none_beyond_it(world):
    ada = await world.join("ada")
    gate = await ada.place("gate", (0, 0, -6))
    await ada.command("/visit ada")
    await ada.link(gate.id, (await ada.place("gate", (5, 30, 3))).id)
    for zone, loaded in [("lab", {"lab", "planet:ada"}), ("vault", {"vault"})]:
        await ada.command(f"/visit {zone}")
        for _ in range(100):
            world.tick()
        assert set(world.server.zones) == loaded


async def test_a_layout_keeps_the_door_and_restores_links_only_where_the_loader_may_build(world, tmp_path):
    ada, bob = await world.join("ada"), await world.join("bob")
    outside = await ada.place("gate", (0, 0, -6))
    await ada.command("/visit ada")
    gates = [await ada.place("gate", point) for point in [(5, 30, 3), (-6, 30, 3), (0, 30, 9)]]
    await ada.link(outside.id, gates[0].id)
    await ada.link(gates[1].id, gates[2].id)
    await ada.save_layout(saved := tmp_path / "mine.json")
    count = len(here(ada))

    (tmp_path / "empty.json").write_text('{"savePlace": []}')
    await ada.load_layout(tmp_path / "empty.json")
    assert [item.kind for item in here(ada)] == ["cottage"] and len(ada.replica.zone.open_portals) == 1

    await bob.command("/visit bob")
    for player, leads in [
        (bob, ["home:bob", "planet:bob", "planet:bob"]),
        (ada, ["home:ada", "lab", "planet:ada", "planet:ada"]),
    ]:
        await player.load_layout(saved)
        assert sorted(it.portal.leads_to for it in player.replica.zone.open_portals) == leads
        assert len(here(player)) == count


async def test_the_default_commons_has_a_gate_to_each_public_zone(tmp_path):
    async with running(tmp_path / "new") as world:
        ada = await world.join("ada")
        gates = [it for it in ada.portals.values() if it.zone == "commons"]
        assert sorted(it.leads_to for it in gates) == sorted({*world.server.config.zones, "course:hall"} - {"commons"})
        for gate in gates:
            await go_through(world, ada, gate)
            assert ada.zone == gate.leads_to and math.hypot(*ada.velocity) > 4
