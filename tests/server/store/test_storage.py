"""Crashes, full disks, locks, damage and backups."""

import asyncio
import resource
import sqlite3
import zipfile
from contextlib import closing

import pytest
from pytest import approx

from tests.processes import fail, hosting, succeed
from tests.soak import soak
from tests.worlds import configure, refused, running, teleport, until
from warpgarden_client import connect
from warpgarden_server.folder import WorldFolder
from warpgarden_server.store.backup import backups
from warpgarden_server.store.backup.restore import restore

pytestmark = pytest.mark.own_database


async def test_a_killed_server_keeps_every_acknowledged_edit_whole(folder):
    assert await soak(folder, kills=3) > 10


async def test_players_come_back_where_they_were_or_beside_what_was_built_there(folder):
    async with running(folder) as world:
        ada, bob = await world.join("ada"), await world.join("bob")
        await teleport(world, ada, "moon", 0, -20, 0)
        await teleport(world, bob, "lab", 7, 0, 7)
    async with running(folder) as world:
        await (await world.console()).place("wall", (7, 0, 7))
        ada, bob = await world.join("ada"), await world.join("bob")
        assert (ada.zone, ada.position) == ("moon", approx((0, -20, 0), abs=0.01))
        assert 0.59 < abs(bob.position[2] - 7) < 2 and bob.position[1] == 0
    (folder / "world.toml").write_text("zones.lab.size = [40, 10, 40]")
    async with running(folder) as world:
        assert (await world.join("ada")).zone == "lab"


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux limits another process")
async def test_on_a_full_disk_edits_are_refused_and_play_goes_on(folder):
    with hosting(folder) as (server, address):
        async with connect(address, name="ada") as ada:
            chair = await ada.place("chair", (5, 0, 5))
            coins, before = ada.coins, resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
            resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (1, before[1]))
            with refused("storage", "disk may be full"):
                await ada.place("table", (8, 0, 5))
            await ada.walk(0.3)
            await ada.say("still here")
            assert "arrive" in await ada.command("/unstuck")
            assert (list(ada.items), ada.coins) == ([chair.id], coins)
            resource.prlimit(server.pid, resource.RLIMIT_FSIZE, before)
            await ada.place("table", (8, 0, 5))


async def test_while_another_program_locks_the_database_edits_are_refused_and_play_goes_on(world, folder):
    ada, bob = await world.join("ada"), await world.join("bob")
    with closing(sqlite3.connect(folder / "world.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        placing, start = asyncio.create_task(ada.place("chair", (5, 0, 5))), ada.players["bob"].position
        await bob.walk(0.4)
        await until(lambda: ada.players["bob"].position != start)
        with refused("storage", "locked by another program"):
            await placing
    assert not ada.items and await ada.place("chair", (5, 0, 5))


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:4096] + b"\xa5" * (len(data) - 4096), lambda data: data[:6000], bytes.upper, lambda data: b""],
    ids=["overwritten", "cut", "no database", "empty"],
)
async def test_a_damaged_database_is_left_alone_and_the_newest_backup_is_named(folder, damage):
    async with running(folder) as world:
        await (await world.join("ada")).place("chair", (5, 0, 5))
    backups.back_up(WorldFolder(folder), backup := folder / "backups/newest.zip")
    (folder / "world.db").write_bytes(damaged := damage((folder / "world.db").read_bytes()))
    with refused("storage", r"damaged.*warpgarden restore .*newest\.zip"):
        async with running(folder):
            pass
    assert (folder / "world.db").read_bytes() == damaged
    assert (restore(WorldFolder(folder), backup) / "world.db").read_bytes() == damaged
    async with running(folder) as world:
        assert [item.kind for item in (await world.join("ada")).items.values()] == ["chair"]


async def test_backup_copies_a_running_world_and_restore_puts_it_anywhere(folder, tmp_path):
    file, elsewhere = tmp_path / "copy.zip", tmp_path / "elsewhere"
    async with running(folder) as world:
        ada = await world.join("ada")
        chair, coins = await ada.place("chair", (5, 0, 5)), ada.coins
        await asyncio.to_thread(succeed, "backup", file, "--world", folder)
        await ada.remove(chair.id)
        assert "already running" in await asyncio.to_thread(fail, "restore", file, "--world", folder)
    succeed("restore", file, "--world", elsewhere)
    async with running(elsewhere) as world:
        ada = await world.join("ada")
        assert (list(ada.items.values()), ada.coins) == ([chair], coins)


async def test_what_is_no_backup_is_neither_restored_nor_overwritten(folder, tmp_path):
    async with running(folder):
        pass
    before, notes, other = (folder / "world.db").read_bytes(), tmp_path / "notes.txt", tmp_path / "other.zip"
    notes.write_text("mine")
    with zipfile.ZipFile(other, "w") as archive:
        archive.writestr("../escaped.json", "{}")
    for file in (notes, other):
        with refused("invalid", "not a whole backup"):
            restore(WorldFolder(folder), file)
        with refused("blocked", "no backup"):
            backups.back_up(WorldFolder(folder), file)
    assert (notes.read_text(), (folder / "world.db").read_bytes()) == ("mine", before)
    assert not list(tmp_path.rglob("escaped.json"))


async def test_automatic_backups_rotate_and_leave_other_files(folder):
    configure(folder, "backups = { minutes = 0.002, keep = 2 }")
    async with running(folder):
        pass
    (folder / "backups").mkdir(exist_ok=True)
    for name in ("world-20200101-000000.zip", "world-20200102-000000.zip", "mine.zip"):
        (folder / "backups" / name).touch()
    (folder / "backups/.draft-killed").mkdir()
    async with running(folder):
        assert not (folder / "backups/.draft-killed").exists()
        await until(lambda: not (folder / "backups/world-20200101-000000.zip").exists())
    *_, older, newest = names = sorted(path.name for path in (folder / "backups").glob("*.zip"))
    assert names == ["mine.zip", older, newest]
    assert sorted(zipfile.ZipFile(folder / "backups" / newest).namelist()) == ["world.db", "world.toml"]


async def test_damage_that_is_found_later_stops_all_writing_also_after_a_restart(folder, monkeypatch):
    monkeypatch.setattr(backups, "CHECKED_AT_START_BYTES", 0)
    configure(folder, "backups.minutes = 0")
    async with running(folder) as world:
        await world.join("ada")
        await (await world.console()).command("/visit moon")
    with closing(sqlite3.connect(folder / "world.db")) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'trust'").fetchone()
    with (folder / "world.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xa5" * 4096)
    damaged = (folder / "world.db").read_bytes()
    async with running(folder) as world:
        ada, _ = await world.join("ada"), await world.join("bob")
        await ada.place("chair", (5, 0, 5))
        for change in (ada.command("/trust bob"), ada.place("chair", (8, 0, 8))):
            with refused("storage", "damaged"):
                await change
    with refused("storage", "damaged"):
        async with running(folder):
            pass
    assert (folder / "world.db").read_bytes() == damaged
