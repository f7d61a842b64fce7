"""Making, resizing, renaming and deleting rooms, and the gates to them."""

import asyncio
import math
import subprocess
import sys
import threading

import pytest
from pytest import approx

from tests.processes import PATIENCE, environment
from tests.raw import errors
from tests.released.source import unpacked
from tests.server.gameplay.test_access import go_through, here
from tests.worlds import (
    across_nodes,
    fire_at,
    heard,
    in_database,
    layout_at,
    on_both_databases,
    refused,
    running,
    teleport,
    until,
)
from warpgarden_client import connect
from warpgarden_server.store.rooms import ZONE_COLUMNS, RoomStore
from warpgarden_shared.zones.player_zones import owner_of

DEN, NOOK = "room:ada/den", "room:ada/nook"


@pytest.fixture(autouse=True)
def no_faults(caplog):
    yield
    assert [it.message for it in caplog.get_records("call") if it.levelname == "ERROR"] == []


def size(session, zone=None):
    return session.replica.atlas[zone or session.zone].shape.size


def gate_to(session, zone):
    return next(it for it in session.portals.values() if it.zone == session.zone and it.leads_to == zone)


def query(folder, sql, *values):
    with in_database(folder) as db:
        return db.execute(sql, values).fetchall()


async def caught_up(*sessions):
    for session in sessions:
        await session.call("ping")


def test_only_planets_homes_and_rooms_have_an_owner():
    zones = ["planet:Ada", "home:Ada", "room:Ada/den", "course:Ada", "copy:7", "lab", "room", "planet"]
    assert list(map(owner_of, zones)) == ["Ada"] * 3 + [None] * 5


async def test_a_room_is_made_once_found_in_any_case_and_kept(folder):
    async with running(folder) as world:
        ada, bob = await world.join("Ada"), await world.join("bob")
        assert "no rooms" in await ada.command("/rooms")
        await ada.command("/room Straße 4 64 10.5")
        assert (ada.zone, size(ada), here(ada)) == ("room:Ada/Straße", (4, 64, 10.5), [])
        await ada.place("chair", (0, 0, 3))
        await ada.command("/room 書斎")
        assert size(ada) == (16, 6, 16)
        assert await ada.command("/room STRASSE") == "You are in room:Ada/Straße."
        assert await bob.command("/visit ROOM:ada/strasse") == "You are in room:Ada/Straße."
        with refused("name_taken", "Straße"):
            await ada.call("make_room", "strasse", (8, 8, 8))
        assert await bob.call("make_room", "strasse", (8, 8, 8)) == "room:bob/strasse"
        assert bob.zone == "room:Ada/Straße"
        assert await ada.call("rooms") == ((ada.zone, (4, 64, 10.5), 1, 2), ("room:Ada/書斎", (16, 6, 16), 0, 0))
    async with running(folder) as world:
        ada = await world.join("Ada")
        assert (ada.zone, size(ada), len(here(ada))) == ("room:Ada/Straße", (4, 64, 10.5), 1)
        assert "4 × 64 × 10.5 m, with 1 item" in await ada.command("/rooms")


async def test_bad_names_and_sizes_and_a_twenty_first_room_are_refused(world):
    ada = await world.join("ada")
    for line, words in {
        "/room a/b": "will not do",
        "/room a:b": "will not do",
        f"/room {'x' * 25}": "1 to 24",
        "/room den 3.9 6 6": "width is from 4 to 64",
        "/room den 6 65 6": "height is from 4 to 64",
        "/room den 6 6 inf": "depth is from 4 to 64",
        "/room den 6 nan 6": "no number",
        "/room den 6 6": "Usage",
        "/deleteroom den please": "Usage",
    }.items():
        with refused("invalid", words):
            await ada.command(line)
    for line in (f"/visit {DEN}", "/renameroom den nook", "/deleteroom den", "/roomgate den"):
        with refused("not_found", "ada has no room called den"):
            await ada.command(line)
    for number in range(20):
        await ada.call("make_room", f"r{number}", (4, 4, 4))
    with refused("limit", "at most 20 rooms"):
        await ada.command("/room den")
    with refused("name_taken"):
        await ada.command("/renameroom r1 R2")
    await ada.command("/renameroom r1 R1")
    await ada.command("/deleteroom r0")
    await ada.command("/room den")
    assert await (await world.join("ad")).call("rooms") == ()


