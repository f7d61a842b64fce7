"""What ordinary desktops hand to a window: none of it may end the game or hang it."""

import signal
from contextlib import contextmanager

import pytest

from tests.e2e.desktop import HEIGHT, WIDTH, desktop
from tests.e2e.watching import save_shot, watching
from tests.processes import PATIENCE, fail, hosting, started, wait_for

pytestmark = pytest.mark.usefixtures("has_windows")


@contextmanager
def playing(screen, folder, **env):
    """A function that waits for a line of ada's chat. Her game must then end cleanly."""
    with (
        hosting(folder) as (_, address),
        watching(address) as watcher,
        screen.running("join", address, "--name", "ada", **env) as game,
    ):

        def says(text):
            wait_for(lambda: game.poll() is not None or ("ada", text) in watcher.chat)
            assert game.poll() is None, game.stderr.read()

        yield says
        game.terminate()
        assert (game.wait(PATIENCE), game.stderr.read()) == (0, "")


@pytest.mark.parametrize(
    ("dpi", "env"),
    [
        (b"96.1025390625", {"LC_ALL": "C.UTF-8"}),
        (b"nan", {"LC_ALL": "C"}),
        (b"\xff large", {"LC_ALL": "xx_YY.nonsense", "XMODIFIERS": "@im=gone", "SDL_GAMECONTROLLERCONFIG": "0,pad,a"}),
    ],
    ids=["usual", "ascii", "broken"],
)
def test_the_window_opens_and_takes_accents_whatever_the_dpi_and_the_locale_say(folder, dpi, env):
    with desktop() as ada:
        ada.set_resources(b"Xft.dpi:\t" + dpi + b"\n")
        ada.set_layout("fr")
        with playing(ada, folder, **env) as says:
            ada.press("Return", "eacute", "Return")
            says("é")


def test_every_screen_survives_any_size_of_window(folder, saves):
    def draw_a_frame():
        count = len(list(saves.glob("screenshots/*.png")))
        ada.press("F2")
        wait_for(lambda: len(list(saves.glob("screenshots/*.png"))) > count)

    with desktop() as ada, playing(ada, folder) as says:
        for size in ((1, 1), (1, 700), (20_000, 2)):
            ada.do("windowsize", "--sync", ada.window, *size)
            for keys in (["m"], ["m", "b"], ["o"], ["Escape", "b", "Escape"], ["F1"], ["F1", "Escape"]):
                ada.press(*keys)
                draw_a_frame()
        ada.do("windowsize", "--sync", ada.window, WIDTH, HEIGHT)
        ada.enter("here")
        says("here")


def test_a_clipboard_that_is_stuck_or_holds_no_good_text_is_passed_over(folder):
    def paste(mark):
        ada.press("Return", "ctrl+v")
        save_shot(ada, f"paste-{mark}")
        ada.submit(mark)

    with desktop() as ada, playing(ada, folder) as says:
        with ada.clipboard(b"late ") as owner:
            owner.send_signal(signal.SIGSTOP)
            paste("paused")
            says("paused")
            owner.send_signal(signal.SIGCONT)
            paste("again")
            says("late again")
        for mark, data, target, pasted in (
            ("latin", b"caf\xe9 ", "UTF8_STRING", "caf\ufffd "),
            ("picture", b"\x89PNG\0", "image/png", ""),
            ("huge", b"x" * 20_000_000, "UTF8_STRING", ""),
        ):
            with ada.clipboard(data, target):
                paste(mark)
                says(pasted + mark)


def test_an_input_method_may_hand_over_whole_words_and_a_key_any_symbol(folder, tmp_path):
    sentence = "你好世界" * 12  # more bytes than pyglet makes room for
    (compose := tmp_path / "Compose").write_text(f'<F7> : "你好"\n<F8> : "{sentence}"\n', encoding="utf-8")
    with desktop() as ada, playing(ada, folder, LC_ALL="C.UTF-8", XCOMPOSEFILE=compose, XMODIFIERS=None) as says:
        ada.press("Return", "F7", "Return")
        says("你好")
        ada.press("Return", "F8", "Return")
        says(sentence)
        for symbol in ("0x130", "XF86AudioPlay", "0x1fffffff", "U1F600", "VoidSymbol"):
            ada.do("key", "--delay", 600, symbol)
        for button in (6, 8, 10):
            ada.do("click", button)
        ada.enter("here")
        says("here")


def test_the_game_ends_when_its_window_is_destroyed(folder):
    with desktop() as ada, hosting(folder) as (_, address), ada.running("join", address, "--name", "ada") as game:
        ada.do("windowclose", ada.window)
        assert (game.wait(PATIENCE), game.stderr.read()) == (0, "")


def test_a_game_that_the_window_manager_never_shows_can_still_be_ended(folder):
    with (
        desktop() as ada,
        ada.stuck_window_manager(),
        hosting(folder) as (_, address),
        watching(address) as watcher,
        started("join", address, "--name", "ada", DISPLAY=ada.display) as game,
    ):
        wait_for(lambda: "ada" in watcher.players)
        game.terminate()
        assert game.wait(PATIENCE) == 0


def test_a_machine_with_no_font_is_told_so(tmp_path):
    (fonts := tmp_path / "fonts.conf").write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    with desktop() as screen:
        for command in (["play"], ["screenshot", tmp_path / "shot.png"]):
            line = fail(*command, DISPLAY=screen.display, FONTCONFIG_FILE=fonts)
            assert "no font" in line and "OpenGL" not in line


@pytest.mark.parametrize(
    ("screen_size", "dpi", "size"),
    [((2560, 1440), 144, (1920, 1080)), ((1920, 1080), 192, (1632, 918)), ((1024, 768), 96, (1024, 576))],
)
def test_the_first_window_follows_the_displays_scale_and_fits_the_screen(screen_size, dpi, size):
    with desktop(*screen_size) as ada:
        ada.set_resources(f"Xft.dpi:\t{dpi}\n".encode())
        with ada.running(title="Warpgarden"):
            assert "Geometry: {}x{}".format(*size) in ada.do("getwindowgeometry", ada.window)
