import asyncio
import math
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.raw import errors, get
from tests.worlds import WORLD_TOML, configure, heard, refused, running, until
from warpgarden_server import faults, housekeeping
from warpgarden_server.gameplay.hide_and_seek import HideAndSeek
from warpgarden_server.players import last_position
from warpgarden_server.store.backup import backups
from warpgarden_server.store.players import PlayerStore
from warpgarden_server.store.zones import ZoneStore
from warpgarden_shared.errors import Refused
from warpgarden_shared.movement.step import MoveCommand


def failing(cause):
    def fail(*arguments):
        raise RuntimeError(cause)

    return fail


async def test_a_failing_handler_avatar_or_keeper_does_not_stop_the_tick(world, monkeypatch, caplog):
    ada, bob, eve = [await world.join(name) for name in ("ada", "bob", "eve")]
    await eve.command("/visit vault")
    world.server.players.named("eve").avatar.steps.receive(MoveCommand(forward=math.nan).numbered(1))
    monkeypatch.setattr(world.server.keepers["vault"]._weather, "tick", failing("broken weather"))
    monkeypatch.setattr(world.server.chat, "say", failing("broken chat"))
    with refused("internal", "server failed"):
        await ada.say("hi")
    start = bob.players["ada"].position
    await asyncio.gather(ada.walk(0.5), eve.walk(0.5))
    await until(lambda: bob.players["ada"].position[2] < start[2] - 1)
    logged = sorted(error.splitlines()[-1] for error in errors(caplog))
    assert logged == [
        "RuntimeError: broken chat",
        "RuntimeError: broken weather",
        "ValueError: cannot convert float NaN to integer",
    ]
    assert sorted(it.message.split(";")[0].split()[-1] for it in caplog.records) == ["ada", "eve", "vault"]


def test_a_second_fault_in_one_part_is_logged_too_and_every_fault_is_counted(caplog):
    def part(number):
        return {0: 1 / number}[number]

    for number in (0, 1, 0, 1, *range(2, 50)):
        faults.contained(part, number)
    causes = [error.splitlines()[-1] for error in errors(caplog)]
    assert causes == ["ZeroDivisionError: division by zero", *(f"KeyError: {it}" for it in range(1, 6))]
    assert faults.counts[part.__qualname__] == 52


@pytest.mark.lone_server
@pytest.mark.parametrize(
    ("job", "owner", "step"),
    [("saving positions", PlayerStore, "set_last_positions"), ("backing up", backups, "_rotate")],
)
async def test_a_job_that_fails_is_logged_shows_in_health_and_goes_on(folder, monkeypatch, caplog, job, owner, step):
    configure(folder, 'backups.minutes = 0.001\nnetwork.metrics = ["127.0.0.1"]')
    monkeypatch.setattr(faults, "RESTART_SECONDS", 0.01)
    monkeypatch.setattr(last_position, "SAVE_SECONDS", 0.01)
    calls = []

    def fail_once(*arguments):
        calls.append(arguments)
        if len(calls) == 1:
            raise RuntimeError("broken on purpose")

    monkeypatch.setattr(owner, step, fail_once)
    async with running(folder) as world:
        await world.join("ada")
        await until(lambda: len(calls) > 1)
        assert await get(f"{world.address}/healthz") == (503, f"{job} failing\n")
        assert f'warpgarden_faults_total{{part="{job}"}}' in (await get(f"{world.address}/metrics"))[1]
    assert [error.splitlines()[-1] for error in errors(caplog)] == ["RuntimeError: broken on purpose"]


