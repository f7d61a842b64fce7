"""The behaviours that a kind can name, and the settings of each. What they do is in `gameplay/reactions.py`."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, StrictBool

from ..core.step import SPEED_CAP
from ..errors import Refused
from ..text import plain

MAX_SIGN_CHARACTERS = 200
MAX_WIRES = 1_000  # in one zone
MAX_ITEM_WIRES = 16  # that lead to one item
MAX_DISPENSERS = 16  # in one zone
NOTES = ("C", "D", "E", "F", "G", "A", "B", "high C")
TUNES = ("Garden Party", "Coconut Hop", "Moon Boogie", "Portal Polka")

Value = StrictBool | Annotated[float, Field(strict=True)] | Annotated[str, Field(strict=True, max_length=1_000)]
Chosen = Annotated[tuple[tuple[Annotated[str, Field(max_length=40)], Value], ...], Field(max_length=16)]


class Setting(NamedTuple):
    """Its default's type is its own. A number has a range, and a text either choices or a longest length."""

    label: str
    default: Value
    low: float = 0.0
    high: float = 0.0
    step: float = 1.0  # by which a panel changes it
    unit: str = ""
    choices: tuple[str, ...] = ()

    def checked(self, name: str, value: Value) -> Value:
        if isinstance(self.default, bool):
            rule, fits = "true or false", isinstance(value, bool)
        elif isinstance(self.default, float):
            rule = f"a number from {self.low:g} to {self.high:g}"
            fits = not isinstance(value, bool | str) and self.low <= value <= self.high
            value = float(value) if fits else value
        elif self.choices:
            rule, fits = " or ".join(map(repr, self.choices)), value in self.choices
        else:
            rule, fits = f"a text of up to {self.high:g} characters", isinstance(value, str) and len(value) <= self.high
            value = plain(value) if isinstance(value, str) else value
        if not fits:
            raise Refused("invalid", f"The setting {name!r} is {rule}.")
        return value


class Behaviour(NamedTuple):
    settings: Mapping[str, Setting] = MappingProxyType({})
    has_state: bool = True  # whether it is on or off, and so can be the source of a wire
    rests_on: bool = False  # with no wires, until someone uses it
    # When bodies, props, shots and sight pass through it. An item is `flipped` while it is not in its resting state.
    passable: Literal["never", "flipped", "always"] = "never"
    senses: Literal["top", "inside"] | None = None  # where it notices a body or a prop
    latches: bool = False  # whether it stays as it was last put by hand, as long as it has no wires

    @property
    def takes_wires(self) -> bool:
        return "needs" in self.settings


def _wired(**settings: Setting) -> Mapping[str, Setting]:
    needs = Setting("Wires that must be on", "any", choices=("any", "all"))
    return settings | {"needs": needs, "invert": Setting("Do the opposite", False)}


BEHAVIOURS: Mapping[str, Behaviour] = {
    "door": Behaviour(
        _wired(locked=Setting("Only for those I trust", False)), passable="flipped", senses="inside", latches=True
    ),
    "button": Behaviour({"seconds": Setting("Stays on for", 3.0, 0.1, 60, 0.5, "s")}),
    "lever": Behaviour(latches=True),
    "plate": Behaviour(senses="top"),
    "relay": Behaviour(_wired(seconds=Setting("Delay", 1.0, 0, 60, 0.25, "s"))),
    "launch_pad": Behaviour(
        _wired(speed=Setting("Speed", 15.0, 2, SPEED_CAP, 1, "m/s"), angle=Setting("Angle", 55.0, 10, 90, 5, "°")),
        rests_on=True,
        senses="top",
    ),
    "dispenser": Behaviour(_wired(prop=Setting("Gives a", "cube", choices=("cube", "ball")))),
    "bridge": Behaviour(_wired(), rests_on=True, passable="flipped", senses="inside"),
    "field": Behaviour(_wired(), rests_on=True, passable="always", senses="inside"),
    "hazard": Behaviour(_wired(), rests_on=True, senses="top"),
    "start": Behaviour(senses="top"),
    "checkpoint": Behaviour(senses="top"),
    "finish": Behaviour(senses="top"),
    "scoreboard": Behaviour({"course": Setting("Course", "", high=100)}, has_state=False),
    "sign": Behaviour({"text": Setting("Text", "", high=MAX_SIGN_CHARACTERS)}, has_state=False),
    "seek_sign": Behaviour(has_state=False),
    "lamp": Behaviour(_wired(), rests_on=True, latches=True),
    "chime": Behaviour(_wired(note=Setting("Note", "C", choices=NOTES))),
    "jukebox": Behaviour(_wired(tune=Setting("Tune", TUNES[0], choices=TUNES)), latches=True),
    "crop": Behaviour(has_state=False),  # its state is more than a bit, and is in `crops.py`
    "mailbox": Behaviour(has_state=False),  # each client raises the flag by what it knows of letters
    "guest_book": Behaviour(has_state=False),
}
NO_BEHAVIOUR = Behaviour(has_state=False)


def settings_of(behaviour: Behaviour, chosen: Chosen) -> dict[str, Value]:
    """All its settings. A chosen value that does not fit, since its kind has changed, gives way to the default."""
    settings = {name: setting.default for name, setting in behaviour.settings.items()}
    for name, value in chosen:
        try:
            settings[name] = behaviour.settings[name].checked(name, value)
        except (KeyError, Refused):
            continue
    return settings


def chosen(kind: str, behaviour: Behaviour, settings: Iterable[tuple[str, Value]]) -> Chosen:
    """Some settings as an item keeps them: checked, in order, and without those that are the default."""
    checked = {}
    for name, value in settings:
        if name not in behaviour.settings:
            has = f"It has {', '.join(behaviour.settings)}." if behaviour.settings else "It has none."
            raise Refused("invalid", f"A {kind} has no setting {name!r}.", has)
        checked[name] = behaviour.settings[name].checked(name, value)
    return tuple(sorted((name, it) for name, it in checked.items() if it != behaviour.settings[name].default))


def has_writing(chosen: Chosen) -> bool:
    """Whether these settings put a player's own words on show."""
    return any(name == "text" and value for name, value in chosen)
