"""An immediate-mode GUI. Each screen declares its widgets every frame, so it is one function of its state."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from pyglet.window import BaseWindow

from . import plates, text_box
from .canvas import Area, Canvas, Painter
from .focus_navigation import DIRECTIONS, neighbour
from .text_input import TextInput
from .theme import BACKDROP, CARD, FOCUS, GOLD, INK, MARGIN, MUTED, PAPER, ROW_HEIGHT, SHADE, Colour, mixed, rgba

Callback = Callable[[], object]
SWATCH_SIDE, CHIP_ICON_SIDE, PANEL_RADIUS = 24, 16, 18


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
        self._by_position: list[_HitBox] | None = None  # the widgets that the arrows go through by their places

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
        elif hit_box and key in DIRECTIONS and self._by_position is self._drawn:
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

    def navigate_by_position(self) -> None:
        """In this modal layer an arrow moves the focus in its direction, and not in the order of declaration."""
        self._by_position = self._hit_boxes

    def card(self, area: Area, colour: Colour, on_click: Callback | None = None, *, under: bool = False) -> None:
        """A rectangle that takes clicks. It is raised if it does something, and framed if it is a panel."""
        self._hit_boxes.append(_HitBox(area, on_click))
        if on_click:
            self.plate(area, self._with_hover(colour, area), plates.raised, under=under)
        elif colour == BACKDROP:
            self.plate(area, colour, plates.framed, under=under, radius=PANEL_RADIUS)
        else:
            self.rect(area, colour, under=under)

    def button(
        self, text: str, area: Area, on_click: Callback, *, chosen: bool = False, size: int = 11, icon: str = ""
    ) -> Area:
        """A chosen one is marked by a dot as well as by its colour. The icon is left out if the text needs its room."""
        self.card(area, GOLD if chosen else PAPER, on_click)
        text, (x, y, width, height) = f"• {text}" if chosen else text, area
        side = min(height - 8, 30)
        if icon and (spare := width - self.width_of(text, size) - side) >= -1:
            self.icon(icon, x + min(spare / 2, 4) + 6 + side / 2, y + 1 + height / 2, side)
            if spare < side + 8:  # too little for the text to stay in the middle
                x, width = x + side, width - side
        self.line(text, Area(x, y + 1, width, height), anchor_x=0.5, size=size, ink=INK)
        return area

    def button_row(self, buttons: Mapping[str, Callback], inside: Area, gap: float = MARGIN, *, size: int = 11) -> None:
        """Buttons of one width along the bottom of an area."""
        areas = inside._replace(height=ROW_HEIGHT).columns(len(buttons), gap)
        for (label, on_click), area in zip(buttons.items(), areas, strict=True):
            self.button(label, area, on_click, size=size)

    def tile(self, text: str, icon: str, area: Area, on_click: Callback) -> None:
        """A large button, with its icon over its text. The icon hops under the cursor."""
        self.card(area, PAPER, on_click)
        height = area.height
        size = next((it for it in (11, 10, 9, 8) if self.width_of(text, it) - 8 <= area.width and height > 4 * it), 7)
        label = Area(area.x - 3, area.y + area.height * 0.07, area.width + 6, 2 * size)
        room = area.top - label.top
        self.icon(icon, area.middle[0], label.top + room / 2 - 2 + 3 * self._is_hovered(area), min(room - 2, 46))
        self.line(text, label, anchor_x=0.5, size=size, ink=INK)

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
        icon: str = "",
    ) -> Area:
        """A button that is as small as its text. A `last` one comes after the others in the focus order."""
        width = self.width_of(f"• {text}" if chosen else text, 10) + CHIP_ICON_SIDE * bool(icon)
        area = self.button(text, Area(x - width * anchor_x, y, width, 24), on_click, chosen=chosen, size=10, icon=icon)
        self._hit_boxes[-1] = self._hit_boxes[-1]._replace(last=last)
        return area

    def key_cap(self, key: str, right: float, y: float) -> None:
        """The name of a key, on a cap whose right edge has its middle at that point."""
        if key:
            width = max(self.width_of(key, 9) - 8, 22)
            self.plate(Area(right - width, y - 10, width, 20), PAPER, plates.raised, radius=6)
            self.text(key, right - width / 2, y + 1, anchor_x=0.5, anchor_y=0.5, size=9, ink=INK)

    def field(self, text_input: TextInput, area: Area, hint: str, on_click: Callback | None = None) -> None:
        """A text field that scrolls to keep its caret in view, and shows `hint` while it is empty."""
        self._hit_boxes.append(_HitBox(area, on_click or text_input.open, text_input=text_input))
        self.plate(area, self._with_hover(PAPER, area), plates.sunken, radius=7)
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
        self.rect(area, mixed(CARD, PAPER, 0.1) if self._is_hovered(area) else CARD)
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
            self.raise_layer()
            self.plate(hit_boxes[min(self.focus, len(hit_boxes) - 1)].area, FOCUS, plates.ring)
        super().draw()

    def _is_hovered(self, area: Area) -> bool:
        return self.pointer is not None and area.contains(*self.pointer)

    def _with_hover(self, colour: Colour, area: Area) -> Colour:
        return mixed(colour, GOLD, 0.5 if colour == PAPER else 0.25) if self._is_hovered(area) else colour


def _focusable(hit_boxes: list[_HitBox]) -> list[_HitBox]:
    return sorted(
        (it for it in hit_boxes if (it.on_click or it.adjust) and it.takes_focus), key=lambda hit_box: hit_box.last
    )
