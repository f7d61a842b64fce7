"""The widgets that choose any colour: swatches, three sliders, and a field for its code."""

import colorsys
import re
from collections.abc import Sequence
from functools import lru_cache, partial

from PIL import Image

from ..settings.settings import Preferences
from .canvas import Area
from .gui import SWATCH_SIDE, Gui
from .stepping import next_choice
from .text_input import TextInput
from .theme import GOLD, MUTED, rgba

PAINTS = ("#fff3dc", "#ef6f61", "#f2994a", "#f2c94c", "#6cbf55", "#3fbfb0", "#56aee8", "#9b7ede", "#ee86ae", "#6b5a52")
MAX_RECENT = len(PAINTS) + 1
PITCH, LABEL_WIDTH = 30, 84
WIDTH, HEIGHT = MAX_RECENT * (SWATCH_SIDE + 4) - 4, 6 * PITCH
SLIDERS = (("Hue", 36), ("Strength", 12), ("Shade", 12))  # each with the presses of a key that cross it

HSV = tuple[float, float, float]


class ColourPicker:
    """Its colour is None for "as it comes". The sliders then show `natural`."""

    def __init__(
        self, colour: str | None, recent: Sequence[str], natural: str = PAINTS[1], swatches: Sequence[str] = PAINTS
    ) -> None:
        self.code, self._swatches = TextInput(12), swatches
        self._recent, self._natural = tuple(recent[:MAX_RECENT]), natural
        self.choose(colour)

    @property
    def colour(self) -> str | None:
        """A code counts as soon as it is whole, so that it is seen while it is typed."""
        return (self.code.is_open and colour_of(self.code.text)) or self._colour

    @property
    def text_input(self) -> TextInput | None:
        """The field for the code, while it has the keyboard."""
        return self.code if self.code.is_open else None

    def choose(self, colour: str | None) -> None:
        self.code.close()
        self._colour, self._hsv = colour, _hsv_of(colour or self._natural)

    def end_typing(self, *, confirmed: bool) -> None:
        """Enter on what is no colour leaves the field open, beside the note that says so."""
        if not confirmed or not self.code.text.strip():
            self.code.close()
        elif colour := colour_of(self.code.text):
            self.choose(colour)

    def declare(self, gui: Gui, left: float, top: float) -> None:
        """It takes `WIDTH` by `HEIGHT`."""
        rows = (Area(left, top - PITCH * number, WIDTH, SWATCH_SIDE) for number in range(1, 7))
        self._declare_swatches(gui, (None, *self._swatches), next(rows))
        hsv = _hsv_of(self.colour) if self.colour and self.colour != self._colour else self._hsv
        for axis, (label, _) in enumerate(SLIDERS):
            gui.line(label, (row := next(rows))._replace(x=left - 8), size=10)
            track = partial(_gradient, axis, (0, 0.75, 1) if axis == 0 else _with(hsv, axis, 0))
            area = row._replace(x=left + LABEL_WIDTH, width=WIDTH - LABEL_WIDTH - 4)
            gui.slider(area, track, hsv[axis], partial(self._slide, axis), partial(self._step, axis))
        self._declare_code(gui, next(rows))
        if self._recent:
            self._declare_swatches(gui, self._recent, next(rows))
        else:
            gui.line("Colours that you mix are kept here.", next(rows)._replace(x=left - 8), size=9, ink=MUTED)

    def _declare_swatches(self, gui: Gui, colours: Sequence[str | None], row: Area) -> None:
        def step(by: int) -> None:
            self.choose(next_choice(colours, self.colour, by))

        with gui.row_of_choices(row, step):
            gui.swatches(colours, row.x, row.y, self.colour, self.choose)

    def _declare_code(self, gui: Gui, row: Area) -> None:
        gui.line("Code", row._replace(x=row.x - 8), size=10)
        field = row._replace(x=row.x + LABEL_WIDTH, width=96)
        shown = self.code if self.code.is_open else TextInput(7, self._colour or "")
        gui.field(shown, field, self._colour or self._natural, self._start_typing)
        beside = row._replace(x=field.right + 6, width=row.right - field.right - 6)
        if self.code.is_open and not colour_of(self.code.text):
            gui.line("Like #3fbfb0", beside, size=9, ink=GOLD)
        else:
            gui.rect(beside, rgba(self.colour or self._natural))

    def _start_typing(self) -> None:
        if not self.code.is_open:
            self.code.set_text("")
            self.code.open()

    def _slide(self, axis: int, share: float) -> None:
        """The sliders keep their own values, since a grey has no hue to read back."""
        if self.colour != self._colour:
            self.choose(self.colour)
        self.code.close()
        self._hsv = _with(self._hsv, axis, share)
        self._colour = "#" + _bytes_of(self._hsv).hex()

    def _step(self, axis: int, by: int) -> None:
        share = self._hsv[axis] + by / SLIDERS[axis][1]
        self._slide(axis, share % 1 if axis == 0 else min(max(share, 0), 1))


def colour_of(code: str) -> str | None:
    """From six hexadecimal digits or three, with or without a # before them."""
    if match := re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", code.strip().lower()):
        return "#" + "".join(digit * (6 // len(match[1])) for digit in match[1])
    return None


def remember_colours(preferences: Preferences, *colours: str | None) -> None:
    """Put some colours first among the recent ones, except those that have a swatch anyway."""
    recent, mixed = preferences.settings.recent_colours, (it for it in colours if it and it not in PAINTS)
    if (latest := tuple(dict.fromkeys((*mixed, *recent)))[:MAX_RECENT]) != recent:
        preferences.change(recent_colours=latest)


def _hsv_of(colour: str) -> HSV:
    return colorsys.rgb_to_hsv(*(channel / 255 for channel in rgba(colour)[:3]))


def _bytes_of(hsv: HSV) -> bytes:
    return bytes(round(channel * 255) for channel in colorsys.hsv_to_rgb(*hsv))


def _with(hsv: HSV, axis: int, share: float) -> HSV:
    hue, strength, shade = (share if number == axis else it for number, it in enumerate(hsv))
    return hue, strength, shade


@lru_cache(8)
def _gradient(axis: int, hsv: HSV, size: tuple[int, int]) -> Image.Image:
    stops = b"".join(_bytes_of(_with(hsv, axis, number / 47)) for number in range(48))
    return Image.frombytes("RGB", (48, 1), stops).resize(size, Image.Resampling.BILINEAR).convert("RGBA")
