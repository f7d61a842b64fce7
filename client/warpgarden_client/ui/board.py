"""The widgets of every screen. They are declared anew each frame, so that a screen is one function of its state."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from pyglet.window import BaseWindow

from . import typeface
from .canvas import PADDING, Area, Canvas
from .text_input import TextInput
from .theme import CARD, GOLD, INK, MUTED, PAPER, ROW, SHADE, Colour, rgba

Action = Callable[[], object]
SWATCH = 24


class _Spot(NamedTuple):
    area: Area
    action: Action | None = None
    adjust: Callable[[int], object] | None = None  # by the left and right keys
    takes_focus: bool = True
    last: bool = False  # in the order of the focus


class Board(Canvas):
    def __init__(self, window: BaseWindow) -> None:
        super().__init__(window)
        self.pointer: tuple[float, float] | None = None  # unless the mouse is captured
        self.focus: int | None = None  # which widget has the keyboard, in the order of declaration
        self._spots: list[_Spot] = []
        self._drawn: list[_Spot] = []

    def covers(self, x: float, y: float) -> bool:
        return any(spot.area.holds(x, y) for spot in self._drawn)

    def click(self, x: float, y: float) -> bool:
        """Do what the topmost widget there does. Says whether there is one."""
        covered, self.focus = self.covers(x, y), None
        if action := next((it.action for it in reversed(self._drawn) if it.action and it.area.holds(x, y)), None):
            action()
        return covered

    def navigate(self, key: str) -> bool:
        """Work the widgets by keyboard or gamepad. Says whether the key meant something."""
        spots = _focusable(self._drawn)
        spot = spots[self.focus] if self.focus is not None and self.focus < len(spots) else None
        way = -1 if key in ("UP", "LEFT") else 1
        if spot and spot.adjust and key in ("LEFT", "RIGHT"):
            spot.adjust(way)
        elif spots and key in ("UP", "DOWN", "LEFT", "RIGHT", "TAB"):
            self.focus = (min(way, 0) if self.focus is None else self.focus + way) % len(spots)
        elif spot and spot.action and key == "ENTER":
            spot.action()
        else:
            return False
        return True

    def shut_off(self) -> None:
        """What has been declared so far takes no more clicks."""
        self._spots = []
        self.raise_layer()

    def card(self, area: Area, colour: Colour, action: Action | None = None, *, under: bool = False) -> None:
        """A plate that takes clicks."""
        self._spots.append(_Spot(area, action))
        self.plate(area, self._lit(colour, area) if action else colour, under=under)

    def button(self, text: str, area: Area, action: Action, *, chosen: bool = False, size: int = 11) -> Area:
        """A chosen one is marked by a dot as well as by its colour."""
        self.card(area, GOLD if chosen else PAPER, action)
        self.line(f"• {text}" if chosen else text, area, across=0.5, size=size, ink=INK)
        return area

    def chip(
        self,
        text: str,
        x: float,
        y: float,
        action: Action,
        *,
        across: float = 0.0,
        chosen: bool = False,
        last: bool = False,
    ) -> Area:
        """A button that is as small as its text. The keyboard comes to a `last` one after the others."""
        width = self.width_of(f"• {text}" if chosen else text, 10)
        area = self.button(text, Area(x - width * across, y, width, 24), action, chosen=chosen, size=10)
        self._spots[-1] = self._spots[-1]._replace(last=last)
        return area

    def field(self, entry: TextInput, area: Area, hint: str, action: Action | None = None) -> None:
        self.card(area, PAPER, action or entry.open)
        ends, room = typeface.offsets(entry.text, 11 * self.scale), (area.width - 2 * PADDING[0]) * self.scale
        start = bisect_left(ends, ends[entry.caret] - room)
        shown = entry.text[start : bisect_right(ends, ends[start] + room) - 1]
        self.line(shown or hint, area, ink=INK if shown else (*INK[:3], 130))
        if entry.is_open:
            x = area.x + PADDING[0] + (ends[entry.caret] - ends[start]) / self.scale
            self.plate(Area(x, area.middle[1] - 9, 1.5, 18), INK, radius=0, over=True)

    def stepper(self, label: str, value: str, area: Area, adjust: Callable[[int], object]) -> None:
        """A setting, and its value between two arrows."""
        self._spots.append(_Spot(area, partial(adjust, 1), adjust))
        self.plate(area, CARD)
        wide = min(170, area.width * 0.45)
        self.line(label, area._replace(width=area.width - wide))
        self.line(
            value, Area(area.right - wide + ROW - 8, area.y, wide - 2 * ROW + 16, area.height), across=0.5, ink=GOLD
        )
        for sign, way, x in (("‹", -1, area.right - wide), ("›", 1, area.right - ROW)):
            arrow = Area(x, area.y, ROW, area.height)
            self._spots.append(_Spot(arrow, partial(adjust, way), takes_focus=False))
            self.line(sign, arrow, across=0.5, size=15, ink=PAPER if self._is_hovered(arrow) else MUTED)

    def swatches(
        self,
        colours: Iterable[str | None],
        x: float,
        y: float,
        chosen: str | None,
        choose: Callable[[str | None], object],
    ) -> None:
        """None stands for no colour."""
        for number, colour in enumerate(colours):
            area = Area(x + number * (SWATCH + 4), y, SWATCH, SWATCH)
            self.plate(area.grown(2), SHADE, under=True)
            self.card(area, rgba(colour) if colour else PAPER, partial(choose, colour))
            if colour == chosen or colour is None:
                is_dark = colour is not None and sum(rgba(colour)[:3]) < 330
                self.line("✓" if colour == chosen else "×", area.grown(6), across=0.5, ink=PAPER if is_dark else INK)

    def remark(self, text: str, x: float, y: float, **options: Any) -> Area:
        """Text over the scene."""
        return self.text(text, x, y, plate=SHADE, **options)

    def draw(self) -> None:
        self._drawn, self._spots = self._spots, []
        if self.focus is not None and (spots := _focusable(self._drawn)):
            x, y, width, height = spots[min(self.focus, len(spots) - 1)].area.grown(3)
            self.raise_layer()
            for edge in (
                (x, y, width, 2),
                (x, y + height - 2, width, 2),
                (x, y, 2, height),
                (x + width - 2, y, 2, height),
            ):
                self.plate(Area(*edge), GOLD, radius=0)
        super().draw()

    def _is_hovered(self, area: Area) -> bool:
        return self.pointer is not None and area.holds(*self.pointer)

    def _lit(self, colour: Colour, area: Area) -> Colour:
        if not self._is_hovered(area):
            return colour
        red, green, blue = (round(own * 0.75 + gold * 0.25) for own, gold in zip(colour[:3], GOLD, strict=False))
        return (red, green, blue, colour[3])


def _focusable(spots: list[_Spot]) -> list[_Spot]:
    return sorted((spot for spot in spots if spot.action and spot.takes_focus), key=lambda spot: spot.last)
