"""Someone who is logged in: with an avatar, or only to watch and edit."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Protocol

from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.party import Gathering

from .avatar import Avatar


class PlayerRole(Enum):
    PLAYER = auto()
    ADMIN = auto()
    CONSOLE = auto()  # the host: an admin who has no account, no planet, no coins and no limits


class GuestPass(NamedTuple):
    """What is known of a connection that has come through the invitation's tunnel."""

    token: str  # of their link
    ip_address: Callable[[], str | None]  # None while they come by a relay


class PlayerConnection(Protocol):
    """What the rules may know of a player's connection. Only replication sends on it."""

    @property
    def address(self) -> str:
        """An IP address or, for a guest, their key."""

    @property
    def guest(self) -> GuestPass | None: ...

    @property
    def latency(self) -> float:
        """Seconds there and back, at the latest ping."""

    def close(self, reason: Refused) -> None:
        """End the connection, and tell the client not to come back by itself."""

    async def send_away(self) -> None:
        """End the connection between two requests. The client comes back by itself, to any node."""


def addresses_of(address: str, guest: GuestPass | None) -> list[str]:
    """All that a ban of an address can name a connection by."""
    return [address, ip] if guest and (ip := guest.ip_address()) else [address]


@dataclass(eq=False, slots=True)
class Player:
    name: str
    role: PlayerRole
    connection: PlayerConnection
    session: int  # the number of the login that began it. A later login has a higher one
    avatar: Avatar | None
    watched: str  # the zone of a player who has no avatar
    pays: bool
    coins: int
    holds_zones: bool = True  # or else it only runs commands, and no zone can keep it out
    login: int = 0  # the number of this login, which differs from `session` once that has resumed
    present: bool = False
    gathering: Gathering | None = None  # the latest invitation to join another player

    @property
    def zone(self) -> str:
        return self.avatar.mover.body.zone if self.avatar else self.watched

    @property
    def admin(self) -> bool:
        return self.role is not PlayerRole.PLAYER

    @property
    def is_console(self) -> bool:
        return self.role is PlayerRole.CONSOLE

    @property
    def builder(self) -> Builder:
        return Builder(None if self.is_console else self.name, self.admin, self.pays)

    def require_avatar(self) -> Avatar:
        if self.avatar is None:
            raise Refused("forbidden", "You joined with no avatar.")
        return self.avatar

    def check_present(self) -> None:
        """For after an `await`, during which the player may have left."""
        if not self.present:
            raise Refused("not_found", f"{self.name} has left.")
