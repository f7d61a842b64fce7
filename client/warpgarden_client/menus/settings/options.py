"""The settings menu."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple, get_args

from ...settings.hints_done import hints_left, switched
from ...settings.quality import Preset
from ...ui.canvas import Area
from ...ui.gui import Callback, Gui
from ...ui.stepping import next_choice, next_stop
from ...ui.theme import GOLD, ROW_HEIGHT
from ..menu import Menu, Menus
from .bindings import KeysMenu


class _Option(NamedTuple):
    label: str
    key: str  # the setting's dotted path, such as "cone.angle"
    values: Sequence[Any]
    shown: Callable[[Any], str]


class _Screen(NamedTuple):
    label: str
    icon: str
    open: Callback


def _switch(label: str, key: str) -> _Option:
    return _Option(label, key, (False, True), lambda on: "On" if on else "Off")


_percent, _degrees = "{:.0%}".format, "{:g}°".format
_OPTIONS = (
    _Option("Sensitivity", "sensitivity", (0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0), _percent),
    _switch("Inverted Y", "invert_y"),
    _switch("Drag to look", "drag_to_look"),
    _switch("Reduced motion", "reduced_motion"),
    _Option("Size of text and menus", "interface_scale", (0.75, 0.9, 1.0, 1.25, 1.5, 1.75, 2.0), _percent),
    _Option("Hints", "hints_done", (), lambda done: "On" if hints_left(done) else "Off"),
    _Option("Field of view", "field_of_view", range(40, 101, 5), _degrees),
    _Option("Quality", "quality", get_args(Preset), str.capitalize),
    _Option("Portal depth", "portal_depth", range(1, 17), str),
    _switch("Minimap", "minimap"),
    _Option("View cone angle", "cone.angle", (30, 45, 60, 90, 120, 180, 270, 360), _degrees),
    _Option("View cone reach", "cone.distance", (5, 10, 15, 20, 30, 50), "{:g} m".format),
)


class OptionsMenu(Menu):
    def __init__(self, menus: Menus, open_sound: Callback) -> None:
        super().__init__(menus)
        self._scale_at_first = menus.preferences.settings.interface_scale
        self._screens = (
            _Screen("Keys…", "keys", lambda: menus.push(KeysMenu(menus))),
            _Screen("Sound…", "sound", open_sound),
        )

    def declare(self, gui: Gui) -> None:
        columns = 1 + (gui.size[0] > 700)
        inside = self.dialog.frame(
            gui, "Settings", 380 * columns, 60 + 14 // columns * (ROW_HEIGHT + 6), self.back, icon="gear"
        )
        rows: list[_Screen | _Option] = [*self._screens, *_OPTIONS]
        for option, row in self.dialog.rows(gui, rows, inside, ROW_HEIGHT + 6, columns):
            if isinstance(option, _Option):
                gui.stepper(option.label, option.shown(self._value(option)), row, partial(self._adjust, option))
            else:
                gui.button(option.label, row, option.open, icon=option.icon)
        if self.menus.preferences.settings.interface_scale != self._scale_at_first:
            by_title = Area(inside.x + 130, inside.top + 6, inside.width - 200, 36)
            gui.line("The size changes on closing.", by_title, anchor_x=1, size=10, ink=GOLD)

    def _value(self, option: _Option) -> Any:
        return attrgetter(option.key)(self.menus.preferences.settings)

    def _adjust(self, option: _Option, step: int) -> None:
        preferences, value, values = self.menus.preferences, self._value(option), list(option.values)
        if option.key == "hints_done":
            value = switched(value)
        elif isinstance(value, int | float) and not isinstance(value, bool):  # the file may hold one between two steps
            value = next_stop(values, value, step)
        else:
            value = next_choice(values, value, step)
        table, _, key = option.key.rpartition(".")
        if table:
            key, value = table, getattr(preferences.settings, table).model_dump(exclude_none=True) | {key: value}
        preferences.change(**{key: value})
