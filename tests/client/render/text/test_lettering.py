from itertools import groupby

import numpy as np
import pytest
from PIL import Image

from warpgarden_client.render.scene import Scores
from warpgarden_client.render.text import fonts
from warpgarden_client.render.text.direction import in_visual_order, is_right_to_left, levels_of, shaped_by_hand
from warpgarden_client.render.text.lettering import letter_scores, letter_sign, words_of
from warpgarden_shared.protocol.results import BestTime

PROSE = ("Put the cube on the plate, and run for the door before it shuts. " * 4)[:200]


def lettered(content, letter=letter_sign):
    list(letter(image := Image.new("L", (640, 480)), content))
    return np.asarray(image) > 100


def lines_of(ink):
    """The height in pixels of each band of ink."""
    return [len(list(rows)) for has_ink, rows in groupby(ink.any(axis=1)) if has_ink]


def shown(line):
    levels = levels_of(line, right_to_left=is_right_to_left(line))
    return "".join(char for _, char in in_visual_order(list(zip(levels, line, strict=True))))


@pytest.mark.parametrize(
    "text", [PROSE, "W" * 200, "花园。" * 66, "مرحبا بكم " * 20, "a" + "\u0301" * 199, "\U000f0000!"]
)
def test_any_text_fills_much_of_the_board_and_stays_on_it(text):
    ink = lettered(text)
    assert not (ink[0].any() or ink[-1].any() or ink[:, 0].any() or ink[:, -1].any())
    assert ink.any(axis=1).sum() > 90


def test_two_hundred_characters_wrap_into_lines_a_hand_high():
    heights = lines_of(lettered(PROSE))
    assert 6 <= len(heights) <= 10 and np.median(heights) / 480 * 1.7 > 0.1  # metres, on a sign


def test_a_scoreboard_has_a_title_a_rule_and_five_times():
    times = tuple(BestTime("ada", it) for it in range(9))
    assert len(lines_of(lettered(Scores("Dash", times), letter_scores))) == 7


def test_unspaced_text_breaks_between_characters_but_not_before_a_full_stop():
    assert words_of("你好。世界 go\n on") == ["你", "好。", "世", "界 ", "go ", "on"]


def test_words_and_numbers_of_both_directions_stand_in_their_order():
    assert shown("go אבג 12.5 דה now") == "go הד 12.5 גבא now"
    assert shown("אבג go on דה!") == "!הד go on גבא"


def test_without_a_shaping_library_arabic_is_still_joined_and_reversed(monkeypatch):
    assert shaped_by_hand("سلام (بيت)") == "(\ufe96\ufef4\ufe91) \ufee1\ufefc\ufeb3"
    if not (fonts.can_shape() and fonts.has(fonts.file_for("س"), "س")):
        pytest.skip("There is no shaped Arabic to compare with.")
    by_library = lettered("سلام")
    monkeypatch.setattr(fonts, "can_shape", lambda: False)
    monkeypatch.setattr(fonts, "font", lambda file, pixels: fonts.ImageFont.truetype(file, pixels, layout_engine=0))
    assert (lettered("سلام") & by_library).sum() > 0.85 * by_library.sum()


def test_a_font_is_known_to_lack_a_character():
    assert [fonts.has(None, it) for it in "a花"] == [True, False]
