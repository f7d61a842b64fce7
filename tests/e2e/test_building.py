"""Build mode and its panels, through real windows."""

import json

import pytest
from pytest import approx

from tests.e2e.desktop import desktop
from tests.e2e.watching import REPLACE_BUTTON, joined, pixel_of, save_shot, shows_dialog, watching
from tests.processes import hosting, wait_for

pytestmark = pytest.mark.usefixtures("has_windows", "still_camera")

RED_PAINT = (950, 628)
STAMP_BUTTON = (535, 581)
FIRST_CHOICE = (640, 245)
NAME_FIELD = (340, 616)


def search(screen, words):
    screen.do("key", "f", "type", words)
    screen.do("key", "Return")


def test_join_pieces_select_paint_copy_undo_and_save_and_stamp_them(folder, saves):
    with (
        desktop() as ada,
        hosting(folder) as (_, address),
        watching(address) as watcher,
        ada.running("join", address, "--name", "ada"),
    ):

        def click(count, *point):
            ada.click(*pixel_of(*point))
            wait_for(lambda: len(watcher.items) == count)

        ada.do("key", "b")
        search(ada, "floor building")
        click(1, -5, 0, -3)
        click(2, -4.3, 0.2, -3)
        search(ada, "doorway")
        click(3, -5.8, 0.2, -2.9)
        built = [item.position for item in watcher.items.values()]
        assert built == [approx((-5, 0, -3)), approx((-3, 0, -3)), approx((-6, 0.2, -3))]  # turned to that edge

        ada.do("key", "Escape", "mousemove", *pixel_of(-3, 0.2, -3), "key", "g")
        ada.click(*RED_PAINT)
        wait_for(lambda: {item.tint for item in watcher.items.values()} == {"#ef6f61"})
        ada.do("mousemove", *pixel_of(-3, 0.2, -3), "key", "c")
        click(6, 5, 0, -3)
        save_shot(ada, "build-copied")
        ada.do("key", "Escape", "key", "z")
        wait_for(lambda: len(watcher.items) == 3)

        ada.do("key", "o", "type", "my porch")
        ada.do("key", "Return")
        wait_for((file := saves / "layouts" / "my porch.json").exists)
        assert [place["name"] for place in json.loads(file.read_text())["savePlace"]] == ["floor", "floor", "doorway"]
        save_shot(ada, "build-panel")
        wait_for(lambda: ada.click(*STAMP_BUTTON) or ada.click(*pixel_of(0, 0, -8)) or len(watcher.items) == 6)
        assert {item.tint for item in watcher.items.values()} == {"#ef6f61"}


def test_two_friends_link_their_planets_and_one_walks_over(folder):
    with (
        desktop() as ada,
        hosting(folder) as (_, address),
        ada.running("join", address, "--name", "ada"),
        joined(address, "bob") as (bob, run),
    ):
        run(bob.command("/visit bob"))
        ada.enter("/visit ada")
        wait_for(lambda: "ada in planet:ada" in run(bob.command("/who")))
        ada.do("mousemove", 1240, 300, "mousedown", 3, "mousemove", 40, 300, "mouseup", 3)  # her back to the cottage
        ada.do("key", "b")
        search(ada, "gate")
        ada.click(640, 330)
        save_shot(ada, "link-panel")
        wait_for(lambda: ada.click(*FIRST_CHOICE) or any("/link ada" in line.text for line in bob.chat))
        run(bob.command("/link ada"))
        wait_for(lambda: "ada" in bob.players)
        ada.do("key", "b")
        save_shot(ada, "link-open")
        ada.do("sleep", 0.5, "keydown", "w")
        wait_for(lambda: bob.players["ada"].zone == "planet:bob")


def test_saving_over_a_file_and_loading_one_change_nothing_until_confirmed(folder, saves):
    def saved():
        return len(json.loads(file.read_text())["savePlace"])

    def catch_up(mark):
        ada.enter(mark)
        wait_for(lambda: ("ada", mark) in builder.chat)

    file = saves / "layouts" / "house.json"
    with (
        desktop() as ada,
        hosting(folder) as (_, address),
        ada.running("join", address, "--name", "ada"),
        joined(address, "ada", avatar=False) as (builder, run),
    ):
        chairs = [run(builder.place("chair", (x, 0, -6))).id for x in (-3, 0, 3)]
        ada.enter("/save house")
        wait_for(file.exists)
        run(builder.remove(chairs[0]))
        ada.enter("/SAVE house.json")
        wait_for(lambda: shows_dialog(ada))
        save_shot(ada, "save-over")
        ada.press("Return")  # Cancel
        catch_up("kept")
        assert saved() == 3

        ada.enter("/load house")
        catch_up("previewed")
        save_shot(ada, "load-preview")
        assert len(builder.items) == 2
        wait_for(lambda: ada.click(*REPLACE_BUTTON) or len(builder.items) == 3)

        run(builder.remove(list(builder.items)[:2]))
        wait_for(lambda: not shows_dialog(ada))
        ada.press("b", "o")
        wait_for(lambda: shows_dialog(ada))
        ada.click(*NAME_FIELD)
        ada.submit("house")
        save_shot(ada, "save-over-from-panel")
        assert saved() == 3
        wait_for(lambda: ada.press("r") or saved() == 1)
        save_shot(ada, "saved-over")

        (dropped := saves / "from Zoë.json").write_text('{"savePlace": []}')
        ada.drop(dropped)
        wait_for((saves / "layouts" / dropped.name).exists)
