"""No edit can grow past what the server and the other players can bear."""

import threading
import time

import msgpack
import pytest

from tests.raw import call, raw
from tests.scenes import UPRIGHT, applied, room
from tests.worlds import in_database, layout_at, refused, running, spread, store_items, until
from warpgarden_server import audit
from warpgarden_server.building import edits, time_budget
from warpgarden_server.store import journal
from warpgarden_server.store.zones import ZoneStore
from warpgarden_shared.building import groups, placement
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.zones.zone import Edit, Item, Zone


async def test_a_placeholder_has_a_price_and_a_name_that_is_bounded_after_normalising(world, tmp_path):
    eve = await world.join("eve")
    coins, report = eve.coins, await eve.load_layout(layout_at(tmp_path / "a.json", spread(20), "\ufdfa" * 100))
    assert max(len(item.kind) for item in eve.items.values()) <= 100
    assert report.cost == coins - eve.coins == 200
    await eve.undo()
    assert eve.coins == coins


async def test_a_stored_zone_of_huge_names_opens_whole(folder):
    async with running(folder):
        pass
    store_items(folder, "lab", [("ص" * 1800, point) for point in spread(5000, 0.5)])
    async with running(folder) as world:
        assert len((await world.join("ada")).items) == 5000


async def test_the_console_needs_no_zone(world, monkeypatch):
    monkeypatch.setattr(ZoneStore, "items", lambda store, zone: 1 / 0)
    async with raw(world) as websocket:
        assert (await call(websocket, "hello", 2, "console", world.console_secret, False, None, None, False))[0] is None
        assert await call(websocket, "slash", "/bans") == [None, "Nobody."]
        assert not world.server.zones


