"""The forms that make, resize and rename a room. None needs typing, so a gamepad can work them all."""

from collections.abc import Callable, Coroutine, Iterable
from functools import partial
from itertools import count
from typing import Any

from warpgarden_shared.building.rooms import DEFAULT_SIZE, MAX_SIDE, MIN_SIDE, checked_name
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import XYZ
from warpgarden_shared.protocol.results import RoomSummary
from warpgarden_shared.text import MAX_NAME_LENGTH, name_key
from warpgarden_shared.zones.player_zones import room_name, room_of

from ..game.game import Game
from ..ui.canvas import Area
from ..ui.gui import Gui
from ..ui.stepping import next_stop
from ..ui.text_input import TextInput
from ..ui.theme import ALARM, MUTED, ROW_HEIGHT
from .menu import Menu, Menus

WIDTH, HEIGHT = 480, 340
PITCH = ROW_HEIGHT + 6
SIDES = (*range(MIN_SIDE, 12), *range(12, 24, 2), *range(24, MAX_SIDE + 1, 4))  # metres
NAMES = ("den", "studio", "workshop", "attic", "gallery", "cellar", "library", "arena", "vault", "lounge")

Done = Callable[["CallingMenu", str], None]  # takes the form, and the room's zone


class CallingMenu(Menu):
    """It makes one call to the server at a time, and shows why that was refused."""

    def __init__(self, menus: Menus, game: Game) -> None:
        super().__init__(menus)
        self.game, self.error = game, ""
        self._is_waiting = False

    def call(self, work: Callable[[], Coroutine[Any, Any, str]], on_result: Callable[[str], None]) -> None:
        def refused(why: str) -> None:
            self._is_waiting, self.error = False, why
            if self.menus.top is not self:
                self.game.chat.warn(why)

        def done(result: str) -> None:
            self._is_waiting = False
            on_result(result)

        if not self._is_waiting:
            self._is_waiting, self.error = True, ""
            self.game.calls.submit(work(), refused, done)

    def declare_error(self, gui: Gui, area: Area) -> None:
        """At the bottom of that area."""
        gui.raise_layer()
        gui.text(self.error, area.x, area.y, size=10, width=area.width, background=ALARM)


class _NameField:
    """While it is empty, it stands for a suggestion."""

    def __init__(self, taken: Iterable[str]) -> None:
        self.input, self._taken = TextInput(MAX_NAME_LENGTH), set(map(name_key, taken))
        self.input.open()
        self._suggestions = (f"{name}{lap if lap > 1 else ''}" for lap in count(1) for name in NAMES)
        self._suggest()

    @property
    def name(self) -> str:
        return self.input.text.strip() or self._suggestion

    def declare(self, gui: Gui, row: Area) -> None:
        gui.field(self.input, row._replace(width=row.width - 108), f"Type a name, or keep “{self._suggestion}”")
        gui.button("Suggest", Area(row.right - 100, row.y, 100, row.height), self._suggest)

    def _suggest(self) -> None:
        self._suggestion = next(name for name in self._suggestions if name not in self._taken)
        self.input.set_text("")


class _SizeSteppers:
    def __init__(self, size: XYZ) -> None:
        self.size = list(size)

    def declare(self, gui: Gui, first: Area) -> None:
        for axis, label in enumerate(("Width", "Height", "Depth")):
            row = first._replace(y=first.y - axis * PITCH)
            gui.stepper(label, f"{self.size[axis]:g} m", row, partial(self._adjust, axis))

    def _adjust(self, axis: int, step: int) -> None:
        self.size[axis] = next_stop(SIDES, self.size[axis], step)


class _Form(CallingMenu):
    def __init__(self, menus: Menus, game: Game, done: Done) -> None:
        super().__init__(menus, game)
        self._done = done

    def _declare_frame(self, gui: Gui, title: str) -> Area:
        """Returns the first row."""
        self._inside = inside = self.dialog.frame(gui, title, WIDTH, HEIGHT, self.back, icon="door")
        return Area(inside.x, inside.top - ROW_HEIGHT, inside.width, ROW_HEIGHT)

    def _declare_end(self, gui: Gui, top: float, note: str, button: str) -> None:
        inside = self._inside
        gui.text("" if self.error else note, inside.x - 8, top, anchor_y=1, size=10, width=inside.width + 8, ink=MUTED)
        gui.button(button, inside._replace(height=ROW_HEIGHT), self.confirm)
        self.declare_error(gui, inside._replace(y=inside.y + PITCH))

    def _checked(self, field: _NameField) -> str | None:
        try:
            return checked_name(field.name)
        except Refused as refusal:
            self.error = refusal.message
            return None


class NewRoomForm(_Form):
    def __init__(self, menus: Menus, game: Game, taken: Iterable[str], done: Done) -> None:
        super().__init__(menus, game, done)
        self._field, self._steppers = _NameField(taken), _SizeSteppers(DEFAULT_SIZE)
        self.text_input = self._field.input

    def declare(self, gui: Gui) -> None:
        row = self._declare_frame(gui, "Make a room")
        self._field.declare(gui, row)
        self._steppers.declare(gui, row._replace(y=row.y - PITCH))
        note = "You can change all of this later. A gate needs a height of 5 m."
        self._declare_end(gui, row.y - 3 * PITCH - 2, note, f"Make “{self._field.name}”")

    def confirm(self) -> None:
        if name := self._checked(self._field):
            make = partial(self.game.session.call, "make_room", name, tuple(self._steppers.size))
            self.call(make, partial(self._done, self))


class ResizeForm(_Form):
    def __init__(self, menus: Menus, game: Game, room: RoomSummary, done: Done) -> None:
        super().__init__(menus, game, done)
        self._zone, self._steppers = room.zone, _SizeSteppers(room.size)

    def declare(self, gui: Gui) -> None:
        row = self._declare_frame(gui, f"Resize “{room_name(self._zone)}”")
        self._steppers.declare(gui, row)
        note = "The middle of the floor stays where it is. Every item must still fit inside."
        self._declare_end(gui, row.y - 2 * PITCH - 2, note, "Resize it")

    def confirm(self) -> None:
        line = " ".join(["/room", self._zone, *map(str, self._steppers.size)])
        self.call(partial(self.game.session.command, line), lambda reply: self._done(self, self._zone))


class RenameForm(_Form):
    def __init__(self, menus: Menus, game: Game, room: RoomSummary, taken: Iterable[str], done: Done) -> None:
        super().__init__(menus, game, done)
        self._zone, self._field = room.zone, _NameField(taken)
        self.text_input = self._field.input

    def declare(self, gui: Gui) -> None:
        row = self._declare_frame(gui, f"Rename “{room_name(self._zone)}”")
        self._field.declare(gui, row)
        note = "Its gates stay linked, and everyone inside stays there. Fired portals in it close."
        self._declare_end(gui, row.y - 2, note, f"Call it “{self._field.name}”")

    def confirm(self) -> None:
        if name := self._checked(self._field):
            session = self.game.session
            rename = partial(session.command, f"/renameroom {self._zone} {name}")
            self.call(rename, lambda reply: self._done(self, room_of(session.name, name)))