async def test_only_the_owner_and_admins_manage_a_room(world, folder):
    ada, bob = await world.join("ada"), await world.join("bob")
    await ada.command("/room den")
    await ada.command("/trust bob")
    for line in (f"/room {DEN} 8 8 8", f"/renameroom {DEN} x", f"/deleteroom {DEN}", f"/roomgate {DEN}", "/rooms ada"):
        with refused("forbidden"):
            await bob.command(line)
    with refused("invalid", "The console has no"):
        await world.order("/room den")
    assert DEN in await world.order("/rooms ada")
    await world.order(f"/renameroom {DEN} nook")
    await world.order(f"/room {NOOK} 8 8 8")
    await caught_up(ada)
    assert (ada.zone, size(ada)) == (NOOK, (8, 8, 8))
    assert f"/renameroom {DEN} nook" in (folder / "admin.log").read_text()


async def test_trust_closing_and_portals_apply_to_rooms(world):
    ada, bob, cy = [await world.join(name) for name in ("ada", "bob", "cy")]
    await ada.command("/room den")
    await ada.command("/visit lab")
    await ada.command("/roomgate den")
    for visitor in (bob, cy):
        await visitor.command(f"/visit {DEN}")
    with refused("forbidden", "Only ada"):
        await bob.place("chair", (5, 0, 5))
    await ada.command("/trust bob")
    await bob.place("chair", (5, 0, 5))
    assert DEN in {it.zone for it in await bob.call("gates")} - {it.zone for it in await cy.call("gates")}
    await fire_at(cy, 0, (8, 2, 0))
    assert "1 portal" in await ada.command("/portals clear")
    await ada.command("/portals forbid")
    with refused("forbidden", "no visitors' portals"):
        await fire_at(cy, 0, (8, 2, 0))
    await ada.command("/close")
    await caught_up(bob, cy)
    assert (bob.zone, cy.zone, set(cy.replica.atlas)) == (DEN, "lab", {"lab"})
    with refused("forbidden", "closed their rooms"):
        await cy.command(f"/visit {DEN}")
    await ada.command("/open")
    await until(lambda: DEN in cy.replica.atlas)


@pytest.mark.parametrize(("zone", "sides"), [("lab", "16 6 16"), ("moon", "4 5 4"), ("ada", "64 64 64")])
async def test_one_command_puts_up_gates_that_lead_there_and_back(world, zone, sides):
    ada = await world.join("ada")
    await ada.command(f"/room den {sides}")
    with refused("invalid", "You are in that room"):
        await ada.command("/roomgate den")
    await ada.command(f"/visit {zone}")
    start, coins = ada.zone, ada.coins
    ada.look_at((9, ada.position[1], 0))
    await ada.walk(0.05, forward=0)
    await ada.command("/roomgate den")
    assert ada.coins == coins - 50
    with refused("blocked", "already"):
        await ada.command("/roomgate den")
    while ada.zone != DEN and ada.position[0] < 8:
        await ada.walk(0.1)
    assert (ada.zone, ada.corrections) == (DEN, 0)
    await go_through(world, ada, gate_to(ada, start))
    assert ada.zone == start


async def test_gates_that_cannot_both_be_had_cost_nothing(world):
    ada = await world.join("ada")
    coins = ada.coins
    await ada.call("make_room", "den", (8, 4, 8))
    with refused("blocked", "A gate is 4.4 m high"):
        await ada.command("/roomgate den")
    await ada.command("/room den 8 5 8")
    await ada.command("/visit vault")
    with refused("forbidden", "Only admins"):
        await ada.command("/roomgate den")
    await ada.command("/room low 8 4 8")
    with refused("blocked", "room:ada/low only 4 m"):
        await ada.command("/roomgate den")
    assert (ada.coins, [it.items for it in await ada.call("rooms")]) == (coins, [0, 0])


