"""From Invite friends in one window to standing beside each other in two."""

import tomllib

import pytest

from tests.e2e.desktop import desktop
from tests.e2e.watching import hue_pixels, save_shot, shows_dialog, watching
from tests.invitations import LINK, inviting
from tests.processes import wait_for
from tests.worlds import configure
from warpgarden_server.folder import WorldFolder

pytestmark = pytest.mark.usefixtures("has_windows", "isolated")

RENEW, OPEN_LINKS = (500, 542), (500, 532)


def test_a_friend_joins_by_the_link_that_invite_copies_and_finds_the_world_again_by_name(folder, tmp_path):
    configure(folder, 'name = "Fernhill"\nnetwork.relays = []')
    bobs = tmp_path / "bob's"
    bobs.mkdir()
    (bobs / "settings.toml").write_text('name = "bob"\n')

    def bobs_settings():
        return tomllib.loads((bobs / "settings.toml").read_text())

    with desktop() as ada, desktop() as bob, ada.running("play", "--world", folder, "--name", "ada"):
        ada.enter("/visit moon")
        ada.choose_in_menu("Invite friends")
        link = wait_for(lambda: LINK.fullmatch(ada.copied()))[0]
        with (
            bob.clipboard(f'ada: come over! "{link}"\n'.encode()),
            bob.running(title="Warpgarden", WARPGARDEN_SAVES=bobs),
            watching(WorldFolder(folder).console_access().address) as watcher,
        ):
            bob.press("Down", "Down", "Return")  # Join
            save_shot(bob, "join-offers-the-clipboard")
            bob.press("Return")
            wait_for(lambda: bob.titled("Warpgarden: bob in Fernhill"))
            wait_for(lambda: hue_pixels(bob, "ada") > 300)
            assert wait_for(lambda: bobs_settings().get("recent_servers")) == [link]
            assert list(bobs_settings()["world_names"].values()) == ["Fernhill"]
            save_shot(bob, "arrived-by-invitation")
            save_shot(ada, "invite-friends")
            assert "ada" not in watcher.players and "bob" not in watcher.players  # both are on the moon

            ada.click(*RENEW)
            ada.do("sleep", 0.5, "key", "r")
            wait_for(lambda: LINK.fullmatch(text := ada.copied()) and text != link)
            bob.choose_in_menu("Leave")
            wait_for(lambda: not bob.titled("Warpgarden: "))
        with bob.running(title="Warpgarden", WARPGARDEN_SAVES=bobs):
            bob.press("Down", "Down", "Return")
            save_shot(bob, "join-remembers")
            bob.press("Return")
            wait_for(lambda: bob.titled("Warpgarden: bob in Fernhill"))


def test_a_link_from_the_system_is_only_put_in_the_join_box_whatever_follows_it(folder, saves, tmp_path):
    configure(folder, "network.relays = []")
    saves.mkdir()
    (saves / "settings.toml").write_text('name = "bob"\n')
    folders = {"XDG_DATA_HOME": tmp_path / "data", "XDG_CONFIG_HOME": tmp_path / "config"}
    associations = tmp_path / "config/mimeapps.list"
    with (
        inviting(folder, "--port", 0) as (_, link),
        desktop() as bob,
        bob.running(f"{link}/", "--name", "eve", "--world", tmp_path / "made", title="Warpgarden", **folders),
    ):
        wait_for(lambda: shows_dialog(bob))
        assert not bob.titled("Warpgarden: ") and not associations.exists()
        bob.click(*OPEN_LINKS)
        wait_for(lambda: associations.exists() and "x-scheme-handler/warpgarden" in associations.read_text())
        bob.press("Return")
        wait_for(lambda: bob.titled("Warpgarden: bob in"))
    assert not (tmp_path / "made").exists()
