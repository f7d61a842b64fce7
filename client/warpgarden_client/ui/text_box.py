"""Draws the line of a text box, and finds the character that the mouse is at."""

from bisect import bisect_left, bisect_right

from . import typeface
from .canvas import PADDING, Area, Canvas
from .text_input import TextInput
from .theme import INK, SELECTION

POINTS = 11


def declare_line(canvas: Canvas, text_input: TextInput, area: Area, hint: str) -> None:
    """It scrolls no farther than it must to keep its caret in view, so that it stays still under the mouse."""
    ends, room = _ends(canvas, text_input), area.width - 2 * PADDING[0]
    first = min(text_input.first_shown, text_input.caret, bisect_left(ends, ends[-1] - room))
    first = text_input.first_shown = max(first, bisect_left(ends, ends[text_input.caret] - room))
    first = min(first, len(text_input.text))  # in a box that is narrower than its padding
    last = bisect_right(ends, ends[first] + room) - 1
    shown, left = text_input.text[first:last], area.x + PADDING[0] - ends[first]
    canvas.line(shown or hint, area, size=POINTS, ink=INK if shown else (*INK[:3], 130))
    if text_input.is_open:
        start, end = (ends[min(max(it, first), last)] for it in text_input.selection)
        y = area.middle[1] - 9
        if start < end:
            canvas.rect(Area(left + start, y, end - start, 18), SELECTION, radius=0, over=True)
        canvas.rect(Area(left + ends[text_input.caret], y, 1.5, 18), INK, radius=0, over=True)


def place_at(canvas: Canvas, text_input: TextInput, area: Area, x: float) -> int:
    """The place between two letters that is nearest to `x`. Beyond the box, that is in the text which it hides."""
    ends = _ends(canvas, text_input)
    offset = x - area.x - PADDING[0] + ends[min(text_input.first_shown, len(text_input.text))]
    places = (at for at in range(len(ends)) if not text_input.is_inside_letter(at))
    return min(places, key=lambda at: abs(ends[at] - offset))


def _ends(canvas: Canvas, text_input: TextInput) -> list[float]:
    return [it / canvas.scale for it in typeface.offsets(text_input.text, POINTS * canvas.scale)]