async def test_a_resize_that_would_cut_something_off_names_it(world):
    ada = await world.join("ada")
    await ada.command("/room den")
    table = await ada.place("table", (5, 0, 0))
    with refused("blocked", r"cut off the table at \(5.0, 0.0, 0.0\)"):
        await ada.command("/room den 10.2 6 16")  # its middle would still be inside
    await ada.remove(table.id)
    await ada.place("gate", (0, 0, -4))  # which opens away from the middle
    for sides in ("16 6 9", "16 4 16"):
        with refused("blocked", "cut off the gate"):
            await ada.command(f"/room den {sides}")
    assert size(ada) == (16, 6, 16)
    await ada.command("/room den 4 4.4 10.4")
    assert size(ada) == (4, 4.4, 10.4)


async def test_an_item_that_a_layout_left_in_a_wall_holds_up_only_that_wall(world, tmp_path):
    ada = await world.join("ada")
    await ada.command("/room den")
    await ada.load_layout(layout_at(tmp_path / "one.json", [(7.9, 0, 0)], "table"))
    await ada.command("/room den 16 5 8")
    with refused("blocked", "table"):
        await ada.command("/room den 15.9 5 8")


async def test_what_hangs_follows_its_wall_through_a_resize_and_is_stored_there(world):
    ada = await world.join("ada")
    await ada.command("/room den")
    sconce = await ada.place("sconce", (8, 2, 1))
    await ada.place("wardrobe", (4.6, 0, 1), 90)
    with refused("blocked", "push the sconce into the wardrobe"):
        await ada.command("/room den 10 6 16")
    for line in ("/room den 30 6 16", "/renameroom den nook"):  # which loads it anew
        await ada.command(line)
        await until(lambda: sconce.id in ada.items)
        assert ada.items[sconce.id].position == approx((sconce.position[0] + 7, *sconce.position[1:]))


async def test_a_resize_brings_everyone_and_everything_inside_and_is_seen_through_a_gate(world):
    ada, bob, cy = [await world.join(name) for name in ("ada", "bob", "cy")]
    outer = await ada.place("gate", (0, 0, -8), 180)
    await ada.command("/room den 64 20 64")
    await ada.link(outer.id, (await ada.place("gate", (0, 0, -3), 180)).id)
    await teleport(world, ada, DEN, 2, 0, 2)
    await teleport(world, bob, DEN, 30, 0, 30)
    cube = int((await world.order(f"/prop {DEN} cube -30 0.3 30")).split()[2])
    on_wall, on_floor = await fire_at(bob, 0, (32, 2, 28)), await fire_at(ada, 0, (-2, 0, 1.5))
    await ada.command("/room den 10 6 10")
    await caught_up(bob, cy)
    assert size(ada) == size(bob) == size(cy, DEN) == (10, 6, 10)
    assert max(map(abs, bob.position)) < 5 and ada.position == approx((2, 0, 2))
    assert on_floor.id in ada.portals and on_wall.id not in {*ada.portals, *bob.portals}
    await until(lambda: math.dist(cy.players["ada"].position, (2, 0, 2)) < 0.05)
    await until(lambda: math.dist(ada.players["bob"].position, bob.position) < 0.05)
    await until(lambda: math.dist(ada.props[cube].position, (-4.7, 0.3, 4.7)) < 0.2)
    on_wall = await fire_at(ada, 1, (5, 2, 2))
    await ada.command("/room den 30 6 10")
    assert on_wall.id not in ada.portals
    ada.look_at((15, 1.6, 2))
    await ada.walk(1.2, run=True)
    assert ada.position[0] > 6 and ada.corrections == 0


