"""Portals and props through two real windows."""

import pytest
from pytest import approx

from tests.e2e.desktop import desktop
from tests.e2e.watching import hue_pixels, resting, save_shot, watching
from tests.processes import hosting, succeed, wait_for

pytestmark = pytest.mark.usefixtures("has_windows")

WORLD = """
[zones.lab]
size = [16, 8, 16]
props = [{ kind = "cube", position = [0, 0.3, -2.5] }]

[zones.moon]
layout = "wall.json"
hour = 0.5
weather = "clear"
"""
WALL = '{"savePlace": [{"name": "wall", "pos": {"x": 0, "y": 19.4, "z": 5}}]}'


def test_fire_see_through_carry_a_cube_to_another_zone_throw_it_and_clear(folder):
    (folder / "world.toml").write_text(WORLD)
    (folder / "wall.json").write_text(WALL)
    with (
        desktop() as ada,
        desktop() as bob,
        hosting(folder) as (_, address),
        watching(address) as watcher,
        ada.running("join", address, "--name", "ada"),
        bob.running("join", address, "--name", "bob"),
    ):
        sky, (cube,) = "#6fabec", watcher.props.values()
        ada.enter("/visit moon")
        wait_for(lambda: "ada" not in watcher.players)
        ada.click(640, 360)  # takes the mouse
        ada.do("sleep", 0.3, "click", 3)
        wait_for(lambda: hue_pixels(ada, colour="#ff9126") > 2000)
        save_shot(ada, "portal-1-lone")

        ada.enter("/visit lab")
        wait_for(lambda: "ada" in watcher.players)
        without = hue_pixels(bob, colour=sky)
        ada.do("key", "F5", "sleep", 0.3, "mousemove_relative", "--", 0, -1, "sleep", 0.2)
        ada.do("mousemove_relative", "--", 0, -170, "sleep", 0.3, "click", 1)
        wait_for(lambda: len(watcher.portals) == 2)
        assert {(it.zone, it.slot) for it in watcher.portals.values()} == {("lab", 0), ("moon", 1)}
        wait_for(lambda: hue_pixels(bob, colour=sky) > without + 500)
        save_shot(bob, "portal-2-seen-by-the-other")

        ada.do("mousemove_relative", "--", 0, 120)
        wait_for(lambda: ada.do("sleep", 0.2, "key", "e", "sleep", 0.8) or cube.position[1] > 0.5)
        ada.do("mousemove_relative", "--", 0, -120)
        save_shot(ada, "portal-3-carrying")
        ada.do("keydown", "w")
        wait_for(lambda: watcher.players["ada"].zone == cube.zone == "moon")
        ada.do("keyup", "w")
        resting(watcher, "ada")
        save_shot(bob, "portal-4-through")
        before = cube.position
        ada.do("click", 1)
        wait_for(lambda: cube.position != approx(before, abs=3))
        ada.do("key", "r")
        wait_for(lambda: not watcher.portals and hue_pixels(bob, colour=sky) < without + 100)
        assert succeed("console", "/who", "--world", folder) == "ada in moon\nbob in lab\n"
