"""The menus, chat and keys, through a real window."""

import math
import tomllib

import pytest
from PIL import Image

from tests.e2e.desktop import desktop
from tests.e2e.watching import joined, resting, save_shot, watching
from tests.processes import PATIENCE, hosting, wait_for
from warpgarden_server.folder import WorldFolder

pytestmark = pytest.mark.usefixtures("has_windows")

PURPLE, DARKEST_SKIN = (812, 338), (784, 398)
FORWARD_KEY, AZERTY = (200, 172), (195, 616)
FIRST_PERSON = (320, 187)


def settings(saves):
    file = saves / "settings.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.exists() else {}


def walks(screen, watcher, key):
    start = resting(watcher, "ada")
    screen.do("keydown", key, "sleep", 0.4, "keyup", key)
    return math.dist(resting(watcher, "ada"), start) > 0.5


def test_a_newcomer_names_themselves_makes_a_world_leaves_it_and_joins_a_friends(folder, saves, isolated):
    own = WorldFolder(saves / "worlds" / "my garden")
    with desktop() as ada, hosting(folder) as (_, address), ada.running(title="Warpgarden") as game:
        ada.do("key", "--repeat", 30, "--delay", 1, "BackSpace", "type", "ada b")
        ada.press("Return")
        save_shot(ada, "menu-bad-name")
        assert not settings(saves)
        ada.press("BackSpace", "BackSpace")
        ada.click(*PURPLE)
        ada.click(*DARKEST_SKIN)
        ada.press("Return")
        chosen = wait_for(lambda: settings(saves))
        outfit = chosen.pop("outfit")
        assert chosen == {"name": "ada", "clothes": "#9b7ede", "skin": "#654028"}

        ada.press("Return")  # Play
        ada.submit("my garden")
        wait_for(lambda: ada.titled("Warpgarden: ada in my garden"))
        with watching(own.console_access().address) as watcher:
            assert watcher.players["ada"].appearance.look == ("#9b7ede", "#654028")
            assert outfit.items() < watcher.players["ada"].outfit.items()
        ada.do("keydown", "w")
        wait_for(lambda: settings(saves).get("hints_done") == ["walk"])
        ada.do("keyup", "w")
        ada.choose_in_menu("Leave")
        wait_for(lambda: not ada.titled("Warpgarden: ") and own.console_access() is None)

        ada.press("Down", "Down", "Return")  # Join
        ada.submit("127.0.0.1:1")
        ada.do("sleep", 1)
        save_shot(ada, "menu-cannot-reach")
        ada.press("Escape", "BackSpace")
        ada.submit(address.rpartition(":")[2])
        wait_for(lambda: settings(saves).get("recent_servers") == [address.removeprefix("ws://")])
        ada.press("F2")
        with Image.open(wait_for(lambda: next(saves.glob("screenshots/*.png"), None))) as picture:
            assert picture.size == (1280, 720) and len(picture.getcolors(2**24)) > 100
        ada.choose_in_menu("Quit")
        assert (game.wait(PATIENCE), game.stderr.read()) == (0, "")


def test_chat_completes_recalls_and_pastes_and_tab_goes_to_someone_who_sees_a_wave_and_a_seat(folder):
    with (
        desktop() as ada,
        hosting(folder) as (_, address),
        ada.running("join", address, "--name", "ada"),
        joined(address, "bobbin") as (bob, run),
    ):

        def says(text):
            wait_for(lambda: ("ada", text) in bob.chat)

        ada.enter("helo")
        ada.do("key", "Return", "key", "Up", "key", "Left")
        ada.submit("l")
        says("hello")
        ada.do("type", "/w b")
        ada.press("Tab")
        ada.submit("psst")
        says("psst")
        assert bob.replica.chat[-1][1].to == "bobbin"
        with ada.clipboard("안녕 你好\nПривет café".encode()):
            ada.press("Return", "ctrl+v", "Return")
            says("안녕 你好 Привет café")

        run(bob.command("/visit moon"))
        ada.press("Tab")
        save_shot(ada, "people")
        wait_for(lambda: ada.click(*FIRST_PERSON) or "ada" in bob.players)
        x, y, z = resting(bob, "ada")
        assert math.dist((x, y, z), bob.position) < 3
        ada.press("1")
        wait_for(lambda: bob.players["ada"].appearance.gesture == "wave")
        chair = run(bob.place("chair", (x - 1.2, y, z)))
        wait_for(lambda: ada.press("e") or bob.players["ada"].appearance.seat)
        assert bob.players["ada"].appearance.seat.item == chair.id
        save_shot(ada, "sitting")


def test_a_key_is_rebound_and_kept_and_walking_works_in_other_layouts(folder, saves):
    saves.mkdir()
    (saves / "settings.toml").write_text("# mine\nminimap = false\n")
    with desktop() as ada, hosting(folder) as (_, address), watching(address) as watcher:
        with ada.running("join", address, "--name", "ada"):
            ada.press("F1")
            save_shot(ada, "keys")
            ada.click(*FORWARD_KEY)
            ada.do("sleep", 0.7)
            ada.click(FORWARD_KEY[0], FORWARD_KEY[1] + 30)  # another row: which is no key for this one
            ada.do("sleep", 0.7)
            ada.click(*FORWARD_KEY)
            ada.click(*FORWARD_KEY)
            ada.press("i", "F1")
            assert settings(saves)["keys"] == {"forward": ["I"], "pick": ["W"]}  # which had that key
            assert [walks(ada, watcher, key) for key in "wi"] == [False, True]
        assert (saves / "settings.toml").read_text().startswith("# mine\nminimap = false\n")

        ada.set_layout("ru")
        with ada.running("join", address, "--name", "ada", LANG="C.UTF-8"):
            assert walks(ada, watcher, "Cyrillic_sha")  # where I is
            ada.press("Return", "Cyrillic_de", "Cyrillic_a", "Return")
            wait_for(lambda: ("ada", "да") in watcher.chat)
            ada.press("F1")
            ada.click(*AZERTY)
            ada.press("Escape")
            assert walks(ada, watcher, "Cyrillic_ya")  # where Z is

        ada.set_layout("fr")
        with ada.running("join", address, "--name", "ada", LANG="C.UTF-8", XMODIFIERS=None):
            ada.do("key", "Return", "sleep", 0.3, "key", "dead_circumflex", "e", "eacute", "Return")
            wait_for(lambda: ("ada", "êé") in watcher.chat)
