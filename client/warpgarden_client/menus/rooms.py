"""The list of a player's rooms, and what can be done with one of them."""

import math
from collections.abc import Callable
from functools import partial

from warpgarden_shared.building.gates import DEFAULT_GATE
from warpgarden_shared.building.rooms import MAX_ROOMS
from warpgarden_shared.gameplay.titles import default_title
from warpgarden_shared.protocol.results import RoomSummary
from warpgarden_shared.text import counted
from warpgarden_shared.zones.player_zones import room_name

from ..game.game import Game
from ..session.session import clock
from ..ui.canvas import Area
from ..ui.gui import Callback, Gui
from ..ui.theme import CARD, MARGIN, MUTED, ROW_HEIGHT
from .menu import Menus
from .message_box import QuestionBox
from .room_forms import HEIGHT, WIDTH, CallingMenu, NewRoomForm, RenameForm, ResizeForm

REFRESH_SECONDS = 1.5
NO_ROOMS = "You have no rooms yet. A room is free, and yours to build in like your home. Gates can lead to it."


class RoomsMenu(CallingMenu):
    def __init__(self, menus: Menus, game: Game) -> None:
        super().__init__(menus, game)
        self.rooms: tuple[RoomSummary, ...] | None = None  # until the first answer
        self._asked_at = -math.inf  # infinity while an answer is awaited

    @property
    def names(self) -> list[str]:
        return [_name(room) for room in self.rooms or ()]

    def declare(self, gui: Gui) -> None:
        self.keep_fresh()
        rooms = self.rooms or ()
        title = f"Your rooms: {len(rooms)} of {MAX_ROOMS}" if rooms else "Your rooms"
        inside = self.dialog.frame(
            gui, title, WIDTH, HEIGHT + 36 * min(max(len(rooms) - 6, 0), 6), self.back, icon="door"
        )
        listing = Area(inside.x, inside.y + ROW_HEIGHT + MARGIN, inside.width, inside.height - ROW_HEIGHT - MARGIN)
        for room, row in self.dialog.rows(gui, rooms, listing, 36):
            gui.card(row, CARD, partial(self._open, room))
            details = _details(room) + " · here" * (room.zone == self.game.session.zone)
            title = self.game.session.titles.of(room.zone)
            name = _name(room) + f" · {title}" * (title != default_title(room.zone))
            gui.line(name, row._replace(width=row.width - gui.width_of(details, 10)))
            gui.line(details, row, anchor_x=1, size=10, ink=MUTED)
        if self.rooms == ():
            gui.text(NO_ROOMS, listing.x - 8, listing.top, anchor_y=1, width=listing.width, ink=MUTED)
        gui.button("Make a room…", inside._replace(height=ROW_HEIGHT), self._make, icon="plus")
        self.declare_error(gui, listing)

    def confirm(self) -> None:
        if self.rooms == ():
            self._make()

    def keep_fresh(self) -> None:
        """Friends build and come and go while a menu is open."""
        if clock() > self._asked_at + REFRESH_SECONDS:
            self._refresh()

    def show_room(self, form: CallingMenu, zone: str) -> None:
        """Go from a form that has done its work to the page of that room, once the list has it."""

        def show() -> None:
            if self.menus.top is form:
                self.menus.close(RoomMenu)
                self.menus.close(type(form))
                if room := self.find(zone):
                    self._open(room)

        self._refresh(show)

    def find(self, zone: str) -> RoomSummary | None:
        return next((room for room in self.rooms or () if room.zone == zone), None)

    def forget(self, zone: str) -> None:
        self.rooms = tuple(room for room in self.rooms or () if room.zone != zone)

    def _refresh(self, then: Callable[[], None] = lambda: None) -> None:
        def receive(rooms: tuple[RoomSummary, ...] | None, error: str = "") -> None:
            self.rooms, self.error, self._asked_at = rooms, error, clock()
            then()

        self._asked_at = math.inf
        self.game.calls.submit(self.game.session.call("rooms"), lambda why: receive(self.rooms, why), receive)

    def _open(self, room: RoomSummary) -> None:
        self.menus.push(RoomMenu(self, room))

    def _make(self) -> None:
        self.menus.push(NewRoomForm(self.menus, self.game, self.names, self.show_room))


