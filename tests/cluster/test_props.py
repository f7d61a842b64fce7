"""Props, portals and plates whose zones have different keepers, and what becomes of them when a node goes."""

import asyncio
import math

import pytest
from pytest import approx

from tests.worlds import WORLD_TOML, fire_at, in_database, until

pytestmark = pytest.mark.parametrize("database", ["cluster"], indirect=True)

HOME = "home:ada"


async def spawn(world, words):
    return int((await world.order(f"/prop {words}")).split()[2])


def kept(world):
    """Each prop that any keeper has, with its zone."""
    keepers = (keeper for server in world.servers for keeper in server.keepers._keepers.values())
    return sorted((id, keeper.name) for keeper in keepers for id in keeper.props.props)


async def stored(folder):
    def read():
        with in_database(folder) as db:
            return db.execute("SELECT id, zone FROM props WHERE zone IS NOT NULL ORDER BY id").fetchall()

    return await asyncio.to_thread(read)


async def link_home_to_lab(world):
    """Ada's node, the first, keeps her home. The other keeps the lab, and has no player who makes it load her home."""
    ada = await world.join("ada")
    await ada.command("/home")
    await fire_at(ada, 0, (0, 2, -20))
    await ada.command("/visit lab")
    await fire_at(ada, 1, (0, 2, -20))
    await until(lambda: world.servers[1].zones["lab"].open_portals or world.tick())
    assert world.server.channel.keeps(HOME) and world.servers[1].channel.keeps("lab")
    return ada


async def test_a_prop_is_thrown_to_another_keeper_and_carried_back(world, folder):
    await spawn(world, "lab ball 9 0.3 9")
    ada = await link_home_to_lab(world)
    await world.order("/tp ada lab 0 0 -16")
    cube = await spawn(world, "lab cube 0 0.3 -17.5")
    await ada.grab(cube)
    await ada.walk(1.1)
    await until(lambda: (cube, HOME) in kept(world))
    assert (ada.zone, ada.carrying, ada.corrections) == (HOME, cube, 0)
    ada.look_at(next(it.position for it in ada.portals.values() if it.zone == HOME))
    await ada.throw()
    await until(lambda: cube in ada.props and ada.props[cube].zone == "lab" and ada.props[cube].position[2] > -16)
    assert await stored(folder) == kept(world)


@pytest.mark.parametrize("is_stored", [False, True])
async def test_a_prop_whose_node_dies_while_handing_it_over_is_in_one_zone(world, folder, monkeypatch, is_stored):
    ball = await spawn(world, "lab ball 9 0.3 9")
    ada = await link_home_to_lab(world)
    dying = world.servers[1]
    dying.membership.links.bus.publish = lambda node, data: None
    if not is_stored:
        await asyncio.to_thread(dying.membership.database.leave)
    props = dying.keepers["lab"].props
    props.move(props.props[ball]._replace(state=props.props[ball].state), HOME)
    if is_stored:
        await dying.custody.flush()
    await world.kill_node(1)
    zone = HOME if is_stored else "lab"
    await until(lambda: world.server.channel.keeps("lab") and kept(world) == [(ball, zone)])
    await until(lambda: ball in ada.props and ada.props[ball].zone == zone and len(ada.replica.zone.open_portals) == 1)


@pytest.fixture
def stocked(folder):
    cube = '[zones.lab]\nprops = [{ kind = "cube", position = [9, 0, 9] }]\n'
    (folder / "world.toml").write_text(WORLD_TOML.replace("[zones.lab]\n", cube))


@pytest.mark.parametrize("ending", ["stop_node", "kill_node"])
async def test_a_new_keeper_has_the_same_props_grips_and_touches(stocked, world, folder, ending):
    ada, bob = await world.join("ada"), await world.join("bob")
    await ada.place("dispenser", (-9, 0, 9))
    plates = [await it.place("plate", (x, 0, -9)) for it, x in ((ada, -5), (bob, 5))]
    held = await spawn(world, "lab cube -5 0.3 -11")
    await ada.command("/visit lab")
    for name, x in (("ada", -5), ("bob", 5)):
        await world.order(f"/tp {name} lab {x} 0.2 -9")
    await ada.grab(held)
    await until(lambda: len(ada.props) == 3 and all(ada.items[it.id].on for it in plates))
    await world.servers[1].custody.flush()
    before = kept(world)
    await bob.close()
    await getattr(world, ending)(1)
    await until(lambda: world.server.channel.keeps("lab") and not world.server.zones.live("lab").is_stale)
    await world.run(3)
    await until(lambda: [ada.items[it.id].on for it in plates] == [True, False])
    assert kept(world) == before == await stored(folder)
    assert ada.carrying == held and ada.props[held].position[1] > 1
