"""A room from its making to its deletion, by mouse in a real window, with a friend inside."""

import pytest

from tests.e2e.desktop import desktop
from tests.e2e.watching import hue_pixels, joined, save_shot
from tests.processes import hosting, wait_for

pytestmark = pytest.mark.usefixtures("has_windows")

FIRST_ROW, BOTTOM_BUTTON = (560, 254), (640, 502)
GATE, RESIZE, RENAME, DELETE = (640, 318), (480, 502), (640, 502), (800, 502)
WIDER = (852, 254)


def test_a_room_is_made_reached_by_a_gate_resized_renamed_and_deleted(folder):
    with (
        desktop() as ada,
        hosting(folder) as (_, address),
        ada.running("join", address, "--name", "ada"),
        joined(address, "bob") as (bob, run),
    ):

        def click(*points):
            for point in points:
                ada.click(*point)

        ada.choose_in_menu("Your rooms")
        save_shot(ada, "rooms-none")
        click(BOTTOM_BUTTON)
        ada.do("type", "puzzle")
        save_shot(ada, "rooms-new")
        click(BOTTOM_BUTTON)
        save_shot(ada, "rooms-one")
        click(GATE)
        wait_for(lambda: "room:ada/puzzle" in bob.replica.atlas)
        run(bob.command("/visit room:ada/puzzle"))
        save_shot(ada, "rooms-gate")
        ada.do("keydown", "w")
        wait_for(lambda: bob.players["ada"].zone == "room:ada/puzzle")
        ada.do("sleep", 0.6, "keyup", "w")
        save_shot(ada, "rooms-inside")

        ada.choose_in_menu("Your rooms")
        save_shot(ada, "rooms-list")
        click(FIRST_ROW, RESIZE, *[WIDER] * 4)
        save_shot(ada, "rooms-resize")
        click(BOTTOM_BUTTON)
        wait_for(lambda: bob.replica.zone.shape.size == (24, 6, 16))
        ada.settle()
        click(RENAME)
        ada.submit("maze")
        wait_for(lambda: bob.zone == "room:ada/maze")
        ada.settle()
        ada.press("Escape", "Escape", "Escape")
        wait_for(lambda: hue_pixels(ada, "bob") > 50)
        save_shot(ada, "rooms-resized-and-renamed")

        ada.choose_in_menu("Your rooms")
        click(FIRST_ROW, DELETE)
        save_shot(ada, "rooms-delete")
        assert bob.zone == "room:ada/maze"
        ada.press("y")
        wait_for(lambda: bob.zone == bob.players["ada"].zone == "home:ada")
        ada.press("Escape", "Escape")
        save_shot(ada, "rooms-home")
