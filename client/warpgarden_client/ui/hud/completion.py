"""Tab completion of slash commands and their arguments."""

from collections.abc import Iterable
from typing import NamedTuple

from warpgarden_shared.text import name_key
from warpgarden_shared.zones.player_zones import room_name

ROOM_COMMANDS = ("/room", "/roomgate", "/renameroom", "/deleteroom")  # whose NAME is a room's


class Vocabulary(NamedTuple):
    commands: Iterable[tuple[str, str]] = ()  # the usage and the summary of each
    players: Iterable[str] = ()
    zones: Iterable[str] = ()
    layouts: Iterable[str] = ()
    rooms: Iterable[str] = ()  # the zones of the player's own


class Suggestion(NamedTuple):
    line: str
    shown: str


def suggestions(line: str, words: Vocabulary) -> list[Suggestion]:
    if not line.startswith("/"):
        return []
    head, space, _ = line.partition(" ")
    known = {usage.split()[0]: (usage, summary) for usage, summary in words.commands}
    if not space:
        names = sorted((name for name in known if name.startswith(head.lower())), key=lambda it: it != head.lower())
        return [Suggestion(name + " " * (" " in known[name][0]), ": ".join(known[name])) for name in names]
    if head.lower() not in known:
        return []
    usage, summary = known[head.lower()]
    is_layout = head.lower() in ("/save", "/load")
    *typed, last = line.split(" ", 1 if is_layout else -1)
    slots = usage.split()
    # An argument in brackets may be left out, so the next one's choices apply too.
    slots = slots[len(typed) :][: 1 + "".join(slots[len(typed) : len(typed) + 1]).startswith("[")]
    choices: list[str] = []
    for word in (word for slot in slots for word in slot.strip("[]").split("|")):
        named = {
            "NAME": words.layouts if is_layout else words.players,
            "ZONE": (*words.zones, *words.players, *words.rooms),
        }
        if head.lower() in ROOM_COMMANDS:
            named["NAME"] = [room_name(zone) or zone for zone in words.rooms]
        choices += named.get(word, [word] if word.islower() else [])
    fitting = [it for it in dict.fromkeys(choices) if name_key(it).startswith(name_key(last))]
    found = [Suggestion(" ".join([*typed, it]) + " " * (not is_layout), it) for it in fitting]
    return found or [Suggestion(line, f"{usage}: {summary}")]
