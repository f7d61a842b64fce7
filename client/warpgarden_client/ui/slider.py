"""A row with a setting's name, a slider that has a number of stops, and its value."""

from collections.abc import Callable
from functools import cache, partial

from PIL import Image, ImageDraw

from .canvas import Area
from .gui import Gui
from .theme import BACKDROP, CARD, GOLD

LABEL_WIDTH, VALUE_WIDTH, ARROW_WIDTH = 68, 70, 26


def declare_slider(
    gui: Gui, area: Area, label: str, value: str, place: int, count: int, move: Callable[[int], object]
) -> None:
    """It is at one `place` of `count`, and `move` is called with the one that it is dragged or stepped to."""

    def step(by: int) -> None:
        move(min(max(place + by, 0), count - 1))

    start = area.x + LABEL_WIDTH + ARROW_WIDTH + 6
    track = Area(start, area.y + 3, area.right - VALUE_WIDTH - ARROW_WIDTH - 6 - start, area.height - 6)
    gui.rect(area, CARD)
    gui.line(label, area)
    gui.line(value, area, anchor_x=1, ink=GOLD)
    with gui.row_of_choices(area, step):
        for sign, by, x in (("‹", -1, area.x + LABEL_WIDTH), ("›", 1, track.right + 6)):
            gui.card(arrow := Area(x, area.y, ARROW_WIDTH, area.height), CARD, partial(step, by))
            gui.line(sign, arrow, anchor_x=0.5, size=15)
        gui.slider(track, _groove, place / (count - 1), lambda share: move(round(share * (count - 1))), step)


@cache
def _groove(size: tuple[int, int]) -> Image.Image:
    width, height = size
    ImageDraw.Draw(image := Image.new("RGBA", size)).rounded_rectangle(
        (0, height * 0.3, width, height * 0.7), 4, BACKDROP
    )
    return image
