"""The window shows titles and plain words, where scripts get names, numbers and commands."""

import re

import pytest

from warpgarden_client.modes.wording import reworded
from warpgarden_shared.errors import Refused

ID = re.compile(r"(planet|home|room|course|copy):\S|(item|gate|prop) \d+\b(?! of)|[a-z]_[a-z]|\blab\b|/visit")

SENTENCES = {
    "You are in planet:bob.": "You are on bob's planet.",
    "Undone: a wall in home:ada.": "Undone: a wall in your home.",
    "You are with bob in copy:3/room:bob/big_den.": "You are with bob in Big den (bob's room).",
    "Only bob and those whom they /trust may build in lab.": "Only bob and those whom they trust may build in Lab.",
    "lab is a room, and only a planet has ground to shape.": "Lab is a room, and only a planet has ground to shape.",
    "That guest_book belongs to the_mole.": "That guest book belongs to the_mole.",
    "You no longer hear bob. /unblock bob ends that.": "You no longer hear bob. Unblock them to end that.",
    "There is no item 12 in home:bob.": "That item is no longer there.",
    "bob trusts you to build on their planet. /visit planet:bob": "bob trusts you to build on their planet.",
    "bob asks you to play “Run in lab”: /play home:bob bob": "bob asks you to play “Run in lab”.",
    "Agree in Places and friends, or type /link bob.": "Agree in Places and friends.",
    "bob is banned, and no new name is taken from 10.0.0.2. /ban 10.0.0.2 bans everyone there.": (
        "bob is banned, and no new name is taken from 10.0.0.2."
    ),
    "It is closed. /invitation opens it again.": "It is closed. Invite friends opens it again.",
    "bob is not banned. /bans lists who is.": "bob is not banned.",
    "To go ahead, type /deleteroom room:ada/den confirm": "To go ahead, type /deleteroom den confirm",
}
OWN_WORDS = (
    "Announcement: meet in home:ada, or /visit planet:bob",
    "From bob (new): the guest_book is in lab",
    "bob has put “home:ada” in the gallery.",
    "There is no zone 'home:nobody'.",
    "lab joined.",
)


async def test_the_games_words_are_reworded_and_a_players_are_not(world):
    ada = await world.join("ada")
    assert {it: reworded(ada, it) for it in SENTENCES} == SENTENCES
    assert tuple(reworded(ada, it) for it in OWN_WORDS) == OWN_WORDS


async def test_a_new_title_shows_at_once_with_whose_place_it_is(world, player):
    bob = await world.join("bob")
    await player.session.command("/visit bob")
    await player.until(lambda: "planet:bob" in player.session.replica.titles)
    assert "bob's planet" in player.frame()
    await bob.call("set_title", "planet:bob", "Lab")
    await player.shows("Lab (bob's planet)")


@pytest.fixture
def labels(player):
    """Every text of every frame that the test draws."""
    seen, frame = set(), player.frame

    def noting():
        seen.update(texts := frame())
        return texts

    player.frame = noting
    return seen


async def test_no_screen_shows_an_id(world, player, labels):
    from warpgarden_client.modes.building.gates import GatePanel

    me, game, bob = player.session, player.game, await world.join("bob")

    async def run(line):
        """As a button or the chat would, with what comes of it."""
        try:
            game.chat.add(await me.command(line))
        except Refused as refusal:
            game.chat.warn(refusal.message)
        player.frame()

    async def show(*actions):
        for action in actions:
            game.act("", action)
            await me.call("who")  # by whose answer the panel has its own
            player.frame()
            player.frame()
        game.modes.switch(game.modes.walk)

    await bob.command("/room back_room")
    await bob.command("/trust ada")
    for line in (
        *("/who", "/weather rain", "/planet radius 30", "/meet bob"),
        *("/roomgate room:bob/back_room", "/room music_room", "/rooms", "/renameroom music_room den", "/home"),
        *("/roomgate den", "/undo", "/publish", "/link bob", "/planet"),
        *(
            "/deleteroom den confirm",
            "/visit bob",
        ),
    ):
        await run(line)
    game.act("", "people")
    await player.shows("Rename")
    await show()
    await show("courses")
    await show("planet")
    await run("/home")
    await player.until(lambda: me.zone == "home:ada")
    await show("build", "layouts")
    await bob.command("/untrust ada")
    await run("/visit home:bob")
    await player.until(lambda: me.zone == "home:bob")
    game.act("", "build")
    player.point_at(0, 0, -2)
    player.frame()
    await run("/visit ada")
    await player.until(lambda: me.zone == "planet:ada")
    gate = next(it for it in me.replica.zone.gates.values() if not me.replica.catalogue[it.kind].fixture)
    game.modes.switch(GatePanel(me, game.calls.submit, gate, game.modes.walk))
    await player.shows("Nowhere (now bob's planet)")

    assert {"· You are with bob in Back room (bob's room).", "· You are in your home."} <= labels
    assert [it for it in labels if ID.search(it)] == []


async def test_a_title_in_a_panels_refusal_stays_as_it_was_written(world, player):
    await (await world.join("bob")).call("set_title", "home:bob", "Nap in lab now")
    await player.session.titles.fetch(["home:bob"])
    player.game.features.commands.show_house_rules()
    player.game.mode._run("/time home:bob noon")
    await player.shows("the sky of Nap in lab now")