@pytest.mark.own_database
async def test_health_is_bad_while_a_backup_cannot_be_written_or_the_database_takes_no_changes(folder):
    async def becomes(*answer):
        async with asyncio.timeout(10):
            while await get(f"{world.address}/healthz") != answer:
                await asyncio.sleep(0.02)

    configure(folder, "backups.minutes = 0.001")
    (folder / "backups").write_text("a file where the folder should be")
    async with running(folder) as world:
        ada = await world.join("ada")
        await becomes(503, "backing up failing\n")
        (folder / "backups").unlink()
        await becomes(200, "ok\n")
        with closing(sqlite3.connect(folder / "world.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            with refused("storage"):
                await ada.place("chair", (5, 0, 5))
            await becomes(503, "storing failing\n")
        await ada.place("chair", (5, 0, 5))
        await becomes(200, "ok\n")


async def test_a_panic_in_a_request_is_answered_and_so_is_the_next_request(world, monkeypatch):
    class Panic(BaseException):
        pass

    def panic(*arguments):
        raise Panic

    ada = await world.join("ada")
    monkeypatch.setattr(world.server.chat, "say", panic)
    with refused("internal"):
        await ada.say("hi")
    assert "ada" in await ada.command("/who")


@pytest.mark.own_database
async def test_a_ban_that_had_to_wait_is_stored_when_the_server_stops(folder, monkeypatch):
    monkeypatch.setattr(housekeeping, "RETRY_SECONDS", 1000)
    async with running(folder) as world:
        await world.join("eve")
        with closing(sqlite3.connect(folder / "world.db")) as other:
            other.execute("BEGIN IMMEDIATE")
            assert "cannot store it yet" in await world.order("/ban eve")
    async with running(folder) as world:
        assert "eve" in await world.order("/bans")


async def test_a_round_that_fails_ends_and_building_goes_on(folder, monkeypatch):
    (folder / "world.toml").write_text(WORLD_TOML.replace("[zones.lab]", '[zones.lab]\nsight = "cone"'))
    monkeypatch.setattr(HideAndSeek, "_play", failing("broken round"))
    async with running(folder) as world:
        ada, bob = await world.join("ada"), await world.join("bob")
        await ada.command("/seek")
        await until(lambda: any("round is over" in line for line in heard(bob)))
        assert await bob.place("chair", (5, 0, 5))


async def test_a_client_that_cannot_be_kept_up_to_date_is_told(world, monkeypatch):
    ada, bob = await world.join("ada"), await world.join("bob")
    views = world.server.dispatcher._replication._views
    views[world.server.players.named("ada")]._baselines = SimpleNamespace(changes=failing("broken view"))
    assert "keep you up to date" in await until(lambda: ada.ended)
    assert await bob.place("chair", (5, 0, 5))


async def test_a_read_that_fails_after_a_commit_is_no_refusal_and_is_made_up_for(folder, monkeypatch):
    def unreadable(*arguments):
        raise Refused("storage", "Nothing was changed.")

    monkeypatch.setattr(housekeeping, "RETRY_SECONDS", 0.05)
    async with running(folder) as world:
        ada = await world.join("ada")
        coins = ada.coins
        with monkeypatch.context() as broken:
            broken.setattr(ZoneStore, "links", unreadable)
            broken.setattr(PlayerStore, "account", unreadable)
            gates = [await ada.place("gate", (x, 0, 9)) for x in (-6, 6)]
            await ada.link(*(gate.id for gate in gates))
            assert (len(ada.items), ada.coins, ada.portals) == (2, coins - 2 * gates[0].paid, {})
        await until(lambda: len(ada.portals) == 2)


@pytest.mark.own_database
async def test_a_ban_and_a_mute_hold_while_nothing_can_be_stored_and_are_stored_later(folder, monkeypatch):
    monkeypatch.setattr(housekeeping, "RETRY_SECONDS", 0.05)
    async with running(folder) as world:
        eve, _ = await world.join("eve"), await world.join("bob")
        with closing(sqlite3.connect(folder / "world.db", isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            for line in ("/ban eve", "/mute bob"):
                assert "cannot store it yet" in await world.order(line)
            assert "banned" in await until(lambda: eve.ended)
            with refused("forbidden", "banned"):
                await world.join("eve")
            with refused("forbidden", "muted"):
                await (await world.join("bob")).say("hi")
            other.execute("ROLLBACK")
            stored = "SELECT (SELECT count(*) FROM bans), (SELECT sum(muted) FROM players)"
            await until(lambda: other.execute(stored).fetchone() == (1, 1))
