"""A keeper takes plain values and publishes numbered changes, so it could be in another process."""

import asyncio
import threading
from typing import get_args

import pytest
from pytest import approx

from tests.models import add_box
from tests.raw import errors
from tests.worlds import WORLD_TOML, fire_at, heard, refused, running, teleport, until
from warpgarden_server.keeper_channel.changes import ZoneChange
from warpgarden_server.keeper_channel.channel import KeeperChannel, Published
from warpgarden_server.keeper_channel.keeper_requests import Order, PayOut, Question
from warpgarden_server.zones.registry import Zones
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import records

DARK = '\n[zones.cellar]\nkind = "room"\nsight = "cone"\nseek = { count = 0.1, seconds = 0.2 }\n'


class PackedChannel(KeeperChannel):
    """It passes everything through MessagePack, as the links between nodes do."""

    def __init__(self):
        super().__init__()
        self.carried = set()  # the types of the messages so far

    async def ask(self, zone, question, answer):
        try:
            result = await super().ask(zone, self._carry(question), answer)
        except Refused as refusal:
            raise Refused(*records.unpack(records.pack((refusal.code, refusal.cause, refusal.remedy)))) from None
        return records.decode(answer, records.unpack(records.pack(result)))

    def tell(self, zone, order):
        super().tell(zone, self._carry(order))

    def publish(self, published):
        super().publish(Published(published.zone, published.number, self._carry(published.change)))

    def _carry(self, message):
        self.carried.add(type(message))
        return records.decode(type(message), records.unpack(records.pack(message)))


@pytest.fixture
async def packed(folder, monkeypatch):
    monkeypatch.setattr("warpgarden_server.wiring.parts.KeeperChannel", PackedChannel)
    (folder / "world.toml").write_text(WORLD_TOML + DARK)
    async with running(folder) as world:
        yield world


async def build(world, ada, bob, file):
    await ada.remove(await ada.fill("fence", (-9, 0, 9), (-5, 0, 9)))
    coins, chair = ada.coins, await ada.place("chair", (5, 0, 5))
    assert (await ada.move(chair.id, (7, 0, 5))).position == (7, 0, 5)
    (copy,) = await ada.copy(chair.id, (9, 0, 5))
    await ada.paint(copy, "#102030")
    await ada.save_layout(file)
    await ada.remove(chair.id)
    assert (await ada.load_layout(file)).added == 1
    assert len(await ada.stamp_layout(file, (-9, 0, 9))) == 2
    await ada.undo()
    await bob.call("ping")
    assert {(it.position[0], it.tint) for it in bob.items.values()} == {(7, None), (9, "#102030")}
    assert ada.coins == coins - 2 * chair.paid
    with refused("blocked", "chair is in the way"):
        await bob.place("table", (7.3, 0, 5))
    await world.order("/rollback ada 5")
    await ada.call("ping")
    assert (ada.items, ada.coins) == ({}, coins)
    await ada.command("/visit ada")
    await ada.sculpt((0, -1, 0), "raise")
    await ada.set_planet(water="off")
    assert ada.replica.zone.shape.water is None
    await ada.command("/home")
    await ada.decorate(floor="carpet")
    assert ada.replica.zone.shape.floor == "carpet"
    await ada.command("/visit lab")


async def carry_a_cube_to_another_zone(world, ada):
    await ada.command("/visit vault")
    await fire_at(ada, 0, (0, 2, -8))
    await teleport(world, ada, "lab", 0, 0, -16)
    await fire_at(ada, 1, (0, 2, -20))
    cube = int((await world.order("/prop lab cube 0 0.3 -17.5")).split()[2])
    await ada.grab(cube)
    await ada.walk(1.5)
    await ada.throw()
    await until(lambda: ada.props[cube].zone == "vault")
    assert (ada.zone, ada.warps, ada.corrections) == ("vault", 1, 0)
    await world.order("/resetprops lab")
    await until(lambda: not ada.props)