@pytest.mark.parametrize("dry_run", [False, True])
async def test_a_heap_is_refused_and_nothing_is_charged(world, tmp_path, dry_run):
    eve = await world.join("eve")
    points = [(9 + it % 50 / 25, 0, 9 + it // 50 / 25) for it in range(1001)]
    heap, coins = layout_at(tmp_path / "a.json", points), eve.coins
    with refused("limit", "too crowded"):
        await eve.load_layout(heap, dry_run=dry_run)
    assert (eve.items, eve.coins) == ({}, coins)
    chair = await eve.place("chair", (5, 0, 5))
    assert chair.id == 1 or world.server.config.cluster.database  # PostgreSQL never hands an id out again


async def test_a_stored_heap_opens_whole_can_be_walked_on_and_can_be_removed_and_put_back(folder):
    async with running(folder):
        pass
    store_items(folder, "lab", [("rug", (0, 0.02, -3))] * 4000)
    async with running(folder) as world:
        ada, console = await world.join("ada"), await world.console()
        await ada.walk(0.3)
        await console.remove(list(console.items))
        await until(lambda: not ada.items)
        await console.undo()
        assert len(console.items) == 4000


def test_removing_the_lower_half_of_a_heap_looks_for_each_riders_support_once(monkeypatch):
    rugs = [Item(0, "rug", "lab", (5 + it / 999, 0.03 * (it % 2), 5), UPRIGHT) for it in range(100)]
    zone, asked, supports = applied(room(), Edit(added=tuple(rugs))), [], groups.supports
    monkeypatch.setattr(groups, "supports", lambda zone, item: asked.append(item) or supports(zone, item))
    edit = placement.remove(zone, Builder(None, admin=True), list(zone.items)[::2])
    assert len(edit.added) == len(asked) == 50


async def test_an_edit_that_takes_too_long_is_given_up(world, tmp_path, monkeypatch):
    eve = await world.join("eve")
    monkeypatch.setattr(time_budget, "EDIT_SECONDS", -1)
    with refused("limit", "to check"):
        await eve.load_layout(layout_at(tmp_path / "a.json", spread(100)))
    assert not eve.items


async def test_edits_that_never_end_hold_up_no_login_no_ban_and_no_stop(folder, monkeypatch):
    running_edits = []

    def endless(request, zone, players, store):
        running_edits.append(threading.current_thread())
        while True:
            zone.near(zone.shape.home)
            time.sleep(0.001)

    monkeypatch.setattr(edits, "checked", endless)
    async with running(folder) as world:
        for number in range(8):
            player = await world.join(f"p{number}", avatar=False)
            await player.command("/home")
            await player._server._connection.websocket.send(msgpack.packb([0, 999, "remove", [1]]))
        await until(lambda: len(running_edits) > 1)
        await world.join("ada")
        assert "banned" in await world.order("/ban p0")
    assert not any(thread.is_alive() for thread in running_edits)


async def test_too_many_ids_are_told_the_limit_and_wrong_ones_the_first_fault(world):
    async with raw(world, "eve") as websocket:
        for ids in ([None] * 260_000, list(range(10_001))):
            (code, words), _ = await call(websocket, "remove", ids)
            assert code == "limit" and "at most 10,000" in words
        assert (await call(websocket, "remove", [1, None, None]))[0][1].startswith("remove: items[1]: ")


async def test_undo_and_redo_count_against_the_hour(world, monkeypatch):
    monkeypatch.setattr(journal, "KEPT_BYTES", 2000)
    eve = await world.join("eve")
    await eve.place("chair", (5, 0, 5))
    with refused("limit", "in an hour"):
        for _ in range(20):
            await eve.undo()
            await eve.redo()


async def test_an_edit_that_undo_skips_is_still_rolled_back(world):
    ada, eve = await world.join("ada"), await world.join("eve")
    chair = await eve.place("chair", (5, 0, 5))
    await ada.command("/trust eve")
    await eve.command("/visit ada")
    planet = eve.replica.zone
    await eve.remove([id for id in planet.items if id not in planet.gates])
    await ada.command("/untrust eve")
    with refused("blocked", "no longer build"):
        await eve.undo()
    assert "chair" in await eve.undo()
    await ada.call("ping")
    assert chair.id not in ada.items
    assert "planet:ada: 1 edit rolled back" in await world.order("/rollback eve 5")
    await until(lambda: eve.replica.zone.items == planet.items)


async def test_what_no_undo_can_reach_is_tidied_away_also_for_players_who_left(folder, monkeypatch):
    def rows():
        with in_database(folder) as db:
            return [db.execute(f"SELECT count(*) FROM {it}").fetchone()[0] for it in ("journal", "links")]

    async with running(folder) as world:
        ada = await world.join("ada")
        gates = [(await ada.place("gate", (x, 0, 9))).id for x in (-6, 6)]
        await ada.link(*gates)
        await ada.remove(gates)
        await ada.place("chair", (5, 0, 5))
    monkeypatch.setattr(journal, "KEPT_SECONDS", 0)
    for name, value, left in (("KEPT_ENTRIES", 2, [2, 2]), ("MAX_OLD_BYTES", 150, [1, 0])):
        monkeypatch.setattr(journal, name, value)
        async with running(folder):
            await until(lambda left=left: rows() == left)


def test_the_admin_log_is_rotated(tmp_path, monkeypatch):
    monkeypatch.setattr(audit, "MAX_BYTES", 100)
    for number in range(100):
        audit.AuditLog(tmp_path / "admin.log").write(f"line {number}")
    assert sorted(it.name for it in tmp_path.iterdir()) == ["admin.log", "admin.log.1"]
    assert (tmp_path / "admin.log").read_text().endswith("line 99\n")
    assert sum(it.stat().st_size for it in tmp_path.iterdir()) < 300


async def test_a_dab_builds_the_edited_zone_once(world, monkeypatch):
    ada = await world.join("ada")
    await ada.command("/visit planet:ada")
    built, edited = [], Zone.edited

    def noting(zone, edit):
        if threading.current_thread() is not threading.main_thread():  # the client's copy follows on the main one
            built.append(edit)
        return edited(zone, edit)

    monkeypatch.setattr(Zone, "edited", noting)
    await ada.sculpt((0, -18, 0), "raise")
    assert len(built) == 1 and built[0].reshaping
