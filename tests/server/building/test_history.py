import asyncio
import json
import sqlite3
from contextlib import closing, suppress
from random import Random

import pytest

from tests.gardens import garden_world, pass_days
from tests.scenes import CATALOGUE
from tests.worlds import WORLD_TOML, across_nodes, refused, running, teleport, until
from warpgarden_client import Refused
from warpgarden_server.store.schema import MIGRATIONS

CHAIR, TABLE = CATALOGUE["chair"].price, CATALOGUE["table"].price


def layout(path, *places):
    entries = [{"name": name, "pos": {"x": x, "y": 0, "z": -z}} for name, x, z in places]
    path.write_text(json.dumps({"savePlace": entries}))
    return path


def coins(folder, table):
    (folder / "world.toml").write_text(f"{WORLD_TOML}\n[coins]\n{table}")
    return running(folder)


async def test_placing_costs_and_removing_pays_back_whoever_paid(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    await ada.command("/trust bob")
    for player in (ada, bob):
        await player.command("/visit home:ada")
    chair = await bob.place("chair", (2, 0, 2))
    assert (ada.coins, bob.coins) == (10_000, 10_000 - CHAIR)
    await ada.move(chair.id, (3, 0, 2))
    await ada.remove([chair.id, *(id for id, item in ada.items.items() if item.kind == "sofa")])
    await until(lambda: bob.coins == 10_000)
    assert ada.coins == 10_000


async def test_what_one_cannot_afford_is_refused_whole(folder, tmp_path):
    async with coins(folder, f"start = {TABLE}") as world:
        ada = await world.join("ada")
        file = layout(tmp_path / "a.json", ("chair", 3, 3), ("table", 6, 6))
        assert (await ada.load_layout(file, dry_run=True)).cost == CHAIR + TABLE
        with refused("no_coins", f"costs {CHAIR + TABLE} coins"):
            await ada.load_layout(file)
        assert (ada.items, ada.coins) == ({}, TABLE)

        other = await world.join("ada", avatar=False)
        await other.command("/visit moon")
        outcomes = await asyncio.gather(
            ada.place("table", (5, 0, 5)), other.place("table", (20, 0, 0)), return_exceptions=True
        )
        assert sorted(getattr(it, "code", "") for it in outcomes) == ["", "no_coins"]


async def test_an_undo_that_cannot_be_paid_for_is_refused_and_can_be_tried_again(folder):
    async with coins(folder, f"start = {TABLE}") as world:
        ada, bob = await world.join("ada"), await world.join("bob")
        await (await world.console()).command("/op ada")
        await ada.remove((await bob.place("table", (5, 0, 5))).id)
        chair = await bob.place("chair", (-5, 0, 5))
        with refused("no_coins"):
            await ada.undo()
        await bob.remove(chair.id)
        await ada.undo()
        assert [(item.kind, item.owner) for item in ada.items.values()] == [("table", "bob")]


async def test_with_coins_off_everything_is_free(folder):
    async with coins(folder, "enabled = false\nstart = 0") as world:
        ada = await world.join("ada")
        await ada.remove((await ada.place("table", (5, 0, 5))).id)
        assert ada.coins == 0


async def test_undo_and_redo_walk_through_ones_edits_across_a_restart_with_a_load_as_one_step(folder, tmp_path):
    async with running(folder) as world:
        ada = await world.join("ada")
        states = [({}, ada.coins)]

        async def then(edit):
            result = await edit
            states.append((dict(ada.items), ada.coins))
            return result

        table = await then(ada.place("table", (5, 0, 5)))
        await then(ada.place("teapot", (5, 3, 5)))
        await then(ada.move(table.id, (8, 0, 5), 30))
        await then(ada.paint(table.id, "#ff0000"))
        await then(ada.copy(table.id, (-8, 0, 5)))
        await then(ada.remove(table.id))
        await then(ada.load_layout(layout(tmp_path / "a.json", ("chair", 3, 3), ("piano", 6, 6))))
    async with running(folder) as world:
        ada = await world.join("ada")
        for step, expected in [*((ada.undo, it) for it in states[-2::-1]), *((ada.redo, it) for it in states[1:])]:
            await step()
            assert (dict(ada.items), ada.coins) == expected
        await ada.undo()
        await ada.place("lamp", (-3, 0, -3))
        with refused("not_found", "nothing to redo"):
            await ada.redo()


@across_nodes
async def test_undo_never_touches_what_a_friend_did_meanwhile(world, tmp_path):
    ada, bob = await world.join("ada"), await world.join("bob")
    await (await world.console()).command("/op bob")
    first = await ada.place("crate", (-5, 0, 0))
    await ada.load_layout(layout(tmp_path / "a.json", ("chair", 3, 3), ("chair", 6, 6)), merge=True)
    moved = await bob.move(max(ada.items), (9, 0, 9))
    await ada.undo()
    assert list(ada.items.values()) == [first, moved]

    teapot = await bob.place("teapot", (-5, 3, 0))
    with refused("blocked", "teapot on the crate"):
        await ada.undo()
    await bob.remove(teapot.id)
    await ada.remove(first.id)
    lamp = await bob.place("lamp", (-5, 0, 0))
    with refused("blocked", "lamp where the crate was"):
        await ada.undo()
    await bob.remove(lamp.id)
    await teleport(world, bob, "lab", -5, 0, 0)
    with refused("blocked", "bob is standing"):
        await ada.undo()
    await teleport(world, bob, "lab", 0, 0, 9)
    await ada.undo()
    await bob.move(first.id, (-8, 0, 0))
    with refused("blocked", "Someone has changed what it did"):
        await ada.undo()
    with refused("not_found", "nothing to undo"):
        await ada.undo()


@across_nodes
async def test_of_two_who_place_on_one_spot_at_once_exactly_one_succeeds(world):
    players = [await world.join("ada"), await world.join("bob")]
    for x in range(3, 15, 2):
        outcomes = await asyncio.gather(*(it.place("wall", (x, 0, 5), 90) for it in players), return_exceptions=True)
        assert sorted(getattr(it, "code", "") for it in outcomes) == ["", "blocked"]


@pytest.mark.parametrize("seed", range(3))
async def test_no_sequence_of_edits_makes_or_loses_a_coin(folder, tmp_path, seed):
    random, done = Random(seed), 0
    async with coins(folder, "start = 150") as world:
        players = [await world.join("ada"), await world.join("bob")]
        await (await world.console()).command("/op bob")
        await players[0].save_layout(file := tmp_path / "a.json")
        for _ in range(150):
            me, point = random.choice(players), (random.uniform(2, 8), random.choice([0, 4]), random.uniform(2, 8))
            ids = random.sample([*me.items, 999], min(len(me.items) + 1, random.choice([1, 2])))
            place = (me.place, random.choice(["table", "crate", "teapot", "floor"]), point)
            action, *arguments = random.choice(
                [
                    *[place] * 4,
                    *[(me.undo,)] * 3,
                    (me.redo,),
                    (me.move, ids, point),
                    (me.copy, ids, point),
                    (me.remove, ids),
                    (me.save_layout, file),
                    (me.load_layout, file, random.random() < 0.5),
                    (me.stamp_layout, file, point),
                ]
            )
            with suppress(Refused):
                await action(*arguments)
                done += 1
            for player in players:
                await player.call("ping")
                held = sum(CATALOGUE[it.kind].price for it in player.items.values() if it.owner == player.name)
                assert player.coins + held == 150 and player.coins >= 0
    assert done > 60


async def test_a_garden_adds_only_the_harvests_that_time_has_ripened_whatever_is_edited(folder, tmp_path):
    """It always rains, so a plant is ripe just when it has stood for half a day since it was planted or harvested."""
    random, carrots, ripe, earned = Random(0), CATALOGUE["carrots"], set(), {"ada": 0, "bob": 0}
    async with garden_world(folder, "rain", "limits = { commands_per_second = 999, edits_per_second = 999 }") as world:
        players = [await world.join("ada"), await world.join("bob")]
        await world.order("/op bob")
        await players[0].save_layout(file := tmp_path / "a.json")
        for _ in range(140):
            me, point = random.choice(players), (random.choice([-1, 0, 1, 2]), 20, random.choice([-2, -1]))
            id = random.choice([*me.items] or [999])
            action, *arguments = random.choice(
                [
                    *[(me.place, "carrots", point), (me.use, id), (me.use, id), (me.undo,)] * 3,
                    *[(pass_days, world, 1, *players)] * 3,
                    (me.redo,),
                    (me.move, id, point),
                    (me.copy, id, point),
                    (me.paint, id, "#102030"),
                    (me.remove, id),
                    (me.save_layout, file),
                    (me.load_layout, file, random.random() < 0.5),
                    (me.stamp_layout, file, point),
                    (world.order, "/rollback ada 5"),
                ]
            )
            with suppress(Refused):
                await action(*arguments)
                if action is pass_days:
                    ripe |= me.items.keys()
                elif action == me.use and id in ripe:
                    ripe.remove(id)
                    earned[me.items[id].owner] += carrots.crop.pays
            for player in players:
                await player.call("ping")
                held = carrots.price * sum(it.owner == player.name for it in player.items.values())
                assert player.coins + held == 10_000 + earned[player.name]
    assert sum(earned.values()) >= 4 * carrots.crop.pays


LANTERN = """name = "Lantern"
price = 7
solids = [{ at = [0, 0.5, 0], size = [0.4, 1, 0.4] }]
parts = [{ at = [0, 0.5, 0], size = [0.4, 1, 0.4], colour = "#FFCC00", glow = true }]
"""


async def test_a_hosts_kind_reaches_clients_and_its_items_outlast_its_file(folder):
    file = folder / "catalogue" / "lantern.toml"
    file.parent.mkdir()
    file.write_bytes(b"\xef\xbb\xbf" + LANTERN.replace("\n", "\r\n").encode())
    async with running(folder) as world:
        ada = await world.join("ada")
        lantern = await ada.place("lantern", (5, 0, 5))
        assert ada.coins == 10_000 - 7
    for text, shown_as in [(None, "placeholder"), (LANTERN, "lantern")]:
        file.write_text(text) if text else file.unlink()
        async with running(folder) as world:
            ada = await world.join("ada")
            assert ada.items == {lantern.id: lantern} and ada.replica.catalogue["lantern"].name == shown_as


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LANTERN.replace("Lantern", "chair"), "name 'chair' belongs to.*name = ▶"),
        (LANTERN.replace("price", "index"), "index 7 belongs to"),
        (LANTERN.replace("price", "prize"), "prize: there is no such key"),
        (LANTERN.replace("1, 0.4] }", "nan, 0.4] }"), r"solids\[0\].size\[1\]"),
        (LANTERN[:40], "not valid TOML"),
    ],
)
async def test_a_bad_kind_is_refused_with_its_file_and_the_cause(folder, text, cause):
    (folder / "catalogue").mkdir()
    (folder / "catalogue" / "mine.toml").write_text(text)
    with refused("invalid", f"mine.toml.*{cause}"):
        async with running(folder):
            pass


