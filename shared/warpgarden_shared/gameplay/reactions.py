"""What each behaviour does: a pure function from its settings, its state and an event to a new state and effects."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple, cast

from ..core.step import TICK_RATE
from ..zones.behaviours import TUNES, Value

MAX_PENDING = 8  # changes that are on their way through one relay
PULSE_TICKS = 10  # for which a chime or a dispenser is on when it is used by hand


class State(NamedTuple):
    on: bool
    wanted: bool  # by its wires, or by whoever last used it
    occupied: bool = False
    flips: tuple[int, ...] = ()  # the ticks at which it will turn over by itself
    skips: int = 0  # how many tunes a jukebox is past the one that it is set to


class Event(NamedTuple):
    """Its wires change their `signal`, a player makes `use` of it, a `touch` starts or ends, or a flip is `due`."""

    kind: Literal["signal", "use", "touch", "due"]
    tick: int
    value: bool = False


Settings = Mapping[str, Value]
Effects = tuple[Literal["dispense"], ...]
Reaction = Callable[[Settings, State, Event], tuple[State, Effects]]


def switch(settings: Settings, state: State, event: Event) -> tuple[State, Effects]:
    """It follows its wires, or turns over at each use."""
    wanted = _wanted(state, event)
    return State(wanted, wanted), ()


def door(settings: Settings, state: State, event: Event) -> tuple[State, Effects]:
    """It stays open for as long as anything is in the way."""
    wanted, occupied = _wanted(state, event), _occupied(state, event)
    return State(wanted or (state.on and occupied), wanted, occupied), ()


def bridge(settings: Settings, state: State, event: Event) -> tuple[State, Effects]:
    """It waits to come on for as long as anything is in the way."""
    wanted, occupied = _wanted(state, event), _occupied(state, event)
    return State(wanted and (state.on or not occupied), wanted, occupied), ()


def plate(settings: Settings, state: State, event: Event) -> tuple[State, Effects]:
    occupied = _occupied(state, event)
    return State(occupied, occupied, occupied), ()


def button(settings: Settings, state: State, event: Event) -> tuple[State, Effects]:
    if event.kind == "use":
        return State(True, False, flips=(event.tick + max(_ticks(settings), 1),)), ()
    return State(False, False), ()


def relay(settings: Settings, state: State, event: Event) -> tuple[State, Effects]:
    """Each change comes out after the delay, so even a short pulse gets through."""
    if event.kind == "due":
        return State(not state.on, state.wanted, False, state.flips[1:]), ()
    if event.value == state.wanted:
        return state, ()
    if not (state.flips or settings["seconds"]):
        return State(event.value, event.value), ()
    is_full = len(state.flips) == MAX_PENDING  # then this change and the last one cancel out
    flips = state.flips[:-1] if is_full else (*state.flips, max((event.tick + _ticks(settings), *state.flips)))
    return State(state.on, event.value, False, flips), ()


def chime(settings: Settings, state: State, event: Event) -> tuple[State, Effects]:
    if event.kind == "use":
        return State(True, state.wanted, flips=(event.tick + PULSE_TICKS,)), ()
    wanted = event.value if event.kind == "signal" else state.wanted
    return State(wanted, wanted), ()


def dispenser(settings: Settings, state: State, event: Event) -> tuple[State, Effects]:
    after, _ = chime(settings, state, event)
    return after, ("dispense",) if after.on and not state.on else ()


def jukebox(settings: Settings, state: State, event: Event) -> tuple[State, Effects]:
    """Each use starts the next tune, and the use after the last one stops it."""
    if event.kind == "use" and state.on and state.skips < len(TUNES) - 1:
        return state._replace(skips=state.skips + 1), ()
    return switch(settings, state, event)


REACTIONS: Mapping[str, Reaction] = {
    **dict.fromkeys(("lever", "lamp", "launch_pad", "field", "hazard"), switch),
    **dict.fromkeys(("plate", "start", "checkpoint", "finish"), plate),
    "door": door,
    "bridge": bridge,
    "button": button,
    "relay": relay,
    "chime": chime,
    "jukebox": jukebox,
    "dispenser": dispenser,
}


def _wanted(state: State, event: Event) -> bool:
    return event.value if event.kind == "signal" else state.wanted != (event.kind == "use")


def _occupied(state: State, event: Event) -> bool:
    return event.value if event.kind == "touch" else state.occupied


def _ticks(settings: Settings) -> int:
    return round(cast(float, settings["seconds"]) * TICK_RATE)
