"""Props, portals and plates whose zones have different keepers, and what becomes of them when a node goes."""

import asyncio

import pytest

from tests.lines import slow_line
from tests.worlds import WORLD_TOML, fire_at, in_database, running, until
from warpgarden_client import connect
from warpgarden_shared.geometry import Vec

pytestmark = pytest.mark.parametrize("database", ["cluster"], indirect=True)

DEN = "room:ada/den"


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


async def link_den_to_lab(world):
    """Ada's node, the first, keeps her den. The other keeps the lab, and has no player who makes it load her den."""
    ada = await world.join("ada")
    await ada.command("/room den 16 6 16")
    await fire_at(ada, 0, (0, 2, -8))
    await ada.command("/visit lab")
    await fire_at(ada, 1, (0, 2, -20))
    await until(lambda: world.servers[1].zones["lab"].open_portals)
    assert world.server.channel.keeps(DEN) and world.servers[1].channel.keeps("lab")
    return ada


async def test_a_prop_is_carried_to_another_keeper_and_thrown_back(world, folder):
    await spawn(world, "lab ball 9 0.3 9")
    ada = await link_den_to_lab(world)
    await world.order("/tp ada lab 0 0 -16")
    cube = await spawn(world, "lab cube 0 0.3 -17.5")
    await ada.grab(cube)
    await ada.walk(1.1)
    await until(lambda: (cube, DEN) in kept(world))
    assert (ada.zone, ada.carrying, ada.corrections) == (DEN, cube, 0)
    ada.look_at(next(it.position for it in ada.portals.values() if it.zone == DEN))
    await ada.throw()
    await until(lambda: cube in ada.props and ada.props[cube].zone == "lab" and ada.props[cube].position[2] > -16)
    assert await stored(folder) == kept(world)


@pytest.mark.parametrize("is_stored", [False, True])
async def test_a_prop_whose_node_dies_while_handing_it_over_is_in_one_zone(world, folder, is_stored):
    ball = await spawn(world, "lab ball 9 0.3 9")
    ada = await link_den_to_lab(world)
    dying = world.servers[1]
    dying.membership.links.bus.publish = lambda node, data: None
    if not is_stored:
        await asyncio.to_thread(dying.membership.database.leave)
    props = dying.keepers["lab"].props
    props.move(props.props[ball], DEN)
    if is_stored:
        await dying.custody.flush()
    await world.kill_node(1)
    zone = DEN if is_stored else "lab"
    await until(lambda: world.server.channel.keeps("lab") and kept(world) == [(ball, zone)])
    await until(lambda: ball in ada.props and ada.props[ball].zone == zone and len(ada.replica.zone.open_portals) == 1)


@pytest.fixture
def stocked(folder):
    cube = '[zones.lab]\nprops = [{ kind = "cube", position = [9, 0, 9] }]\n'
    (folder / "world.toml").write_text(WORLD_TOML.replace("[zones.lab]\n", cube))


async def test_a_new_keeper_has_the_same_props_grips_and_touches(stocked, world, folder):
    ada, bob = await world.join("ada"), await world.join("bob", reconnect=False)
    await ada.place("dispenser", (-9, 0, 9))
    plates = [await it.place("plate", (x, 0, -9)) for it, x in ((ada, -5), (bob, 5))]
    held = await spawn(world, "lab cube -5 0.3 -11")
    for server, name, x in zip(world.servers, ("ada", "bob"), (-5, 5), strict=True):
        server.avatars.put_near(server.players.find(name).avatar, Vec(x, 0.2, -9))
    await ada.call("ping")
    await ada.grab(held)
    await until(lambda: len(ada.props) == 3 and all(ada.items[it.id].on for it in plates))
    await world.servers[1].custody.flush()
    before = kept(world)
    await world.kill_node(1)
    await until(lambda: world.server.channel.keeps("lab") and not world.server.zones.live("lab").is_stale)
    await world.run(3)
    await until(lambda: [ada.items[it.id].on for it in plates] == [True, False])
    assert kept(world) == before == await stored(folder)
    assert ada.carrying == held and ada.props[held].position[1] > 1


