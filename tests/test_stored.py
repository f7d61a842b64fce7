"""What each version of the database and the layout stored opens whole. Never change a folder of `stored`; add one."""

import json
import math
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.worlds import refused, running
from warpgarden_client.settings.settings import read_settings
from warpgarden_server.store.schema import MIGRATIONS

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
async def test_a_stored_world_its_layout_and_its_players_files_open_whole(saves, version):
    shutil.copytree(STORED / str(version), saves)
    with closing(sqlite3.connect(saves / "world/world.db")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (version,)
    await check_opens_whole(saves, version)
    assert (saves / f"world/backups/before-upgrade-from-{version}.zip").exists() == (version < len(MIGRATIONS))


async def check_opens_whole(saves, version):
    facts = json.loads((saves / "facts.json").read_text(encoding="utf-8"))
    read_settings()
    async with running(saves / "world") as world:
        zoe = await world.join("zoë")
        assert (zoe.name, zoe.builder.admin, zoe.coins) == ("Zoë", True, facts["coins"])
        with refused("name_taken"):
            await world.join("bob", secret="x" * 32)
        for zone, rows in facts["zones"].items():
            await zoe.command(f"/visit {zone}")
            held = [(it.id, it.kind, it.owner, it.position, it.rotation, it.tint) for it in here(zoe)]
            assert json.loads(json.dumps(sorted(held))) == sorted(rows)
        if version >= 2:
            assert "crate" in await zoe.undo()
            assert "bob" in zoe.replica.zone.builders
        if version >= 6:
            assert world.server.invitations.inviter_of(facts["token"]) == "Zoë"
        if version >= 7:
            await zoe.command("/visit room:cy/run")
            items = {it.kind: it for it in zoe.items.values()}
            assert items["sign"].settings["text"] == "Läuft!" and items["door"].wires == (items["lever"].id,)
            assert items["door"].on and await zoe.best_times("room:cy/run") == [("cy", facts["seconds"])]
            await zoe.command("/play room:cy/run")
            assert not zoe.course.is_test and zoe.replica.ghost.name == "cy"
            await zoe.command("/visit home:dee")
            assert zoe.replica.zone.shape.floor == "tiles"
            await zoe.command("/visit dee")
            assert (zoe.replica.zone.shape.theme, zoe.replica.zone.shape.radius) == ("autumn", 25)
            assert zoe.ground_height((0, -1, 0)) == pytest.approx(4, abs=0.01)
            assert 1 in [it.growth for it in zoe.items.values()]
        if version >= 8:
            assert {it.zone: it.title for it in await zoe.places()}["planet:dee"] == "Herbstwald"
            assert [it.name for it in await zoe.call("people") if it.is_starred] == ["cy"]
            (model,) = (it for it in await zoe.models() if it.adder == "Zoë")
            assert (model.settings.name, model.settings.height) == ("würfel", 0.5)
            assert (await zoe.meshes.fetch(model.hash)).layers.tolist() == [[[[255, 0, 0, 255], [0, 0, 255, 255]]]]
        await zoe.command("/visit moon")
        assert len([it for it in zoe.portals.values() if it.zone == "moon"]) == (version >= 2)
        await zoe.remove([it.id for it in here(zoe)])
        assert (await zoe.load_layout(saves / "layout.json")).added == len(facts["zones"]["moon"])
        for _, kind, _, position, _, tint in facts["zones"]["moon"]:
            assert any(
                (it.kind, it.tint) == (kind, tint) and math.dist(it.position, position) < 1e-4 for it in here(zoe)
            )


def here(session):
    return list(session.replica.zone.items.values())


async def test_a_world_from_a_later_version_is_refused_and_left_alone(saves):
    shutil.copytree(STORED / "1", saves)
    with closing(sqlite3.connect(saves / "world/world.db")) as db:
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    before = (saves / "world/world.db").read_bytes()
    with refused("version", "newer Warpgarden"):
        async with running(saves / "world"):
            pass
    assert (saves / "world/world.db").read_bytes() == before
