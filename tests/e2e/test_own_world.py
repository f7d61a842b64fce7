"""Playing a world from its own folder: getting in, and leaving it while others play."""

import pytest

from tests.e2e.desktop import desktop
from tests.e2e.watching import joined, save_shot, shows_dialog
from tests.processes import PATIENCE, hosting, succeed, wait_for
from warpgarden_server.folder import WorldFolder

pytestmark = pytest.mark.usefixtures("has_windows")


def test_play_gets_in_on_a_machine_that_lacks_the_secret_and_says_what_it_did(folder, tmp_path):
    with hosting(folder) as (_, address), joined(address, "ada") as (earlier, run):
        run(earlier.place("chair", (3, 0, -3)))
    elsewhere = {"WARPGARDEN_SAVES": tmp_path / "another machine"}
    with desktop() as ada, ada.running("play", "--world", folder, "--name", "ada", **elsewhere) as game:
        save_shot(ada, "secret-reset")
        assert succeed("console", "/who", "--world", folder) == "ada (admin) in lab\n"
        game.terminate()
        assert "has been reset" in game.communicate(timeout=PATIENCE)[0]


@pytest.mark.parametrize("way", ["close button", "Quit", "Leave"])
def test_the_host_is_asked_before_the_world_stops_and_a_guest_is_told_why_it_did(folder, way):
    def start_to_go():
        if way == "close button":
            ada.press_close_button()
        else:
            ada.choose_in_menu(way)
        wait_for(lambda: shows_dialog(ada))

    with (
        desktop() as ada,
        ada.running("play", "--world", folder, "--name", "ada") as game,
        joined(WorldFolder(folder).console_access().address, "bob") as (bob, run),
    ):
        run(bob.command("/visit moon"))  # out of the host's sight
        ada.enter("hello")
        wait_for(lambda: ("ada", "hello") in bob.chat and not shows_dialog(ada))
        start_to_go()
        save_shot(ada, f"stop-this-world-{way}")
        ada.press("Return")  # Stay
        if way != "close button":
            ada.press("Escape")
        ada.enter("still here")
        wait_for(lambda: ("ada", "still here") in bob.chat and not shows_dialog(ada))

        start_to_go()
        ada.press("l" if way == "Leave" else "q")
        assert "The host has left" in wait_for(lambda: bob.interrupted)
        if way == "Leave":
            wait_for(lambda: not ada.titled("Warpgarden: "))
            ada.press_close_button()
        assert (game.wait(PATIENCE), game.stderr.read()) == (0, "")


def test_a_host_who_is_alone_is_not_asked(folder):
    """This window is the one that runs pyglet's own loop of frames."""
    with desktop() as ada, ada.running("play", "--world", folder, "--name", "ada", is_paced=False) as game:
        ada.press_close_button()
        assert game.wait(PATIENCE) == 0


def test_nobody_is_asked_about_a_world_that_goes_on_without_the_window(folder):
    with (
        desktop() as ada,
        hosting(folder) as (_, address),
        joined(address, "bob") as (bob, run),
        ada.running("play", "--world", folder, "--name", "ada") as game,
    ):
        ada.press_close_button()
        assert game.wait(PATIENCE) == 0
        assert run(bob.command("/who")) == "bob in lab"