@pytest.mark.own_database
async def test_a_database_of_the_first_version_opens_whole(folder):
    with closing(sqlite3.connect(folder / "world.db")) as db:
        db.executescript(f"""{MIGRATIONS[0]} PRAGMA user_version = 1;
            INSERT INTO zones VALUES ('lab', '{{"kind": "room", "size": [40, 10, 40]}}');
            INSERT INTO items VALUES (7, 'chair', 'lab', 5, 0, 5, 0, 0, 0, 1, 'ada', NULL);""")
    async with running(folder) as world:
        ada = await world.join("ada")
        await ada.remove(7)
        assert ada.coins == 10_000 and (await ada.place("chair", (5, 0, 5))).id == 8


async def test_a_hosts_kind_keeps_a_name_and_an_index_that_a_later_built_in_kind_has(folder, tmp_path):
    async with running(tmp_path / "earlier") as world:  # which leaves the built-in kinds cached in this process
        await world.join("ada")
    (folder / "catalogue").mkdir()
    (folder / "catalogue/own.toml").write_text("index = 61\n" + LANTERN.replace("Lantern", "Door"))
    async with running(folder) as world:
        catalogue = (await world.join("ada")).replica.catalogue
    assert (catalogue["door"].behaviour, catalogue["standard_door"].behaviour) == (None, "door")
    assert catalogue.numbered(61).name == "door" and "button" in catalogue
