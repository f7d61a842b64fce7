"""Reads a command's usage into arguments, and knows what can be picked for each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from warpgarden_shared.building.rooms import DEFAULT_SIZE
from warpgarden_shared.text import MAX_LINE_LENGTH
from warpgarden_shared.zones.finishes import PATTERNS
from warpgarden_shared.zones.player_zones import THEMES, home_of, planet_of, room_name

from ...session.layouts import layout_files
from ...ui.hud.completion import ROOM_COMMANDS
from ...ui.text_input import TextInput
from ..party.panel import HOURS
from .slash_panel import CommandServices

Options = Mapping[str, str]  # the word that the command gets, by its label

MINUTES = {"5 minutes": "5", "30 minutes": "30", "2 hours": "120", "A day": "1440", "A week": "10080"}
RADII, WATER_LEVELS = range(10, 101, 5), ("off", "-1", "-0.5", "0", "0.5", "1", "2")

_LABELS = {
    **{"NAME": "Player", "NAMES": "Player", "NAME|ADDRESS": "Player or address", "ZONE": "Place", "NEW": "New name"},
    **{"MINUTES": "How far back", "VX": "Speed along X", "VY": "Speed along Y", "VZ": "Speed along Z"},
}
_NAMED = {
    **dict.fromkeys(ROOM_COMMANDS, "Room"),
    **dict.fromkeys(("/save", "/load", "/share"), "Layout"),
    **{"/unshare": "Entry", "/play": "Course", "/unpublish": "Course"},
}
_SIDES = {"X": "Width", "Y": "Height", "Z": "Depth"}


@dataclass
class Argument:
    word: str  # as in the usage, without brackets or dots
    label: str
    is_optional: bool
    start: float | None  # for a number, the one from which it is stepped
    value: TextInput = field(default_factory=lambda: TextInput(MAX_LINE_LENGTH))


def arguments_of(usage: str, position: Iterable[float]) -> list[Argument]:
    """A point starts at `position`. Once one word is in brackets, so are those up to the last bracket."""
    name, *words = usage.split()
    point = dict(zip("XYZ", map(round, DEFAULT_SIZE if name == "/room" else position), strict=True))
    starts, found, is_optional = {**point, "VX": 0, "VY": 0, "VZ": 0}, list[Argument](), False
    for typed in words:
        word, is_optional = typed.strip("[].").replace("...", ""), is_optional or typed.startswith("[")
        label = "Choice" if word.islower() else _LABELS.get(word, word.capitalize())
        if name in _NAMED and not found:
            label = _NAMED[name]
        elif name == "/room":
            label = _SIDES[word]
        found.append(argument := Argument(word, label, is_optional, starts.get(word)))
        if argument.start is not None and not is_optional:
            argument.value.set_text(f"{argument.start:g}")
        is_optional &= not typed.endswith("]")
    return found


def missing(arguments: list[Argument]) -> Argument | None:
    """The first that still needs a value. The optional ones are given all or none."""
    wants_all = any(it.is_optional and it.value.text.strip() for it in arguments)
    return next((it for it in arguments if not it.value.text.strip() and (wants_all or not it.is_optional)), None)


class Choices:
    """What the pickers offer. The lists that only the server has fill in as it answers."""

    def __init__(self, services: CommandServices) -> None:
        self._services, self._session = services, services.session
        self._answers: dict[str, Any] = {}
        self._layouts = [path.stem for path in (*layout_files.saved(), *layout_files.examples())]

    def options(self, command: str, argument: Argument, first: str) -> Options | None:
        """None if it can only be written. `first` is the value of the command's first argument."""
        if argument.word.islower():
            return {it.capitalize(): it for it in argument.word.split("|")}
        match argument.label:
            case "Player or address" if command == "/unban":
                return _plain(it.who for answer in self._members() for it in answer.bans)
            case "Player" | "Player or address":
                return _plain(self._players())
            case "Place":
                return self._places()
            case "Room":
                return _plain(room_name(it.zone) or it.zone for it in self._asked("rooms"))
            case "Layout":
                return _plain(self._layouts)
            case "Entry":
                session = self._session
                entries = (it for it in self._asked("gallery") if it.author == session.name or session.builder.admin)
                return {
                    f"{it.name}, by {it.author}": it.name if it.author == session.name else f"{it.author}/{it.name}"
                    for it in entries
                }
            case "Course":
                return {
                    it.title + (f", by {it.author}" if it.author else ""): it.zone
                    for it in self._services.courses.listed or ()
                }
            case "Hour":
                return {name: f"{hour:g}" for name, hour in HOURS.items()} | {"Hold it": "hold", "Let it run": "run"}
            case "How far back":
                return MINUTES
            case "Look":
                return _plain(next((patterns for face, patterns in PATTERNS.items() if face == first), ()))
            case "Value":
                values: dict[str, Iterable[object]] = {"theme": THEMES, "radius": RADII, "water": WATER_LEVELS}
                return _plain(map(str, values.get(first, ())))
        return None

    def _players(self) -> list[str]:
        known = [it.name for answer in self._members() for it in answer.players] or self._asked("address_book")
        names = [*(it.name for it in self._asked("who")), *known]
        return sorted(names, key=lambda it: it == self._session.name)

    def _places(self) -> Options:
        me, rooms = self._session.name, (it.zone for it in self._asked("rooms"))
        theirs = (planet_of(it.name) for it in self._asked("who"))
        zones = (self._session.zone, planet_of(me), home_of(me), *rooms, *self._session.welcome.zones, *theirs)
        options: dict[str, str] = {}
        for zone in dict.fromkeys(zones):
            title = self._session.titles.label(zone)
            options[f"{title} ({len(options) + 1})" if title in options else title] = zone
        return options

    def _members(self) -> list[Any]:
        """The answer to `members`, once an admin has it."""
        return [answer] if self._session.builder.admin and (answer := self._asked("members")) else []

    def _asked(self, request: str) -> Any:
        if request not in self._answers:
            self._answers[request] = ()
            self._services.submit(
                self._session.call(request), on_result=lambda answer: self._answers.update({request: answer})
            )
        return self._answers[request]


def _plain(words: Iterable[str]) -> Options:
    return {it: it for it in words}
