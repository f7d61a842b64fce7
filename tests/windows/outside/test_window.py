import subprocess
from contextlib import contextmanager

from tests.e2e.watching import save_shot, watching
from tests.processes import PATIENCE, fail, wait_for


@contextmanager
def display_scale(percent):
    value = [r"HKCU\Control Panel\Desktop", "/v", "LogPixels", "/f"]
    subprocess.run(["wine", "reg", "add", *value, "/t", "REG_DWORD", "/d", str(96 * percent // 100)], check=True)
    try:
        yield
    finally:
        subprocess.run(["wine", "reg", "delete", *value], check=True)


def test_escape_after_a_kick_ends_the_game_with_the_reason(screen, linux_world):
    address, order = linux_world
    with screen.running("join", address, "--name", "ada") as game:
        order("/kick ada bedtime")
        wait_for(lambda: screen.do("key", "Escape") or game.poll() is not None)
        assert (game.wait(PATIENCE), game.stderr.read()) == (1, "warpgarden: An admin kicked you out: bedtime\n")


def test_a_failed_join_ends_with_one_line(linux_world):
    address, _ = linux_world
    assert "Cannot reach" in fail("join", address.replace("ws:", "wss:"))


def test_the_first_window_follows_the_displays_scale(screen, linux_world, saves):
    address, _ = linux_world
    saves.mkdir()
    (saves / "settings.toml").write_text('quality = "medium"')
    with (
        display_scale(125),
        watching(address) as watcher,
        screen.running("join", address, "--name", "ada"),
    ):
        screen.enter(line := "fifty fluffy fish find five fine offices and fire two portals " * 2 + "there")
        wait_for(lambda: ("ada", line) in watcher.chat)
        save_shot(screen, "windows-scaled")
        assert screen.picture().size == (1600, 900)
