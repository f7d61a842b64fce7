"""Reading the words that several slash commands take."""

from collections.abc import Iterable

from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import MAX_COORDINATE, Vec
from warpgarden_shared.text import number_of

from ...players.player import Player


def vector(words: Iterable[str]) -> Vec:
    """Three coordinates, or zero for no words."""
    return Vec(*map(_coordinate, words))


def owner(player: Player) -> str:
    """The name under which a player has a planet, a home and rooms."""
    if player.is_console:
        raise Refused("invalid", "The console has no planet, home or rooms.", "Join as a player.")
    return player.name


def _coordinate(word: str) -> float:
    if not abs(value := number_of(word)) <= MAX_COORDINATE:
        raise Refused("invalid", f"{word!r} is not a coordinate.", "Give a number of metres, such as -2.5.")
    return value
