import numpy as np
import pytest
from PIL import Image

import warpgarden_assets
from tests.worlds import refused


@pytest.mark.parametrize("name", ["clear_day", "clear_night", "cloudy_day", "cloudy_night"])
def test_a_panorama_has_no_seam_and_no_pinch(name):
    pixels = np.asarray(Image.open(warpgarden_assets.SKIES / f"{name}.jpg")).astype(int)
    steps = abs(pixels - np.roll(pixels, 1, axis=1)).mean(axis=(0, 2))
    assert steps[0] < 1.5 * steps[1:].max() and steps[0] < 1
    assert np.ptp(pixels[[0, -1]], axis=1).max() <= 4


def test_a_panorama_that_cannot_be_used_is_refused_by_its_setting(make_draw, tmp_path):
    Image.new("RGB", (64, 64)).save(tmp_path / "square.png")
    (tmp_path / "text.png").write_text("no picture")
    Image.new("I;16", (64, 32)).save(tmp_path / "deep.png")
    with refused("invalid", "No such file"):
        make_draw(sky={"clear_day": "~skies/a.png"})
    for file, cause in (
        ("square", "twice as wide"),
        ("deep", "8 bits"),
        ("text", "cannot identify"),
        ("missing", "No such file"),
    ):
        with refused("invalid", f"{cause}.*sky.clear_night"):
            make_draw(sky={"clear_night": str(tmp_path / f"{file}.png")})
