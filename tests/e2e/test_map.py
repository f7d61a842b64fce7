"""Playing in the map, through a real window."""

import pytest
from pytest import approx

from tests.e2e.desktop import desktop
from tests.e2e.watching import resting, save_shot, watching
from tests.processes import hosting, wait_for

pytestmark = pytest.mark.usefixtures("has_windows")

METRE = 30  # pixels, at the first zoom


def test_walk_by_the_screen_aim_fire_go_through_and_build(folder):
    (folder / "world.toml").write_text('[zones.lab]\nsize = [16, 6, 16]\nbuild = "everyone"')
    with (
        desktop() as ada,
        hosting(folder) as (_, address),
        watching(address) as watcher,
        ada.running("join", address, "--name", "ada"),
    ):
        ada.do(
            "key", "m", "mousemove", 900, 360, "sleep", 0.3, "click", 1, "mousemove", 640, 100, "sleep", 0.3, "click", 3
        )
        wait_for(lambda: len(watcher.portals) == 2)
        places = {portal.slot: portal.position for portal in watcher.portals.values()}
        assert places[0] == approx((8, 2, 0), abs=0.1) and places[1] == approx((0, 2, -8), abs=0.1)

        ada.do("key", "b", "key", "5")
        ada.click(640 - 4 * METRE, 360 - 3 * METRE)
        (crate,) = wait_for(lambda: watcher.items).values()
        assert crate.position == approx((-4, 0, -3), abs=0.1)
        save_shot(ada, "map-building")

        ada.do("key", "b", "mousemove", 300, 500, "keydown", "d")  # she looks the other way
        wait_for(lambda: watcher.players["ada"].position[2] < -2)
        ada.do("keyup", "d")
        assert resting(watcher, "ada")[0] == approx(0, abs=0.1)
        save_shot(ada, "map-through")
