"""The HUD's part for courses: the clock, and the notices that one key answers."""

import math
from collections.abc import Mapping

from warpgarden_shared.gameplay.courses import Attempt, time_text

from ..canvas import Area
from ..gui import Callback, Gui
from ..theme import ALARM, GOLD, INK, MARGIN, MUTED, PAPER, SHADE, Colour

CLOCK_WIDTH, CLOCK_HEIGHT, LINE_HEIGHT = 140, 42, 18
NOTICE_WIDTH = 340


def declare_clock(gui: Gui, top: float, attempt: Attempt, buttons: Mapping[str, Callback]) -> float:
    """Declare it at the left, under `top`, and return the y of its lower edge."""
    best = "Test run" if attempt.is_test else f"Best {time_text(attempt.best)}" if attempt.best else "No best time yet"
    lines = [(best, GOLD) if attempt.is_timed else ("No time: teleport", PAPER)]
    if len(attempt.party) > 1:
        lines += [(f"✓ {it}", GOLD) if it in attempt.arrived else (f"… {it}", MUTED) for it in attempt.party]
    height = CLOCK_HEIGHT + LINE_HEIGHT * len(lines) + 6
    gui.rect(card := Area(MARGIN, top - height, CLOCK_WIDTH, height), SHADE if attempt.is_timed else ALARM)
    # Hundredths could not be read while they run, and each new text is a new label.
    time = time_text(attempt.seconds) if attempt.finished else time_text(math.floor(attempt.seconds * 10) / 10)[:-1]
    gui.line(time, line := Area(card.x, top - CLOCK_HEIGHT, CLOCK_WIDTH, CLOCK_HEIGHT), size=22)
    for words, ink in lines:
        gui.line(words, line := line._replace(y=line.y - LINE_HEIGHT, height=LINE_HEIGHT), size=10, ink=ink)
    x = float(MARGIN)
    for label, callback in buttons.items():
        x = gui.chip(label, x, card.y - 28, callback).right + 4
    return card.y - 34


def declare_notice(gui: Gui, top: float, words: str, colour: Colour, on_click: Callback | None) -> float:
    """Declare it as the clock is declared. It is a button too, for when the mouse is free."""
    area = gui.text(words, MARGIN, top, anchor_y=1, size=12, width=min(NOTICE_WIDTH, gui.size[0] * 0.7), ink=INK)
    gui.card(area, colour, on_click)
    return area.y - 6
