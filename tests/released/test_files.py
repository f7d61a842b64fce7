"""What the release stored opens whole. When this fails, mend the reader: never make the files anew."""

import asyncio
import json
import math
import shutil
import time
from pathlib import Path

import pytest
from pytest import approx

from tests.processes import PATIENCE, succeed
from tests.raw import SECRET, call, get, raw
from tests.worlds import heard, refused, running, until
from warpgarden_client.settings.bindings import ACTIONS
from warpgarden_client.settings.settings import read_settings

FILES = Path(__file__).parent / "data/files"
FACTS = json.loads((FILES / "facts.json").read_text())
DAY_SECONDS = 31_536_000


@pytest.fixture(autouse=True)
def stored(saves):
    shutil.copytree(FILES, saves)


def rows(session):
    here = sorted((it for it in session.items.values() if it.zone == session.zone), key=lambda it: it.id)
    return [[it.id, it.kind, it.owner, it.tint, *it.position, *it.rotation] for it in here]


@pytest.mark.parametrize("source", ["folder", "backup"])
@pytest.mark.own_database
async def test_the_world_is_as_it_was_left(saves, source):
    folder = saves / "world"
    if source == "backup":
        succeed("restore", saves / "backup.zip", "--world", folder := saves / "restored")
    async with asyncio.timeout(2 * PATIENCE), running(folder) as world:
        # Each is let in by the secret in secrets.db.
        zoe, bob, cy, mutt = players = [await world.join(name) for name in ("zoë", "bob", "cy", "mutt")]
        assert {it.name: it.coins for it in players} == FACTS["coins"]
        await check_places(zoe, cy)
        await check_world_toml(world)
        await check_people(world, zoe, bob, cy, mutt)
        await check_history(bob)


async def check_places(zoe, cy):
    assert (zoe.zone, cy.zone) == ("moon", "home:bob") and math.dist(zoe.position, FACTS["stands"]) < 1e-3
    hour = 0.75 + (time.time() - FACTS["made_at"]) / DAY_SECONDS
    assert zoe.sky.weather == "snow" and abs(math.remainder(zoe.sky.hour - hour, 1)) < 1e-3
    assert [link[:3] for link in map(list, await zoe.call("links"))] == [[*FACTS["gates"], "lab"]]
    assert [zoe.portals[-gate].zone for gate in FACTS["gates"]] == ["moon", "lab"]
    for zone, items in FACTS["zones"].items():
        await zoe.command(f"/visit {zone}")
        assert rows(zoe) == items, zone


async def check_world_toml(world):
    async with raw(world, origin="https://garden.example") as websocket:
        error, welcome = await call(websocket, "hello", 1, "guest", SECRET)  # invited, and here for the first time
    assert error is None and (welcome["world"], welcome["zones"]) == ("Kept garden", ["lab", "moon", "cellar"])
    assert welcome["speeds"] == {"walk": 4.5, "run": 11}
    assert welcome["pace"] == {"day_seconds": DAY_SECONDS, "transition_seconds": 30}
    assert list(welcome["rates"].values()) == [501, 102, 103, 104, 105]
    assert [(it["index"], it["price"]) for it in welcome["catalogue"] if it["name"] == "lantern"] == [(1001, 7)]
    guest = await world.join("guest", secret=SECRET)
    assert (guest.zone, guest.coins) == ("lab", 4321)
    assert [it.kind for it in (await until(lambda: guest.props)).values()] == ["ball"]
    assert (await get(f"{world.address}/metrics"))[0] == 200
    await guest.command("/visit cellar")
    assert (guest.sky.hour, guest.sky.weather) == (0.125, "rain")
    with refused("forbidden"):
        await guest.place("lantern", (2, 0, 2))


async def check_people(world, zoe, bob, cy, mutt):
    with refused("name_taken"):
        await world.join("bob", secret="x" * 32)
    with refused("forbidden", "rude"):
        await world.join("troll")
    with refused("forbidden"):
        await world.join("uninvited")
    bans = await zoe.command("/bans")
    assert "192.0.2.128/25" in bans and "noisy" in bans
    with refused("forbidden"):
        await bob.command("/bans")
    with refused("forbidden"):
        await mutt.say("muted")
    await cy.say("blocked")
    await zoe.say("heard")
    await until(lambda: "heard" in heard(bob))
    assert "blocked" in heard(zoe) and "blocked" not in heard(bob)

    with refused("forbidden"):
        await mutt.command("/visit planet:bob")
    await cy.paint(FACTS["zones"]["home:bob"][0][0], "#123456")  # bob's, who trusts cy
    await mutt.command("/visit home:cy")
    mutt.look_at((mutt.position[0], 50, mutt.position[2] - 1))
    with refused("forbidden"):
        await mutt.fire_portal(0)


async def check_history(bob):
    coins = bob.coins
    await bob.redo()
    assert rows(bob)[-1][4:7] == FACTS["redoable"] and bob.coins == coins - 7
    await bob.undo()
    await bob.undo()
    assert FACTS["undoable"] not in bob.items and bob.coins == coins + 7


async def test_the_layouts_load_with_their_tints_their_link_and_their_placeholders(saves):
    (saves / "world/world.db").unlink()
    async with asyncio.timeout(2 * PATIENCE), running(saves / "world") as world:
        await world.order("/invite ada")
        ada = await world.join("ada")
        for zone in ("lab", "moon"):
            await ada.command(f"/visit {zone}")
            report = await ada.load_layout(saves / f"layouts/{zone}.json")
            assert (report.added, list(report.unknown)) == (len(FACTS["zones"][zone]), ["piano"])
            for (_, kind, _, tint, *pose), was in zip(rows(ada), FACTS["zones"][zone], strict=True):
                assert (kind, tint) == (was[1], was[3]) and pose == approx(was[4:], abs=1e-5)
        assert [link[2] for link in await ada.call("links")] == ["lab"]
        await ada.save_layout(saves / "again.json")
    assert (4242, "Piano (Clone)") in saved_kinds(saves / "again.json")


@pytest.mark.own_database
async def test_a_stored_placeholder_is_saved_as_it_came(saves):
    async with asyncio.timeout(2 * PATIENCE), running(saves / "world") as world:
        await (await world.join("zoë")).save_layout(saves / "again.json")
    assert saved_kinds(saves / "again.json") == saved_kinds(saves / "layouts/moon.json")


def saved_kinds(path):
    return [(it["index"], it["name"]) for it in json.loads(path.read_text(encoding="utf-8"))["savePlace"]]


def test_every_setting_is_read():
    def check(value, released):
        if isinstance(released, dict):
            for key, inner in released.items():
                check(value[key] if isinstance(value, dict) else getattr(value, key), inner)
        else:
            assert (list(value) if isinstance(released, list) else value) == released

    check(read_settings(), FACTS["settings"])


def test_every_released_action_can_still_be_bound_in_the_settings():
    released = """forward left back right run jump look_left look_right look_up look_down chat command build map
    fine menu help screenshot figures camera full_screen first_portal second_portal clear_portals
    use people wave cheer bow dance next_kind search empty_hand grid joined copy delete link undo
    redo layouts kind_1 kind_2 kind_3 kind_4 kind_5 kind_6 kind_7 kind_8 kind_9"""
    assert set(released.split()) <= ACTIONS.keys()