async def test_props_outlast_a_restart_of_all_nodes_and_follow_world_toml(stocked, folder):
    async with running(folder) as world:
        ball = await spawn(world, "lab ball 5 0.3 5")
        props = world.servers[1].keepers["lab"].props
        props.propel(ball, Vec(0, 0, -8))
        world.tick(1)
    (folder / "world.toml").write_text((folder / "world.toml").read_text().replace("[9, 0, 9]", "[-9, 0, 9]"))
    async with running(folder) as world:
        props = dict((await world.join("ada")).props)
        assert props.pop(ball).position[2] < 2
        assert [it.position for it in props.values()] == [pytest.approx((-9, 0.3, 9), abs=0.05)]


async def test_props_whose_zone_has_no_keeper_are_kept_and_can_be_reset(world, folder):
    ada, node = await world.join("ada"), world.server
    await ada.command("/room den")
    cube, stray = await spawn(world, f"{DEN} cube 1 2 1"), await spawn(world, f"{DEN} ball -1 2 1")
    props = node.keepers[DEN].props
    props.move(props.props[stray], "home:ada")
    await world.run(2)
    await ada.command("/visit lab")
    await until(lambda: world.tick(0.5) or not kept(world))
    await ada.command("/room den")
    assert {id: it.position for id, it in ada.props.items()} == {cube: pytest.approx((1, 0.3, 1), abs=0.05)}
    await world.order(f"/resetprops {DEN}")
    assert await stored(folder) == [] and not ada.props


async def test_a_ball_goes_with_its_owners_node_and_what_they_held_falls(world, folder):
    ada, bob = await world.join("ada", reconnect=False), await world.join("bob")
    await ada.command("/ball")
    cube = await spawn(world, "lab cube 1 0.3 -1")
    await ada.grab(cube)
    await until(lambda: len(bob.props) == 2 and bob.props[cube].position[1] > 1)
    await world.kill_node(0)
    await until(lambda: world.tick(0.2) or (list(bob.props) == [cube] and bob.props[cube].position[1] < 0.4))
    assert await stored(folder) == [(cube, "lab")]


async def test_a_pair_outlasts_its_owners_node_and_its_keeper_for_a_minute(world):
    cy, ada = await world.join("cy"), await world.join("ada")
    await world.join("di")
    bob = await world.join("bob", reconnect=False)
    for player, x in ((ada, -5), (bob, 5)):
        await fire_at(player, 0, (x, 2, -20))
        await fire_at(player, 1, (x, 2, 20))
    await fire_at(cy, 0, (20, 2, 0))
    portals = dict(cy.portals)
    assert len({it.colour for it in portals.values()}) == 5
    await world.kill_node(1)
    await until(lambda: world.server.players.find("ada") and not world.server.zones.live("lab").is_stale)
    await world.run(55)
    await cy.call("ping")
    assert cy.portals == portals
    await world.run(6)
    await fire_at(ada, 0, (-20, 2, 0))
    await until(lambda: sorted(it.owner for it in cy.portals.values()) == ["ada", "ada", "cy"])
    assert {it.colour for it in cy.portals.values()} < {it.colour for it in portals.values()}


async def test_a_door_that_another_nodes_keeper_opens_needs_no_correction_at_200_ms(world):
    async with slow_line(world.address) as address, connect(address, name="ada") as ada:
        bob = await world.join("bob")
        plate, door = await bob.place("plate", (0, 0, -3)), await bob.place("door", (0, 0, -3.9))
        await bob.wire(plate.id, door.id)
        await ada.call("ping")
        await ada.walk(1.8)
        await ada.call("ping")
        assert ada.position[2] < -5 and ada.corrections == 0
