"""The resolution scale, in a real window."""

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from tests.e2e.desktop import desktop
from tests.e2e.watching import around, pixel_of, save_shot, watching
from tests.processes import hosting, wait_for

pytestmark = pytest.mark.usefixtures("has_windows")


def sharpness(picture):
    """Of the edges of the avatar's feet and the floorboards around them."""
    return (np.diff(np.asarray(picture.crop((400, 500, 880, 640)).convert("L")).astype(int), axis=1) ** 2).mean()


@pytest.mark.usefixtures("still_camera")
def test_at_half_scale_clicks_land_screenshots_are_sharp_and_a_resized_window_is_filled(folder, saves):
    with (
        desktop() as ada,
        hosting(folder) as (_, address),
        watching(address) as watcher,
        ada.running("join", address, "--name", "ada", WARPGARDEN_RESOLUTION=0.5),
    ):
        ada.press("F3", "F2")
        with Image.open(wait_for(lambda: next(saves.glob("screenshots/*.png"), None))) as screenshot:
            assert screenshot.size == (1280, 720)
            wait_for(lambda: 0 < 1.5 * sharpness(ada.picture()) < sharpness(screenshot))
        save_shot(ada, "resolution-half")

        ada.do("key", "b", "key", "f", "type", "crate")
        ada.do("key", "Return")
        ada.click(*pixel_of(-4, 0, -3))
        (crate,) = wait_for(lambda: list(watcher.items.values()))
        assert crate.position == approx((-4, 0, -3), abs=0.1)

        ada.press("Escape", "b")
        clothes = wait_for(lambda: around(ada, 640, 490).tolist())
        ada.do("windowsize", "--sync", ada.window, 640, 720)
        wait_for(lambda: around(ada, 320, 490) == approx(clothes, abs=12))
