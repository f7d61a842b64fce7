"""Letters, the guest book and the card as the window has them."""

import pytest

from tests.worlds import until


@pytest.fixture
async def bob(world):
    """He has written to ada while she was away."""
    await world.join("ada", avatar=False)
    bob = await world.join("bob")
    await bob.command("/mail ada Come and see my pond")
    return bob


async def test_the_card_takes_no_key_and_the_flag_stays_up_until_the_letter_is_read_and_answered(bob, player):
    me = player.session
    box = await me.place("mailbox", (me.position[0], 0, me.position[2] - 1.8))
    await player.shows("While you were away")
    await player.shows("E  Read 1 new letter")
    assert not any("/mail" in it for it in player.frame())
    assert (player.scene.atlas["lab"].flipped, bob.replica.zone.flipped) == ({box.id}, set())
    player.press("E")
    await player.click_on("Come and see my pond")
    await player.until(lambda: not player.scene.atlas["lab"].flipped)
    await player.click_on("Answer")
    await player.click_on("Thank you!")
    player.game.text_input.type(" Soon.")
    player.press("ESCAPE")
    await player.click_on("Answer")
    player.press("ENTER")
    await player.shows("You left bob a letter.")
    assert [(it.name, it.text) for it in await bob.mail()] == [("ada", "Thank you! Soon.")]
    await player.click_on("Delete")
    await player.shows("You have no letters")
    player.press("ESCAPE")
    await player.shows("E  Open your mailbox")
    assert "While you were away" not in player.frame()


async def test_a_gamepad_writes_at_a_friends_mailbox_and_in_their_guest_book(bob, player):
    me = player.session
    ahead = (me.position[0], 0, me.position[2] - 1.8)
    box = await bob.place("mailbox", ahead)
    await player.shows("Write to bob")
    player.press_pad("x", *["down"] * 4, "right", "a", "down", "a", *["down"] * 3, "a")
    await until(lambda: bob.replica.unread)
    assert (await bob.mail())[0].text == "bo"
    await bob.remove(box.id)
    book = await bob.place("guest_book", ahead)
    await player.shows("Open bob's guest book")
    player.press_pad("x", "a", "a", "up", "up", "a")
    await player.shows("just now")
    assert [(it.name, it.text) for it in await me.guest_book(book.id)] == [("ada", "I was here!")]
    player.press_pad("a", "down", "a")
    await player.shows("Nobody has written here yet.")


async def test_a_visitor_sees_the_flag_that_their_own_letter_has_raised(world, player):
    bob = await world.join("bob")
    box = await bob.place("mailbox", (player.session.position[0], 0, player.session.position[2] - 1.8))
    await player.shows("E  Write to bob")
    assert not player.scene.atlas["lab"].flipped
    player.press("E")
    await player.click_on("Hello!")
    player.press("ENTER")
    await player.until(lambda: player.scene.atlas["lab"].flipped == {box.id})