async def visit_a_planet(ada, bob):
    await ada.command("/trust bob")
    await bob.command("/link ada")
    await bob.command("/visit ada")
    assert bob.replica.zone.builders == ("ada", "bob") and "planet:bob" in {it.leads_to for it in bob.portals.values()}
    await ada.command("/time planet:ada dusk")
    await ada.command("/weather planet:ada snow")
    await bob.call("ping")
    assert bob.sky.hour == approx(0.8, abs=0.02)
    await bob.use((await bob.place("carrots", (1.8, bob.position[1] + 1, 0))).id)
    await bob.command("/home")
    await bob.command("/visit home:ada")
    shot = await fire_at(bob, 0, (0, 6, 0.1))
    assert "1 portal" in await ada.command("/portals clear")
    await until(lambda: shot.id not in bob.portals)


async def keep_a_room(world, ada):
    await ada.command("/room den")
    cube = int((await world.order("/prop room:ada/den cube 2 0.3 2")).split()[2])
    await ada.command("/room den 8 5 8")
    await ada.command("/renameroom den nook")
    await until(lambda: ada.props[cube].zone == "room:ada/nook")
    await ada.command("/home")
    await ada.command("/roomgate nook")
    assert "25 coins" in await ada.command("/deleteroom nook confirm")


async def play_a_course(world, ada):
    await ada.command("/room run")
    kinds = {
        "start": (0, 0, 0),
        "field": (0, 0, -1.5),
        "finish": (0, 0, -3),
        "dispenser": (2, 0, 1),
        "lever": (-2, 0, 0),
    }
    dispenser, lever = [(await ada.place(kind, point)).id for kind, point in kinds.items()][-2:]
    await ada.configure(dispenser, needs="all")
    await ada.wire(lever, dispenser)
    await ada.use(lever)
    for _ in range(2):
        await ada.command("/play room:ada/run")
        await until(lambda: ada.replica.zone.cubes)
        ada.look_at((0, 1.6, 9))  # so that she is in the field before her cube is
        await ada.grab(next(iter(ada.props)))
        await ada.walk(0.6, forward=-1)
        await until(lambda: ada.course.finished)
        await ada.command("/publish")
    await ada.command("/giveup")
    await ada.remove(dispenser)
    world.server.channel.tell("lab", PayOut(0, {}))  # only a built-in course pays


@pytest.mark.lone_server
async def test_every_request_and_change_can_pass_through_msgpack(packed, tmp_path, caplog):
    ada, bob = await packed.join("ada"), await packed.join("bob")
    await build(packed, ada, bob, tmp_path / "two.json")
    await carry_a_cube_to_another_zone(packed, ada)
    await visit_a_planet(ada, bob)
    await keep_a_room(packed, ada)
    await add_box(await packed.console(), "block")
    await play_a_course(packed, ada)
    for player in (ada, bob):
        await player.command("/visit cellar")
    await ada.command("/seek")
    await until(lambda: any(" win" in line for line in heard(bob)))
    for player in (ada, bob):
        await player.command("/visit ada")
    for line in ("/time hold", "/ball", "/ball", "/fireworks", "/seek", "/seek stop"):
        await ada.command(line)
    assert packed.server.channel.carried == {*get_args(Question), *get_args(Order), *get_args(ZoneChange)}
    assert not errors(caplog)


async def test_a_change_made_while_a_zone_loads_is_in_it(world, monkeypatch):
    ada, bob = await world.join("ada"), await world.join("bob")
    building, go_on, build = threading.Event(), threading.Event(), Zones._build

    def slowly(*arguments):
        building.set()
        go_on.wait(30)
        return build(*arguments)

    monkeypatch.setattr(Zones, "_build", slowly)
    visiting = asyncio.create_task(bob.command("/visit ada"))
    await until(building.is_set)
    await ada.command("/trust bob")
    go_on.set()
    await visiting
    assert bob.replica.zone.builders == ("ada", "bob")


@pytest.mark.lone_server
async def test_a_keeper_is_dropped_with_its_zone_unless_it_holds_something(world):
    ada = await world.join("ada")
    await ada.command("/visit vault")
    await fire_at(ada, 0, (0, 2, -8))
    for zone in ("moon", "lab"):
        await ada.command(f"/visit {zone}")
    world.tick(3)
    assert (set(world.server.zones), set(world.server.keepers._keepers)) == ({"lab"}, {"lab", "vault"})