class RoomMenu(CallingMenu):
    def __init__(self, listing: RoomsMenu, room: RoomSummary) -> None:
        super().__init__(listing.menus, listing.game)
        self._listing, self._room = listing, room

    def declare(self, gui: Gui) -> None:
        self._listing.keep_fresh()
        room = self._room = self._listing.find(self._room.zone) or self._room
        inside = self.dialog.frame(gui, _name(room), WIDTH, HEIGHT, self.back, icon="door")
        players = f" · {counted(room.players, 'player')} inside" * bool(room.players)
        y = _declare_note(gui, inside, inside.top + 4, _details(room) + players) - 6
        gui.button("Go there", Area(inside.x, y := y - ROW_HEIGHT, inside.width, ROW_HEIGHT), self._visit, icon="pin")
        gui.button(
            "Put a gate to it here", Area(inside.x, y := y - 38, inside.width, ROW_HEIGHT), self._put_gates, icon="link"
        )
        _declare_note(gui, inside, y - 2, self._about_gates())
        menus, game, done = self.menus, self.game, self._listing.show_room
        choices: dict[str, Callback] = {
            "Resize…": lambda: menus.push(ResizeForm(menus, game, room, done)),
            "Rename…": lambda: menus.push(RenameForm(menus, game, room, self._listing.names, done)),
            "Delete…": self._delete if not (room.items or room.players) else self._confirm_deleting,
        }
        gui.button_row(choices, inside)
        self.declare_error(gui, inside._replace(y=inside.y + ROW_HEIGHT + MARGIN))

    def confirm(self) -> None:
        self._visit()

    def _about_gates(self) -> str:
        session = self.game.session
        zone = session.replica.zone
        if zone.name == self._room.zone:
            return "You are in this room. For a gate, first stand where it should lead from, such as in your home."
        if not session.builder.may_build(zone):
            name = session.titles.label(zone.name)
            return f"You may not build in {name}. For a gate, first go somewhere else, such as your planet."
        price = zone.catalogue[DEFAULT_GATE].price * session.builder.pays
        return "One gate appears before you, and its twin in the room." + f" Each costs {price} coins." * bool(price)

    def _visit(self) -> None:
        self.call(partial(self.game.session.command, f"/visit {self._room.zone}"), self._return_to_game)

    def _put_gates(self) -> None:
        self.call(partial(self.game.session.command, f"/roomgate {self._room.zone}"), self._return_to_game)

    def _return_to_game(self, reply: str) -> None:
        self.game.chat.add(reply)
        if self.menus.top is self:
            self.menus.show()

    def _confirm_deleting(self) -> None:
        room = self._room
        items = f"Its {counted(room.items, 'item')} will be removed and paid back. " * bool(room.items)
        words = f"{items}Anyone inside is taken to your home. This cannot be undone."
        choices: dict[str, Callback] = {"Yes, delete it": partial(self._delete, " confirm"), "Keep it": lambda: None}
        self.menus.push(QuestionBox(self.menus, f"Delete “{_name(room)}”?", words, choices))

    def _delete(self, confirmation: str = "") -> None:
        def deleted(reply: str) -> None:
            self.game.chat.add(reply)
            self._listing.forget(self._room.zone)
            if self.menus.top is self:
                self.menus.pop()

        self.call(partial(self.game.session.command, f"/deleteroom {self._room.zone}{confirmation}"), deleted)


def _name(room: RoomSummary) -> str:
    return room_name(room.zone) or room.zone


def _details(room: RoomSummary) -> str:
    return "{:g} × {:g} × {:g} m".format(*room.size) + f" · {counted(room.items, 'item')}"


def _declare_note(gui: Gui, inside: Area, top: float, words: str) -> float:
    return gui.text(words, inside.x - 8, top, anchor_y=1, size=10, width=inside.width + 8, ink=MUTED).y
