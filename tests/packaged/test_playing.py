"""Double-clicking the bundle, hosting from its menu, and joining from another copy."""

import math
import shutil
from pathlib import Path

import pytest

from tests.e2e.watching import joined, resting, save_shot
from tests.packaged.bundle import UNDER_WINE
from tests.packaged.menus import host_from_the_menu, join_from_the_menu
from tests.processes import PATIENCE, wait_for

pytestmark = pytest.mark.timeout(300)


def test_one_copy_hosts_from_its_menu_and_another_joins_walks_and_talks(friend):
    ada, bob = friend("ada"), friend("bob")
    with ada.double_clicked() as game:
        world = host_from_the_menu(ada, "ada")
        # Finish with this window first: with no window manager, Wine gives the keyboard only to the newest.
        assert len(ada.picture("ada-playing").getcolors(2**24)) > 1000
        address = world.console_access().address
        with bob.double_clicked() as guest, joined(address, "watcher") as (watcher, _):
            join_from_the_menu(bob, "bob", address)
            wait_for(lambda: "bob" in watcher.players)
            start = resting(watcher, "bob")
            bob.screen.do("keydown", "w")
            wait_for(lambda: math.dist(watcher.players["bob"].position, start) > 1)
            bob.screen.do("keyup", "w")
            bob.screen.press("Return")
            bob.screen.submit("hello from a zip")
            wait_for(lambda: ("bob", "hello from a zip") in watcher.chat)
            assert len(bob.picture("bob-playing").getcolors(2**24)) > 1000
            assert "ada (admin)" in ada.succeed("console", "/who", "--world", world.path)
            bob.screen.press_close_button()
            assert guest.wait(PATIENCE) == 0
        wait_for(lambda: len(ada.succeed("console", "/who", "--world", world.path).splitlines()) == 1)
        ada.screen.press_close_button()
        assert game.wait(PATIENCE) == 0
    assert world.console_access() is None
    assert "Traceback" not in ada.log() + bob.log()


def test_a_failure_to_start_is_shown_in_a_dialog_and_logged(friend):
    ada = friend("ada")
    ada.environment |= {"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_GLSL_VERSION_OVERRIDE": "120"}
    if not UNDER_WINE:
        dialog = shutil.which("zenity") or shutil.which("xmessage") or pytest.fail("sudo apt-get install x11-utils")
        (ada.programs / Path(dialog).name).symlink_to(dialog)
    with ada.double_clicked() as game:
        assert "needs OpenGL 3.3" in ada.log() and ("Debian" in ada.log()) != UNDER_WINE
        wait_for(lambda: ada.screen.picture().getbbox())
        save_shot(ada.screen, f"packaged-no-opengl-{'windows' if UNDER_WINE else 'linux'}")
        ada.screen.press_close_button()
        assert game.wait(PATIENCE) == 1


@pytest.mark.skipif(UNDER_WINE, reason="it is about Linux's libraries")
def test_python_is_the_bundles_and_what_the_graphics_driver_needs_is_the_systems(friend, bundle):
    ada = friend("ada")
    with ada.double_clicked() as game:
        ada.picture("libraries")
        maps = Path(f"/proc/{game.pid}/maps").read_text()
    loaded = {Path(line[line.index("/") :]) for line in maps.splitlines() if ".so" in line}
    ours = {it.name.partition(".so")[0] for it in loaded if it.is_relative_to(bundle)}
    systems = {it.name.partition(".so")[0] for it in loaded} - ours
    assert {"libGL", "libX11", "libxcb", "libstdc++", "libgcc_s", "libz", "libfontconfig"} <= systems
    assert any("python" in it for it in ours) and not any("python" in it for it in systems)
