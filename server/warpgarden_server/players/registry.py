"""Who is logged in to this node."""

from collections.abc import Callable

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import name_key

from ..faults import contained
from .player import Player


class Players:
    """A name has at most one session with an avatar, and any number without."""

    def __init__(self) -> None:
        self.connected: list[Player] = []
        self.playing: dict[str, Player] = {}  # those with an avatar, by name key
        self.on_join: list[Callable[[Player], object]] = []
        self.on_leave: list[Callable[[Player], object]] = []  # for each feature to drop what it keeps about them

    def add(self, player: Player) -> None:
        player.present = True
        self.connected.append(player)
        if player.avatar:
            self.playing[name_key(player.name)] = player
        for listener in self.on_join:
            contained(listener, player)

    def remove(self, player: Player) -> None:
        player.present = False
        self.connected.remove(player)
        if player.avatar:
            del self.playing[name_key(player.name)]
        for forget in self.on_leave:
            contained(forget, player)

    def find(self, name: str) -> Player | None:
        """The session of that name that has an avatar."""
        return self.playing.get(name_key(name))

    def named(self, name: str) -> Player:
        if (player := self.find(name)) is None:
            raise not_playing(name)
        return player

    def by_name(self) -> list[Player]:
        """Those with an avatar, in alphabetical order."""
        return [player for _, player in sorted(self.playing.items())]

    def sessions_of(self, name: str) -> list[Player]:
        return [player for player in self.connected if player.name == name]

    def in_zone(self, zone: str) -> list[Player]:
        return [player for player in self.connected if player.zone == zone]


def not_playing(name: str) -> Refused:
    return Refused("not_found", f"Nobody called {name!r} is playing.", "/who lists who is.")
