from unittest.mock import Mock, patch

import pytest

from tests.shared.protocol.test_invitation_link import LINK, TEXT
from warpgarden_client.settings.settings import Preferences, Settings


@pytest.fixture
def menus(context):
    from warpgarden_client.menus.menu import Menus
    from warpgarden_client.ui.gui import Gui

    gui = Gui(context)
    gui.fit((1280, 720))
    return Menus(gui, Preferences(Settings(recent_servers=("garden.example",))))


@pytest.fixture
def open_join(menus):
    """Takes the clipboard's text. Gives the menu, its clipboard, and what it joins with."""
    from warpgarden_client.menus.start.join import JoinMenu

    def open_join(copied, clicked=""):
        clipboard, join = Mock(return_value=copied), Mock()
        with patch("warpgarden_client.menus.start.join.NearbyWorlds", return_value=Mock(worlds=list)):
            return JoinMenu(menus, join, clipboard, clicked), clipboard, join

    return open_join


def words_in(menu):
    gui = menu.menus.gui
    with patch.object(gui, "text", wraps=gui.text) as text:
        menu.declare(gui)
    gui.draw()
    return " ".join(call.args[0] for call in text.call_args_list)


def test_a_cut_off_link_on_the_clipboard_is_said_to_be_and_enter_joins_no_other_world(open_join):
    menu, clipboard, join = open_join(TEXT[:70])
    menu.confirm()
    assert "cut off" in words_in(menu) and not join.called
    clipboard.return_value = TEXT
    menu.on_activate()
    menu.confirm()
    assert "cut off" not in words_in(menu)
    join.assert_called_once_with(TEXT)


@pytest.mark.parametrize("copied", ["warpgarden: Cannot reach it.", "a" * 60])
def test_whatever_else_is_on_the_clipboard_is_passed_over(open_join, copied):
    menu, _, join = open_join(copied)
    menu.confirm()
    assert "That invitation" not in words_in(menu)
    join.assert_called_once_with("garden.example")


@pytest.mark.parametrize("is_pasted", [True, False])
def test_a_whole_link_takes_the_place_of_one_that_was_refused(open_join, is_pasted):
    menu, clipboard, join = open_join("")
    menu.text_input.type(TEXT[:70])
    menu.confirm()
    assert "cut off" in words_in(menu)
    if is_pasted:
        menu.text_input.type(TEXT)
    else:
        clipboard.return_value = TEXT
        menu.on_activate()
    menu.confirm()
    join.assert_called_once_with(TEXT)


def test_a_link_that_was_clicked_is_offered_before_one_that_was_copied(open_join):
    clicked = str(LINK._replace(token=b"newer link"))
    menu, _, join = open_join(TEXT, clicked)
    assert "you clicked" in words_in(menu) and "you copied" not in words_in(menu) and not join.called
    menu.confirm()
    join.assert_called_once_with(clicked)


@pytest.mark.parametrize(
    ("address", "note"),
    [
        (TEXT, "the link that you came by"),
        ("ws://192.168.1.20:7470", "only on this network"),
        ("localhost", "only on this machine"),
        ("wss://garden.example", "the address that you came by"),
    ],
)
def test_a_player_who_passes_on_the_way_in_is_told_how_far_it_reaches(menus, address, note):
    from warpgarden_client.menus.invite import PassOnMenu

    copy = Mock()
    assert note in words_in(PassOnMenu(menus, address, copy))
    copy.assert_called_once_with(address)
