"""An immediate-mode GUI. Each screen declares its widgets every frame, so it is one function of its state."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from pyglet.window import BaseWindow

from . import text_box
from .canvas import Area, Canvas, Painter
from .steering import DIRECTIONS, neighbour
from .text_input import TextInput
from .theme import CARD, GOLD, INK, MUTED, PAPER, ROW_HEIGHT, SHADE, Colour, rgba

Callback = Callable[[], object]
SWATCH_SIDE = 24


class _HitBox(NamedTuple):
    """An area that takes clicks."""

    area: Area
    on_click: Callback | None = None
    adjust: Callable[[int], object] | None = None  # called with -1 or 1 for the left and right keys
    takes_focus: bool = True
    last: bool = False  # whether it comes after the others in the focus order
    slide: Callable[[float], object] | None = None  # called with a share of its width, as it is clicked or dragged
    text_input: TextInput | None = None  # that it shows


class Gui(Canvas):
    """Widgets on a canvas. Input is tested against the widgets of the last frame that was drawn."""

    def __init__(self, window: BaseWindow) -> None:
        super().__init__(window)
        self.pointer: tuple[float, float] | None = None  # None while the mouse is captured
        self.focus: int | None = None  # which widget has the keyboard, in the order of declaration
        self._hit_boxes: list[_HitBox] = []
        self._drawn: list[_HitBox] = []
        self._held: _HitBox | None = None  # the slider that the latest click was on
        self._steered: list[_HitBox] | None = None  # the widgets that the arrows go through by their places

    @property
    def is_on_field(self) -> bool:
        """Whether the focus is on a text field."""
        return any(it.text_input for at, it in enumerate(_focusable(self._drawn)) if at == self.focus)

    def covers(self, x: float, y: float) -> bool:
        return any(hit_box.area.contains(x, y) for hit_box in self._drawn)

    def click(self, x: float, y: float) -> bool:
        """Click the topmost widget at a point, and return whether there is one."""
        covered, self.focus = self.covers(x, y), None
        if on_click := next(
            (it.on_click for it in reversed(self._drawn) if it.on_click and it.area.contains(x, y)), None
        ):
            on_click()
        self._held = next((it for it in self._drawn if it.slide and it.area.contains(x, y)), None)
        self.drag(x)
        return covered

    def drag(self, x: float) -> None:
        """Handle a move of the mouse with its button still down."""
        if (held := self._held) and held.slide:
            held.slide(min(max((x - held.area.x) / held.area.width, 0.0), 1.0))

    def navigate(self, key: str) -> bool:
        """Move the focus or work the focused widget, and return whether the key was used."""
        hit_boxes = _focusable(self._drawn)
        hit_box = hit_boxes[self.focus] if self.focus is not None and self.focus < len(hit_boxes) else None
        step = -1 if key in ("UP", "LEFT") else 1
        if hit_box and hit_box.adjust and key in ("LEFT", "RIGHT"):
            hit_box.adjust(step)
        elif hit_box and key in DIRECTIONS and self._steered is self._drawn:
            self.focus = neighbour([it.area for it in hit_boxes], hit_box.area, key)
        elif hit_boxes and key in ("UP", "DOWN", "LEFT", "RIGHT", "TAB"):
            self.focus = (min(step, 0) if self.focus is None else self.focus + step) % len(hit_boxes)
        elif hit_box and hit_box.on_click and key == "ENTER":
            hit_box.on_click()
        else:
            return False
        return True

    def begin_modal(self) -> None:
        """Start a layer over everything declared so far, which then takes no more clicks."""
        self._hit_boxes = []
        self.raise_layer()

    def steer_by_place(self) -> None:
        """In this modal layer an arrow moves the focus in its direction, and not in the order of declaration."""
        self._steered = self._hit_boxes

    def card(self, area: Area, colour: Colour, on_click: Callback | None = None, *, under: bool = False) -> None:
        """A rectangle that takes clicks."""
        self._hit_boxes.append(_HitBox(area, on_click))
        self.rect(area, self._with_hover(colour, area) if on_click else colour, under=under)

    def button(
        self, text: str, area: Area, on_click: Callback, *, chosen: bool = False, size: int = 11, icon: str = ""
    ) -> Area:
        """A chosen one is marked by a dot as well as by its colour."""
        self.card(area, GOLD if chosen else PAPER, on_click)
        self.line(f"• {text}" if chosen else text, area, anchor_x=0.5, size=size, ink=INK)
        return area

    def tile(self, text: str, icon: str, area: Area, on_click: Callback) -> None:
        """A large button, with its icon over its text."""
        self.button(text, area, on_click, icon=icon)

    def chip(
        self,
        text: str,
        x: float,
        y: float,
        on_click: Callback,
        *,
        anchor_x: float = 0.0,
        chosen: bool = False,
        last: bool = False,
    ) -> Area:
        """A button that is as small as its text. A `last` one comes after the others in the focus order."""
        width = self.width_of(f"• {text}" if chosen else text, 10)
        area = self.button(text, Area(x - width * anchor_x, y, width, 24), on_click, chosen=chosen, size=10)
        self._hit_boxes[-1] = self._hit_boxes[-1]._replace(last=last)
        return area

    def field(self, text_input: TextInput, area: Area, hint: str, on_click: Callback | None = None) -> None:
        """A text field that scrolls to keep its caret in view, and shows `hint` while it is empty."""
        self.card(area, PAPER, on_click or text_input.open)
        self._hit_boxes[-1] = self._hit_boxes[-1]._replace(text_input=text_input)
        text_box.declare_line(self, text_input, area, hint)

    def field_at(self, text_input: TextInput, x: float, y: float) -> Area | None:
        """The area of that text's field, if the point is in it."""
        return next((it.area for it in self._drawn if it.text_input is text_input and it.area.contains(x, y)), None)

    def stepper(
        self,
        label: str,
        value: str,
        area: Area,
        adjust: Callable[[int], object],
        on_value_click: Callback | None = None,
        *,
        wide: bool = False,
    ) -> None:
        """A setting, and its value between two arrows. A `wide` one has more room for the value."""
        self._hit_boxes.append(_HitBox(area, partial(adjust, 1), adjust))
        self.rect(area, CARD)
        room = area.width * 0.75 if wide else min(170, area.width * 0.45)
        self.line(label, area._replace(width=area.width - room))
        middle = Area(area.right - room + ROW_HEIGHT - 8, area.y, room - 2 * ROW_HEIGHT + 16, area.height)
        self._hit_boxes.append(_HitBox(middle, on_value_click, takes_focus=False))
        self.line(value, middle, anchor_x=0.5, ink=GOLD)
        for sign, step, x in (("‹", -1, area.right - room), ("›", 1, area.right - ROW_HEIGHT)):
            arrow = Area(x, area.y, ROW_HEIGHT, area.height)
            self._hit_boxes.append(_HitBox(arrow, partial(adjust, step), takes_focus=False))
            self.line(sign, arrow, anchor_x=0.5, size=15, ink=PAPER if self._is_hovered(arrow) else MUTED)

    def slider(
        self,
        area: Area,
        track: Painter,
        share: float,
        slide: Callable[[float], object],
        adjust: Callable[[int], object],
    ) -> None:
        """A picture with a knob, which is at that share of its width."""
        self._hit_boxes.append(_HitBox(area, None, adjust, slide=slide))
        self.picture(track, Area(area.x, area.y + 3, area.width, area.height - 6))
        self.raise_layer()
        knob = Area(area.x + share * area.width - 3, area.y + 1, 6, area.height - 2)
        self.rect(knob.grown(1.5), INK, under=True)
        self.rect(knob, PAPER)

    @contextmanager
    def row_of_choices(
        self, area: Area, adjust: Callable[[int], object], enter: Callback | None = None
    ) -> Iterator[None]:
        """The widgets that are declared inside take the focus as one, and the left and right keys go through them."""
        first = len(self._hit_boxes)
        yield
        inside = (it._replace(takes_focus=False) for it in self._hit_boxes[first:])
        self._hit_boxes[first:] = [_HitBox(area, enter, adjust), *inside]

    def swatches(
        self,
        colours: Iterable[str | None],
        x: float,
        y: float,
        chosen: str | None,
        choose: Callable[[str | None], object],
    ) -> None:
        """A row of colours to choose from. None stands for no colour."""
        for number, colour in enumerate(colours):
            area = Area(x + number * (SWATCH_SIDE + 4), y, SWATCH_SIDE, SWATCH_SIDE)
            self.rect(area.grown(2), SHADE, under=True)
            self.card(area, rgba(colour) if colour else PAPER, partial(choose, colour))
            if colour == chosen or colour is None:
                is_dark = colour is not None and sum(rgba(colour)[:3]) < 330
                self.line("✓" if colour == chosen else "×", area.grown(6), anchor_x=0.5, ink=PAPER if is_dark else INK)

    def caption(self, text: str, x: float, y: float, **options: Any) -> Area:
        """Text on a dark background, to be readable over the scene."""
        return self.text(text, x, y, background=SHADE, **options)

    def draw(self) -> None:
        self._drawn, self._hit_boxes = self._hit_boxes, []
        if self.focus is not None and (hit_boxes := _focusable(self._drawn)):
            x, y, width, height = hit_boxes[min(self.focus, len(hit_boxes) - 1)].area.grown(3)
            self.raise_layer()
            for edge in (
                (x, y, width, 2),
                (x, y + height - 2, width, 2),
                (x, y, 2, height),
                (x + width - 2, y, 2, height),
            ):
                self.rect(Area(*edge), GOLD, radius=0)
        super().draw()

    def _is_hovered(self, area: Area) -> bool:
        return self.pointer is not None and area.contains(*self.pointer)

    def _with_hover(self, colour: Colour, area: Area) -> Colour:
        if not self._is_hovered(area):
            return colour
        red, green, blue = (round(own * 0.75 + gold * 0.25) for own, gold in zip(colour[:3], GOLD, strict=False))
        return (red, green, blue, colour[3])


def _focusable(hit_boxes: list[_HitBox]) -> list[_HitBox]:
    return sorted(
        (it for it in hit_boxes if (it.on_click or it.adjust) and it.takes_focus), key=lambda hit_box: hit_box.last
    )
