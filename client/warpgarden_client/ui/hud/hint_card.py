"""The card of a newcomer's hint, and the praise that follows it."""

from collections.abc import Mapping, Sequence

from .. import plates
from ..canvas import Area
from ..gui import Callback, Gui
from ..theme import GOLD, INK, MARGIN, Colour, faded

WIDTH, FOOT_HEIGHT, DOT_SIDE, GAP = 384, 32, 8, 4
MINT: Colour = (176, 235, 178, 255)


def declare_hint(gui: Gui, top: float, words: str, progress: Sequence[bool], buttons: Mapping[str, Callback]) -> float:
    """Declare it at the left, under `top`, and return the y of its lower edge. A dot is filled for each hint done."""
    text = gui.text(words, MARGIN, top - 2, anchor_y=1, size=12, width=WIDTH, ink=INK)
    card = Area(MARGIN, text.y - FOOT_HEIGHT, WIDTH, top - text.y + FOOT_HEIGHT)
    gui.plate(card, GOLD, plates.raised, under=True, radius=14)
    for number, is_done in enumerate(progress):
        dot = Area(card.x + 10 + number * (DOT_SIDE + GAP), card.y + 13, DOT_SIDE, DOT_SIDE)
        gui.rect(dot, INK if is_done else faded(INK, 0.2))
    x = card.right - 2
    for label, callback in reversed(list(buttons.items())):
        x = gui.chip(label, x - GAP, card.y + 5, callback, anchor_x=1).x
    return card.y - 6


def declare_praise(gui: Gui, top: float, words: str) -> float:
    """Declare it at the left, under `top`, and return the y of its lower edge."""
    return gui.text(words, MARGIN, top, anchor_y=1, size=12, width=WIDTH, ink=INK, background=MINT).y - 6
