import logging

import pytest

from tests.worlds import across_nodes, configure, fire_at, heard, refused, running, teleport, until
from warpgarden_server.store import journal


@across_nodes
async def test_a_kick_ends_the_session_for_good_and_a_ban_and_a_mute_outlast_a_restart(folder):
    async with running(folder) as world:
        ada, bob, _ = await world.join("ada"), await world.join("bob"), await world.join("eve")
        with refused("forbidden", "Only admins"):
            await ada.command("/kick bob")
        await world.order("/kick BOB too loud")
        assert "too loud" in await until(lambda: bob.ended)
        await world.order("/mute bob")
        await world.order("/ban eve griefing")
        assert await ada.command("/who") == "ada in lab"
    async with running(folder) as world:
        with refused("forbidden", "banned.*griefing"):
            await world.join("Eve")
        bob, _ = await world.join("bob"), await world.join("ada")
        for talk in (bob.say("hi"), bob.command("/w ada hi")):
            with refused("forbidden", "muted"):
                await talk
        await world.order("/unmute bob")
        await world.order("/unban eve")
        await bob.say("hi")
        await world.join("eve")
    actions = [line.split(" ", 2)[2] for line in (folder / "admin.log").read_text().splitlines()]
    assert actions[:3] == ["console: /kick BOB too loud", "console: /mute bob", "console: /ban eve griefing"]


async def test_a_banned_address_is_kept_out_but_the_console_is_not(folder):
    async with running(folder) as world:
        ada = await world.join("ada")
        await world.order("/ban 127.0.0.0/8")
        assert "banned" in await until(lambda: ada.ended)
    async with running(folder) as world:
        with refused("forbidden", "banned"):
            await world.join("bob")
        await world.order("/unban 127.0.0.0/8")
        await world.join("bob")


async def test_an_invite_only_world_claims_no_name_for_a_stranger(folder):
    configure(folder, "invite_only = true")
    async with running(folder) as world:
        with refused("forbidden", "to invite ada"):
            await world.join("ada", secret="x" * 32)
        await world.order("/invite Ada")
        ada = await world.join("ada")
        await world.order("/uninvite ada")
        assert "invitation" in await until(lambda: ada.ended)


async def test_a_rollback_takes_back_one_players_edits_everywhere_and_pays_back(world):
    ada, eve = await world.join("ada"), await world.join("eve")
    await world.order("/op eve")
    coins, table, chair = eve.coins, await ada.place("table", (5, 0, 5)), await ada.place("chair", (8, 0, 8))
    await eve.remove(table.id)
    await eve.move(chair.id, (-8, 0, 8))
    await eve.paint(chair.id, "#000000")
    await eve.place("crate", (3, 0, -3))
    later = await ada.place("lamp", (-5, 0, -5))
    adas_coins = ada.coins
    await eve.command("/visit moon")
    await eve.place("wall", (20, 0, 0))
    assert "lab: 4 edits rolled back" in await world.order("/rollback eve 10")
    await until(lambda: not eve.items and eve.coins == coins and ada.coins == adas_coins - table.paid)
    assert dict(ada.items) == {it.id: it for it in (table, chair, later)}
    assert "no edits" in await world.order("/rollback eve 10")
    for minutes in ("nan", "-1", "soon"):
        with refused("invalid", "minutes"):
            await world.order(f"/rollback eve {minutes}")


async def test_a_block_lasts_and_a_whisper_reaches_only_its_two(folder):
    async with running(folder) as world:
        ada, _ = await world.join("ada"), await world.join("eve")
        await ada.command("/block eve")
    async with running(folder) as world:
        ada, bob, eve = [await world.join(name) for name in ("ada", "bob", "eve")]
        await eve.say("buy coins")
        await eve.command("/w ada psst")
        await bob.command("/w ada meet  me")
        await bob.say("done")
        await until(lambda: all("done" in heard(it) for it in (ada, bob, eve)))
        said = [[line.text for line in it.chat if line.name] for it in (ada, bob, eve)]
        assert said == [["meet  me", "done"], ["buy coins", "meet  me", "done"], ["buy coins", "psst", "done"]]


