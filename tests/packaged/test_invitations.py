"""The bundle's tunnel, its announcements and its links."""

import json
import math
import os
import subprocess
from contextlib import nullcontext

import pytest

from tests.e2e.watching import joined, resting
from tests.invitations import LINK
from tests.packaged.bundle import UNDER_WINE
from tests.packaged.menus import choose_name, host_from_the_menu
from tests.processes import PATIENCE, wait_for
from tests.worlds import configure

pytestmark = pytest.mark.timeout(300)


def open_as_the_system_does(friend, link):
    """A process that may end before the game does."""
    command, env = ["xdg-open", link], friend.environment | {"PATH": os.defpath, "XDG_CURRENT_DESKTOP": "X-Generic"}
    if UNDER_WINE:  # Windows shows a user's classes among everyone's, where links are looked up. Wine 8 does not
        copy = ["wine", "reg", "copy", r"HKCU\Software\Classes\warpgarden", r"HKCR\warpgarden", "/s", "/f"]
        subprocess.run(copy, env=env, check=True, timeout=PATIENCE)
        command = ["wine", "start", link]
    return friend.process(command, env=env, **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL))


def test_one_copy_invites_and_another_joins_by_the_link_and_stands_beside_it(friend):
    ada, bob = friend("ada"), friend("bob")
    with ada.double_clicked() as game:
        world = host_from_the_menu(ada, "ada")
        ada.picture("ada-before-inviting")
        ada.screen.choose_in_menu("Invite friends")
        link = wait_for(lambda: LINK.fullmatch(ada.screen.copied()))[0]
        ada.picture("ada-invites")
        with (
            nullcontext() if UNDER_WINE else bob.screen.clipboard(f"come over! <{link}>".encode()),  # Wine has one
            bob.double_clicked() as guest,
            joined(world.console_access().address, "watcher", avatar=False) as (watcher, _),
        ):
            choose_name(bob, "bob")
            bob.screen.press("Down", "Down", "Return")  # Join
            bob.picture("bob-is-offered-the-link")
            bob.screen.press("Return")
            bob.focus("Warpgarden: bob in my garden")
            wait_for(lambda: "bob" in watcher.players)
            assert math.dist(resting(watcher, "bob"), resting(watcher, "ada")) < 4
            bob.picture("bob-beside-ada")
            assert "bob is connected directly" in ada.succeed("console", "/invitation", "--world", world.path)
            bob.screen.press_close_button()
            assert guest.wait(PATIENCE) == 0
        wait_for(lambda: len(ada.succeed("console", "/who", "--world", world.path).splitlines()) == 1)
        ada.screen.press_close_button()
        assert game.wait(PATIENCE) == 0
    assert "Traceback" not in ada.log() + bob.log()


def test_a_server_is_found_and_its_link_opens_the_game_once_the_player_agrees(friend, folder):
    ada, bob = friend("ada"), friend("bob")
    configure(folder, 'name = "Fernhill"\nnetwork.announce = true')
    with ada.started("host", "--invite", "--world", folder, "--bind", "127.0.0.1", "--port", 0) as server:
        address, link = (server.stdout.readline().strip() for _ in range(2))
        assert LINK.fullmatch(link), server.stderr.read()
        found = wait_for(lambda: json.loads(bob.succeed("find", "--json")))
        assert found == [{"name": "Fernhill", "address": address, "players": 0}]

        with bob.double_clicked() as game:
            choose_name(bob, "bob")
            bob.screen.press("Down", "Down", "Return")  # Join
            bob.picture("bob-finds-a-world")
            bob.screen.press("Up", "Up", "Return")  # Let a clicked link open the game
            bob.picture("bob-agrees")
            bob.screen.press_close_button()
            assert game.wait(PATIENCE) == 0
        with open_as_the_system_does(bob, link):
            bob.focus("^Warpgarden$")
            try:
                bob.picture("bob-clicked-a-link")
                bob.screen.press("Return")
                bob.focus("Warpgarden: bob in Fernhill")
            finally:
                bob.screen.press_close_button()
            wait_for(lambda: not bob.screen.titled("Warpgarden"))
