"""The worlds that a player has joined lately, as their settings keep them."""

from functools import lru_cache
from typing import NamedTuple

from warpgarden_shared.errors import Refused

from ..session.net.address import LinkAddress, read_address, tidied
from .settings import Preferences, Settings

MAX_RECENT = 12


class RecentWorld(NamedTuple):
    address: str
    name: str  # empty if it was stored before names were
    origin: str  # what to show of its address


def recent_worlds(settings: Settings) -> list[RecentWorld]:
    """The latest first."""
    return [
        RecentWorld(it, settings.world_names.get(key := _key(it), ""), key if key == it else "By invitation")
        for it in settings.recent_servers
    ]


def remember_world(preferences: Preferences, typed: str, name: str) -> None:
    """A world's newer link takes the place of its older one."""
    address, settings = tidied(typed), preferences.settings
    recent = [address, *(it for it in settings.recent_servers if _key(it) != _key(address))][:MAX_RECENT]
    names = settings.world_names | {_key(address): name}
    preferences.change(recent_servers=recent, world_names={it: names[it] for it in map(_key, recent) if it in names})


@lru_cache(4 * MAX_RECENT)  # a menu asks in every frame
def _key(address: str) -> str:
    """What is the same for all the links of one world."""
    try:
        where = read_address(address)
    except Refused:  # the file was edited; choosing it will say what is wrong
        return address
    return where.place if isinstance(where, LinkAddress) else address