async def test_an_owner_clears_and_forbids_others_portals(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    await bob.command("/visit home:ada")

    async def fire():
        return await fire_at(bob, 0, (20, 2, bob.position[2]))

    await fire()
    assert "1 portal" in await ada.command("/portals clear")
    await fire()
    await ada.command("/portals forbid")
    await until(lambda: not any(it.owner == "bob" for it in bob.portals.values()))
    with refused("forbidden"):
        await fire()
    await ada.command("/trust bob")
    await fire()


async def test_unstuck_goes_to_the_arrival_and_then_home(world):
    ada = await world.join("ada")
    await teleport(world, ada, "vault", 6, 0, 6)
    await ada.command("/unstuck")
    assert ada.zone == "vault" and ada.position[0] < 2
    await ada.command("/unstuck")
    assert ada.zone == "home:ada"


@pytest.mark.parametrize(
    "text", ["a\n2030-01-01 00:00:00 Admin: /op eve", "\x1b[2Jb\x9b\u202e", "'); DROP TABLE bans;--"]
)
async def test_what_people_type_stays_one_plain_line(world, folder, caplog, text):
    caplog.set_level(logging.INFO, "warpgarden_server")
    ada, _ = await world.join("ada"), await world.join("eve")
    await ada.say(text)
    await world.order(f"/ban eve {text}")
    (logged,) = (folder / "admin.log").read_text().splitlines()
    for line in (*heard(ada), *caplog.messages, logged, await world.order("/bans")):
        assert line.isprintable()


async def test_a_rollback_drops_what_stood_on_its_items_and_doubles_nothing_that_was_rebuilt(world):
    ada, eve = await world.join("ada"), await world.join("eve")
    await world.order("/op eve")
    await eve.remove((await ada.place("tree", (-8, 0, 8))).id)
    await eve.place("table", (5, 0, 5))
    tree, lamp = await ada.place("tree", (-8, 0, 8)), await ada.place("lamp", (5, 3, 5))
    await world.order("/rollback eve 1")
    await ada.call("ping")
    assert {id: it.position[1] for id, it in ada.items.items()} == {tree.id: 0, lamp.id: 0} and lamp.position[1] > 0


async def test_nobody_can_edit_so_much_that_a_rollback_loses_track(world, monkeypatch):
    monkeypatch.setattr(journal, "KEPT_BYTES", 2000)
    eve = await world.join("eve")
    chair = await eve.place("chair", (5, 0, 5))
    with refused("limit", "in an hour"):
        for number in range(50):
            await eve.paint(chair.id, f"#0000{number:02}")
    await world.order("/rollback eve 60")
    await until(lambda: not eve.items)


@pytest.mark.parametrize(("muted", "most"), [(False, 8), (True, 1)])
async def test_the_servers_own_words_are_no_way_to_pester(world, muted, most):
    ada, eve = await world.join("ada"), await world.join("eve")
    await world.order("/mute eve" if muted else "/who")
    for _ in range(12):
        await eve.command("/trust ada")
    for _ in range(5):
        await world.join("eve")
    await ada.call("ping")
    assert 1 <= len(heard(ada)) <= most * len(world.servers)  # each node counts for itself


async def test_a_muted_player_writes_no_sign_and_names_no_room_but_still_builds(world, folder):
    bob = await world.join("bob")
    await bob.command("/room den")
    sign = (await bob.place("sign", (0, 0, -2))).id
    await bob.configure(sign, text="Rude words")
    await bob.save_layout(folder / "rude.json")
    await world.order("/mute bob")
    for attempt in (
        lambda: bob.configure(sign, text="Ruder words"),
        lambda: bob.load_layout(folder / "rude.json"),
        lambda: bob.command("/room rude"),
        lambda: bob.command("/renameroom den rude"),
        lambda: bob.call("make_room", "rude", (8, 4, 8)),
    ):
        with refused("forbidden", "muted"):
            await attempt()
    await bob.configure(sign, text="")
    assert "is now" in await bob.command("/room den 20 6 20")
