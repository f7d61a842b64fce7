"""Portals through real sessions."""

import asyncio
import json
import math

import pytest
from pytest import approx

from tests.worlds import across_nodes, fire_at, refused, running, teleport, until
from warpgarden_client import connect


async def test_everyone_sees_and_can_use_everyones_pair(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    north, east = await fire_at(ada, 0, (1, 2, -20)), await fire_at(ada, 1, (20, 2, 0))
    assert (north.owner, north.slot, north.zone, north.normal, north.up) == ("ada", 0, "lab", (0, 0, 1), (0, 1, 0))
    assert ada.portals.keys() == {north.id, east.id}
    await until(lambda: bob.portals == ada.portals)
    assert (north.colour, east.colour) == ada.welcome.colours and not {*ada.welcome.colours} & {*bob.welcome.colours}

    await teleport(world, bob, "lab", 1, 0, -18)
    await bob.walk(1)
    assert (bob.warps, bob.corrections) == (1, 0)
    assert bob.look == approx((-1, 0, 0), abs=1e-9) and bob.velocity == approx((-5, 0, 0), abs=1e-9)
    await until(lambda: bob.velocity == (0, 0, 0) and math.dist(ada.players["bob"].position, bob.position) < 0.01)
    assert (await world.join("cy")).portals == ada.portals


async def test_a_refused_shot_leaves_the_old_portal_and_a_new_one_replaces_it(world):
    ada = await world.join("ada")
    await ada.place("crate", (0, 0, 5))
    first = await fire_at(ada, 0, (0, 2, -20))
    with refused("blocked", "crate takes no portals"):
        await fire_at(ada, 0, (0, 0.5, 5))
    with refused("invalid", "slot"):
        await ada.fire_portal(2)
    assert list(ada.portals.values()) == [first]
    second = await fire_at(ada, 0, (0.5, 2, -20))
    assert list(ada.portals.values()) == [second] and second.position == (0.5, 2, -20)
    await ada.command("/clearportals")
    assert not ada.portals


@across_nodes
async def test_the_two_ends_may_be_in_different_zones(world):
    ada, bob, cy = await world.join("ada"), await world.join("bob"), await world.join("cy")
    await bob.command("/visit moon")
    wall, chair = await bob.place("wall", (0, 21, -5)), await cy.place("chair", (5, 0, 5))
    await fire_at(ada, 0, (0, 2, -20))
    await ada.command("/visit moon")
    assert [portal.zone for portal in ada.portals.values()] == ["lab"] and chair.id not in ada.items
    await fire_at(ada, 1, (0, 21, -5))
    assert ada.items[chair.id].zone == "lab"
    await until(lambda: "bob" in cy.players and wall.id in cy.items and "cy" in ada.players)
    assert cy.players["bob"].zone == "moon"

    await teleport(world, cy, "lab", 0, 0, -18)
    await cy.walk(0.8)
    assert (cy.zone, cy.warps) == ("moon", 1)
    assert (await cy.place("lamp", (4, 21, 4))).zone == "moon"  # the server is there too, by the time it is asked
    await until(lambda: bob.players["cy"].zone == "moon")
    assert cy.corrections == 0

    await ada.clear_portals()
    await until(lambda: chair.id not in cy.items and not cy.portals and list(cy.replica.atlas) == ["moon"])


async def test_a_shot_at_ones_own_feet_starts_a_loop_with_no_correction(world):
    ada = await world.join("ada")
    await fire_at(ada, 0, (0, 10, 0))
    await fire_at(ada, 1, (0, 0, 0))
    await until(lambda: ada.warps >= 4)
    assert ada.corrections == 0 and ada.position[::2] == (0, 0)
    await ada.clear_portals()
    await until(lambda: ada.grounded)
    assert ada.position == (0, 0, 0)


@pytest.mark.parametrize("change", ["remove", "move", "clear", "refire", "block"])
async def test_whoever_is_in_a_portal_ends_up_in_free_space_when_it_goes(world, tmp_path, change):
    ada, bob = await world.join("ada"), await world.join("bob")
    wall = await ada.place("wall", (0, 0, -5))
    entry = await fire_at(ada, 0, (0, 2, -4.8))
    await fire_at(ada, 1, (20, 2, 0))
    await teleport(world, bob, "lab", 0, 0, -4.3)
    await bob.walk(1, forward=0.09)
    await until(lambda: bob.velocity == (0, 0, 0))
    assert -4.8 < bob.position[2] < -4.6
    (tmp_path / "lamp.json").write_text(
        json.dumps({"savePlace": [{"name": "lamp", "pos": {"x": 0.8, "y": 0, "z": 4}}]})
    )
    await {
        "remove": lambda: ada.remove(wall.id),
        "move": lambda: ada.move(wall.id, (10, 0, 10)),
        "clear": ada.clear_portals,
        "refire": lambda: fire_at(ada, 0, (-20, 2, 0)),
        "block": lambda: ada.load_layout(tmp_path / "lamp.json", merge=True),
    }[change]()
    assert entry.id not in ada.portals
    await bob.call("ping")
    assert bob.position[2] < -4.6 if change in ("remove", "move") else bob.position == approx((0, 0, -4.4))
    assert bob.corrections == 0


@across_nodes
async def test_a_pair_closes_a_minute_after_its_owner_leaves_unless_they_come_back(world):
    bob = await world.join("bob")

    async def wait(seconds):
        await until(lambda: not any(server.roster.find("ada") for server in world.servers))
        world.tick(seconds)
        await world.run()
        await bob.call("ping")

    async with connect(world.address, name="ada") as ada:
        await ada.command("/visit vault")
        far = await fire_at(ada, 0, (0, 2, -8))
        await ada.command("/visit lab")
        await fire_at(ada, 1, (20, 2, 0))
    await wait(50)
    async with connect(world.address, name="ada") as ada:
        assert len(ada.portals) == 2 and far.colour == ada.welcome.colours[0]
    await wait(50)
    assert len(bob.portals) == 2
    await wait(11)
    assert not bob.portals


async def test_a_client_holds_only_the_nearest_eight_zones_and_the_rest_are_solid(folder):
    rooms = "".join(f'[zones.r{number}]\nkind = "room"\n' for number in range(10))
    (folder / "world.toml").write_text(f"[zones.lab]\nsize = [40, 10, 40]\n{rooms}")
    async with running(folder) as world:

        async def link(number):
            owner = await world.join(f"p{number}")
            await teleport(world, owner, "lab", 3 * number - 15, 0, 0)
            await fire_at(owner, 0, (3 * number - 15, 2, -20))
            await owner.command(f"/visit r{number}")
            await fire_at(owner, 1, (0, 2, -8))

        await asyncio.gather(*map(link, range(10)))
        ada = await world.join("ada")
        for x, held in [(19, range(2, 10)), (-19, range(8))]:
            await teleport(world, ada, "lab", x, 0, -19)
            assert set(ada.replica.atlas) == {"lab", *(f"r{number}" for number in held)}
            assert len(ada.replica.zone.open_portals) == 8 and len(ada.replica.zone.openings) == 10


async def test_someone_with_no_avatar_sees_through_portals_but_cannot_fire(world):
    ada, console = await world.join("ada"), await world.console()
    await fire_at(ada, 0, (0, 2, -20))
    await ada.command("/visit vault")
    await fire_at(ada, 1, (0, 2, -8))
    await until(lambda: "ada" in console.players and len(console.portals) == 2)
    with refused("forbidden", "no avatar"):
        await console.call("fire", 0, 0, 0.0, 0.0)


async def test_nobody_arrives_on_a_portal_in_the_floor(world):
    ada = await world.join("ada")
    await teleport(world, ada, "lab", 0, 0, 4)
    for slot, x in enumerate((0, 2.6)):
        await fire_at(ada, slot, (x, 0, 0))
    others = [await world.join(name) for name in ("bob", "cy", "di")]
    await asyncio.gather(*(it.walk(0.6, forward=0) for it in others))
    assert [(it.warps, it.grounded, round(it.position[1], 2)) for it in others] == [(0, True, 0)] * 3