async def test_no_undo_or_rollback_puts_an_item_outside_a_room_that_has_shrunk(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    await ada.command("/room den")
    await ada.command("/trust bob")
    await bob.command(f"/visit {DEN}")
    far, near = await ada.place("chair", (7, 0, 7)), await ada.place("chair", (3, 0, 3))
    await bob.remove([far.id, near.id])
    await ada.command("/room den 8 6 8")
    with refused("blocked", "chair no longer fits"):
        await bob.undo()
    await ada.command("/room den 16 6 16")
    await bob.undo()
    await bob.redo()
    await ada.command("/room den 8 6 8")
    await world.order("/rollback bob 5")
    await caught_up(ada)
    assert here(ada) == [near]


@on_both_databases
async def test_a_renamed_room_keeps_its_players_items_links_props_and_history(world):
    ada, bob, cy = [await world.join(name) for name in ("ada", "bob", "cy")]
    await ada.call("make_room", "den", (16, 6, 16))
    await ada.command("/roomgate den")
    await teleport(world, ada, DEN, 3, 0, 3)
    await teleport(world, bob, DEN, -3, 0, 3)
    chair = await ada.place("chair", (5, 0, 5))
    await ada.move(chair.id, (6, 0, 6))
    cube = int((await world.order(f"/prop {DEN} cube -5 0.3 -5")).split()[2])
    await fire_at(bob, 0, (-8, 2, 3))
    for old, new in (("den", "nook"), ("nook", "den"), ("den", "nook")):
        await ada.command(f"/renameroom {old} {new}")
    await caught_up(bob, cy)
    assert (ada.zone, bob.zone, ada.position, bob.position) == (NOOK, NOOK, approx((3, 0, 3)), approx((-3, 0, 3)))
    assert "ada has renamed this room nook." in heard(bob)
    assert set(cy.replica.atlas) == set(world.server.zones) - {"home:ada"} == {"lab", NOOK}
    assert [it for it in bob.portals.values() if it.slot is not None] == []
    await until(lambda: cube in ada.props and ada.props[cube].zone == NOOK)
    assert await ada.undo() == f"Undone: moving a chair in {NOOK}."
    assert here(ada, "chair") == [chair._replace(zone=NOOK)]
    await go_through(world, cy, gate_to(cy, NOOK))
    assert cy.zone == NOOK
    await world.order(f"/resetprops {NOOK}")
    await until(lambda: not ada.props)
    await ada.command("/room den")
    assert here(ada) == []


@across_nodes
async def test_deleting_asks_first_pays_everyone_back_and_leaves_nothing_behind(world, folder):
    ada, bob, cy = [await world.join(name) for name in ("ada", "bob", "cy")]
    coins, watcher = ada.coins, await world.console()
    await ada.call("make_room", "den", (16, 6, 16))
    await ada.command("/roomgate den")
    await ada.command("/trust bob")
    for player in (bob, watcher):
        await player.command(f"/visit {DEN}")
    await bob.place("table", (5, 0, 5))
    await world.order(f"/prop {DEN} ball -5 0.3 -5")
    brought = int((await world.order("/prop lab cube 9 0.3 9")).split()[2])
    await teleport(world, cy, "lab", 9, 0, 10.5)
    await cy.grab(brought)
    await go_through(world, cy, gate_to(cy, DEN))
    await until(lambda: brought in world.server.zones.live(DEN).props)
    with refused("blocked", "holds 2 items.*confirm"):
        await ada.command("/deleteroom den")
    await ada.command("/deleteroom den confirm")
    await caught_up(bob, cy, watcher)
    assert (bob.zone, cy.zone, watcher.zone, ada.zone) == ("home:ada", "home:ada", "home:ada", "lab")
    assert (ada.coins, bob.coins) == (coins - 25, coins)
    assert (await ada.call("links"), ada.portals, set(ada.replica.atlas)) == ((), {}, {"lab"})
    await until(lambda: set(ada.props) == {brought} and math.dist(ada.props[brought].position, (9, 0.3, 9)) < 0.1)
    for table, column in ZONE_COLUMNS:
        assert query(folder, f"SELECT * FROM {table} WHERE {column} = ?", DEN) == []
    with refused("not_found", "nothing to undo"):
        await bob.undo()
    await ada.undo()
    assert ada.coins == coins
    await ada.command("/room den 8 8 8")
    assert (size(ada), here(ada), ada.props) == ((8, 8, 8), [], {})


@pytest.mark.own_database
async def test_every_table_that_names_a_zone_follows_a_room(world, folder):
    columns = "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE c.name = 'zone'"
    left_out = {table for (table,) in query(folder, columns)} - {table for table, _ in ZONE_COLUMNS}
    assert left_out == {"best_times", "rewards"}  # the one cascades, and the other is of courses that nobody owns


async def test_mechanisms_keep_their_state_through_a_resize_and_a_rename(world):
    ada = await world.join("ada")
    await ada.command("/room den")
    lever, door = await ada.place("lever", (0, 0, -2)), await ada.place("door", (4, 0, 0))
    await ada.wire(lever.id, door.id)
    await ada.place("dispenser", (-4, 0, 0))
    await ada.use(lever.id)
    for line in ("/room den 20 6 20", "/renameroom den nook", "/renameroom nook den"):
        await until(lambda: ada.items[door.id].on)
        await ada.command(line)
    await until(lambda: ada.items[door.id].on and [it.zone for it in ada.props.values()] == [DEN])
    await ada.command("/deleteroom den confirm")
    assert not any(keeper.props.props for keeper in world.server.keepers._keepers.values())


@pytest.mark.parametrize("stored", [False, True], ids=["in memory", "stored"])
@pytest.mark.parametrize(
    ("line", "zone", "feet"),
    [
        ("/renameroom den nook", NOOK, (7, 0, 7)),
        ("/room den 8 6 8", DEN, (3.6, 0, 3.6)),
        ("/deleteroom den", "home:ada", (0, 0, 0)),
    ],
)
async def test_someone_who_is_away_comes_back_to_the_right_place(world, monkeypatch, stored, line, zone, feet):
    ada, positions = await world.join("ada"), world.servers[1 % len(world.servers)].positions  # of bob's node
    await ada.call("make_room", "den", (16, 6, 16))
    if not stored:
        monkeypatch.setattr(positions, "save", lambda players=None: asyncio.sleep(0))
    async with connect(world.address, name="bob") as bob:
        await teleport(world, bob, DEN, 7, 0, 7)
    await until(lambda: not any(it.players.find("bob") for it in world.servers))
    await positions.save()
    await ada.command(line)
    await ada.command("/room den")
    bob = await world.join("bob")
    assert (bob.zone, bob.position) == (zone, approx(feet, abs=0.1))


async def test_an_edit_that_waits_for_a_deletion_is_refused_and_costs_nothing(world, monkeypatch, caplog):
    ada, bob = await world.join("ada"), await world.join("bob")
    await ada.command("/room den")
    await ada.command("/trust bob")
    await bob.command(f"/visit {DEN}")
    coins, began, go_on, delete = bob.coins, threading.Event(), threading.Event(), RoomStore.delete

    def slowly(*arguments):
        began.set()
        go_on.wait(PATIENCE)
        return delete(*arguments)

    monkeypatch.setattr(RoomStore, "delete", slowly)
    deleting = asyncio.create_task(ada.command("/deleteroom den"))
    await until(began.is_set)
    placing = asyncio.create_task(bob.place("chair", (5, 0, 5)))
    await until(lambda: world.server.keepers[DEN].questions == 2)
    go_on.set()
    await deleting
    with refused("not_found", "renamed or deleted"):
        await placing
    assert (bob.coins, errors(caplog)) == (coins, [])


RELEASED_PLAYER = """
import asyncio, sys
import warpgarden_client

async def main():
    async with warpgarden_client.connect(sys.argv[1], name="old") as me:
        await me.command("/room den 8 6 8")
        await me.place("chair", (-2, 0, 2))
        await me.command("/room den 30 6 8")
        me.look_at((15, 1.6, 0))
        await me.walk(1, run=True)
        print(me.position[0] > 5, me.corrections)
        await me.command("/renameroom den nook")
        print(me.zone, *(it.zone for it in me.items.values()))
        await me.command("/deleteroom nook confirm")
        print(me.zone, warpgarden_client.__file__)

asyncio.run(main())
"""


async def test_the_released_client_follows_a_resize_a_rename_and_a_deletion(world, tmp_path):
    path = unpacked(release := tmp_path.resolve() / "release", "client", "shared", "assets")
    command = [sys.executable, "-c", RELEASED_PLAYER, world.address]
    options = {"cwd": tmp_path, "env": environment(PYTHONPATH=path), "timeout": PATIENCE, "text": True}
    walked, renamed, deleted = (await asyncio.to_thread(subprocess.check_output, command, **options)).splitlines()
    assert (walked, renamed) == ("True 0", "room:old/nook room:old/nook")
    assert deleted.startswith(f"home:old {release}")
