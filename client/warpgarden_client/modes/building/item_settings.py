"""The panel of an item's settings and wires. Its rows come from the settings' declarations."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pyglm import glm

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import number_of
from warpgarden_shared.zones.behaviours import Setting, Value
from warpgarden_shared.zones.zone import Item, Zone

from ...render.scene import Scene
from ...session.session import Session
from ...session.world.viewpoint import Viewpoint
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.stepping import next_choice
from ...ui.text_input import TextInput
from ...ui.theme import CARD, MUTED, ROW_HEIGHT
from ..courses.course_list import CourseList
from ..mode import Mode, Pointer, Submit, refused
from ..panel import Panel

WIDTH, PITCH = 480, ROW_HEIGHT + 6
PREVIEW_HEIGHT = 110  # of a sign's whole text, under its field
MAX_NUMBER_CHARACTERS = 8

Wire = tuple[Item, Item]  # its source and its target


def has_settings(zone: Zone, item: Item) -> bool:
    """Whether its panel would have anything to show, if only wires."""
    traits = zone.catalogue[item.kind].traits
    return bool(traits.settings) or traits.has_state


class SettingsPanel(Panel):
    """A change is sent once the player turns to something else, so that many clicks on an arrow are one edit."""

    def __init__(self, session: Session, submit: Submit, courses: CourseList, item: Item, back: Mode) -> None:
        super().__init__(back)
        self._session, self._submit, self._courses, self._item = session, submit, courses, item
        self._kind = session.replica.catalogue[item.kind]
        self._settings = self._kind.traits.settings
        self._values: dict[str, Value] = {}  # those that the server has yet to confirm
        self._changing: str | None = None  # the setting whose value is yet to be sent
        self._typed = TextInput(0)
        self._pointed: Item | None = None  # the far end of the wire under the cursor
        if self._is_sign:
            self._start_typing("text")
        elif self._kind.behaviour == "scoreboard":
            courses.refresh()

    @property
    def text_input(self) -> TextInput | None:
        return self._typed if self._typed.is_open else None

    @property
    def key_hints(self) -> str:
        return "Type · Enter done" if self._typed.is_open else "Arrows choose and change · {undo} undo · {menu} done"

    def act(self, action: str) -> bool:
        self._send()
        if action in ("undo", "redo"):
            return self._back.act(action)
        return super().act("menu" if action == "configure" else action)

    def end_text_input(self, *, confirmed: bool) -> None:
        """Esc keeps the text too, since undo can take it back and nothing could bring it back."""
        self._send()
        if self._is_sign:
            self.leave()

    def end(self) -> None:
        self._send()

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        if not (me.body.at_rest or self._typed.is_open):  # an edit must arrive while they are still in its zone
            self._send()
        if (item := me.atlas[me.body.zone].items.get(self._item.id)) is None:
            self.leave()
            return scene
        self._item = item
        return replace(scene, selected=(item,), hovered=self._pointed, show_wires=True)

    def declare(self, gui: Gui) -> None:
        wires, self._pointed = self._wires(), None
        rows: list[str | Wire] = [*self._settings, *wires]
        note = self._kind.traits.has_state and not wires
        height = 60 + PITCH * (min(len(rows), 9) + note) + PREVIEW_HEIGHT * self._is_sign
        inside = self.dialog.frame(gui, self._item.label.capitalize(), WIDTH, height, self.leave, icon="gear")
        for thing, row in self.dialog.rows(gui, rows, inside, PITCH):
            if isinstance(thing, str):
                self._declare_setting(gui, thing, self._settings[thing], row)
            else:
                self._declare_wire(gui, *thing, row)
        if note:
            words = "It has no wires. The wire tool makes them."
            gui.line(words, inside._replace(height=ROW_HEIGHT), size=10, ink=MUTED)
        if self._is_sign:
            text = self._typed.text if self._typed.is_open else str(self._value("text"))
            gui.text(text, inside.x, inside.top - PITCH, anchor_y=1, size=10, width=inside.width)
            count = f"{len(text)} of {self._settings['text'].high:g}"
            gui.line(count, inside._replace(height=ROW_HEIGHT), size=9, ink=MUTED)
            gui.button("Done", Area(inside.right - 100, inside.y, 100, ROW_HEIGHT - 4), self.leave, icon="tick")

    @property
    def _is_sign(self) -> bool:
        return self._kind.behaviour == "sign"

    def _declare_setting(self, gui: Gui, name: str, setting: Setting, row: Area) -> None:
        value, is_typing = self._value(name), self._typed.is_open and self._changing == name
        choices, start_typing = self._choices(name), partial(self._start_typing, name)
        if is_typing or (isinstance(value, str) and not choices):
            gui.line(setting.label, row)
            label, field = gui.width_of(setting.label), self._typed if is_typing else TextInput(0, str(value))
            hint = f"{setting.low:g} to {setting.high:g}" if isinstance(value, float) else "Type here"
            gui.field(field, row._replace(x=row.x + label, width=row.width - label), hint, start_typing)
        else:
            can_type = not (isinstance(value, bool) or setting.choices)
            shown, adjust = self._shown(name, value), partial(self._adjust, name)
            gui.stepper(setting.label, shown, row, adjust, start_typing if can_type else None, wide=name == "course")

    def _declare_wire(self, gui: Gui, source: Item, target: Item, row: Area) -> None:
        way, other = ("from", source) if target.id == self._item.id else ("to", target)
        metres = glm.distance(source.pose.position, target.pose.position)
        gui.rect(row, CARD)
        gui.line(f"Wire {way} the {other.label}, {metres:.0f} m away", row._replace(width=row.width - 80))
        gui.raise_layer()
        gui.chip("Remove", row.right - 4, row.y + 5, partial(self._unwire, source.id, target.id), anchor_x=1)
        if gui.pointer and row.contains(*gui.pointer):
            self._pointed = other

    def _wires(self) -> list[Wire]:
        zone, item = self._session.replica.zone, self._item
        targets = (it for it in zone.mechanisms.items.values() if item.id in it.wires and it.id != item.id)
        return [(zone.items[id], item) for id in zone.sources(item)] + [(item, target) for target in targets]

    def _value(self, name: str) -> Value:
        zone = self._session.replica.zone
        return self._values.get(name, zone.settings(zone.items.get(self._item.id, self._item))[name])

    def _choices(self, name: str) -> Sequence[Value]:
        if name == "course":  # a zone's name, which nobody should have to know
            return ["", *(course.zone for course in self._courses.listed or ())]
        return (False, True) if isinstance(self._settings[name].default, bool) else self._settings[name].choices

    def _shown(self, name: str, value: Value) -> str:
        if isinstance(value, bool):
            return "Yes" if value else "No"
        if not isinstance(value, str):
            unit = self._settings[name].unit
            return f"{value:g}{unit}" if unit == "°" else f"{value:g} {unit}"
        if name == "course" and not value:
            return "This place"
        if name != "course":
            return value
        return course.title if (course := self._courses.find(value)) else self._session.titles.label(value)

    def _adjust(self, name: str, step: int) -> None:
        if self._changing != name:
            self._send()
        setting, value = self._settings[name], self._value(name)
        if choices := self._choices(name):
            value = next_choice(choices, value, step)
        else:
            steps = round(float(value) / setting.step, 6)
            value = _within(setting, (math.floor(steps) + 1 if step > 0 else math.ceil(steps) - 1) * setting.step)
        self._values[name], self._changing = value, name
        if isinstance(value, bool):
            self._send()

    def _start_typing(self, name: str) -> None:
        if self._typed.is_open and self._changing == name:
            return
        if self._changing != name:
            self._send()
        value = self._value(name)
        is_text = isinstance(value, str)
        self._typed = (
            TextInput(int(self._settings[name].high), str(value)) if is_text else TextInput(MAX_NUMBER_CHARACTERS)
        )
        self._typed.open()
        self._values[name], self._changing = value, name

    def _unwire(self, source: int, target: int) -> None:
        self._send()
        self._submit(self._session.unwire(source, target))

    def _send(self) -> None:
        name, self._changing = self._changing, None
        if name is None:
            return
        if self._typed.is_open:
            self._typed.close()
            if isinstance(self._values[name], str):
                self._values[name] = self._typed.text.strip()
            elif math.isfinite(number := number_of(self._typed.text.replace(",", "."))):
                self._values[name] = _within(self._settings[name], number)
        value = self._values[name]

        def settle(_: object) -> None:
            if self._changing != name and self._values.get(name) == value:
                del self._values[name]

        def fail(why: str) -> None:
            settle(None)
            self._submit(refused(Refused("invalid", why)))

        self._submit(self._session.configure(self._item.id, **{name: value}), fail, settle)


def _within(setting: Setting, number: float) -> float:
    return float(min(max(number, setting.low), setting.high))
