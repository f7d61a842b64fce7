import sqlite3
from contextlib import closing

import pytest

from tests.worlds import across_nodes, admin_log, configure, refused, running
from warpgarden_server.store.places import FIRST_PAGE, PAGE


async def zones(session, search=""):
    return [it.zone for it in await session.places(search)]


async def people(session, search=""):
    return {it.name: it for it in await session.call("people", search)}


async def test_places_are_those_that_i_may_visit_with_the_latest_visited_first(world):
    ada, bob, cy = [await world.join(name) for name in ("ada", "bob", "cy")]
    await bob.command("/room den")
    await bob.call("set_title", "planet:bob", "Moon Base")
    for server in world.servers:
        await server.visits.look()
    places = await ada.places()
    assert [it.zone for it in places[:2]] == ["planet:ada", "home:ada"]
    assert [it.owner for it in places[-5:]] == ["bob", "bob", "bob", "cy", "cy"]
    assert {("lab", "Lab", None, 2), ("room:bob/den", "Den", "bob", 1), ("planet:bob", "Moon Base", "bob", 0)} < {
        *places
    }
    assert (await zones(ada, "BASE"))[0] == "planet:bob" and await zones(ada, "%") == []

    await bob.command("/close")
    assert await zones(ada, "bob") == [] and await ada.call("places_of", "bob") == ()
    assert (await people(ada))["bob"].place is None
    with refused("forbidden"):
        await ada.call("look_at_place", "room:bob/den")
    await bob.command("/trust ada")
    assert len(await zones(ada, "bob")) == 3 and await zones(cy, "bob") == []
    assert "cottage" in {it.kind for it in (await ada.call("look_at_place", "planet:bob")).items}

    before = await ada.places()
    await cy.command("/block ada")
    assert await ada.places() == before and await zones(cy, "ada") == []


async def test_a_search_ignores_the_case_of_a_title_in_any_script(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    await bob.call("set_title", "planet:bob", "Große Луна")
    for search, found in (("GROSSE", ["planet:bob"]), ("луна", ["planet:bob"]), ("марс", [])):
        assert [it.zone for it in (await ada.call("planets", search)).places] == found


@pytest.mark.own_database
async def test_pages_follow_the_index_and_miss_no_planet(folder):
    async with running(folder) as world:
        ada = await world.join("ada")
        with closing(sqlite3.connect(folder / "world.db")) as db, db:
            rows = [(f"p{it:02}", it // 7) for it in range(60)]
            db.executemany("INSERT INTO players (key, name, secret_hash, visited_at) VALUES (?1, ?1, '', ?2)", rows)
            plan = str(db.execute(f"EXPLAIN QUERY PLAN {PAGE}", ("ada", *FIRST_PAGE, 0, "", 25)).fetchall())
        assert "SEARCH players USING INDEX players_by_visit" in plan and "TEMP B-TREE" not in plan
        planets = [it for it in await zones(ada) if it.startswith("planet:p")]
        assert planets == [f"planet:p{it:02}" for it in reversed(range(60))]
        assert list(await people(ada, "p07")) == ["p07"] and await people(ada) == {}


async def test_the_picture_of_a_dark_zone_shows_nothing_in_it(folder):
    configure(folder, 'zones.cellar = { kind = "room", build = "everyone", sight = "cone" }')
    async with running(folder) as world:
        ada = await world.join("ada")
        await ada.command("/visit cellar")
        await ada.place("chair", (3, 0, 3))
        assert (await ada.call("look_at_place", "cellar"))[1:] == ((), True)


@across_nodes
async def test_a_friend_is_starred_trusted_or_linked_and_is_listed_while_away(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    for name in ("cy", "di", "stranger"):
        await world.join(name, avatar=False)
    await ada.call("star", "CY")
    await ada.command("/trust di")
    await bob.command("/link ada")
    assert (await people(ada))["bob"][-2:] == (True, False) and not (await people(ada))["bob"].is_friend
    await ada.command("/link bob")
    known = await people(ada)
    assert [(it.name, it.is_playing, it.is_friend) for it in known.values()] == [
        ("bob", True, True),
        ("cy", False, True),
        ("di", False, True),
    ]
    await ada.unlink(known["bob"].gate)
    await ada.call("star", "cy", False)
    await ada.command("/block di")
    assert {name: it.is_friend for name, it in (await people(ada)).items()} == {"bob": False, "di": False}


async def test_a_report_waits_for_an_admin_who_is_away_and_is_limited(folder):
    async with running(folder) as world:
        ada, bob, boss = await world.join("ada"), await world.join("bob"), await world.join("boss", avatar=False)
        assert "host's log" in await ada.call("report", "bob", "Rude.")
        for line in ("/op boss", "/op bob", "/mute ada"):
            await world.order(line)
        await boss.command("/block ada")
        for text in ("Again.", "And\nagain."):
            assert "admins have" in await ada.call("report", "bob", text)
        with refused("limit", "3 reports"):
            await ada.call("report", "bob", "More.")
        letters = await (await world.join("boss")).mail()
        assert [it[:2] for it in letters] == [
            ("ada", "Report about bob: Again."),
            ("ada", "Report about bob: And again."),
        ]
        assert await bob.mail() == []
    assert "ada: reported bob: Rude." in admin_log(folder)
