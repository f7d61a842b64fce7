"""Side connections: further WebSockets of a session, each for one purpose, so that the game never queues behind it."""

import secrets
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import NamedTuple, Protocol

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.requests import Purpose

from .player import Player
from .registry import Players

TICKET_SECONDS = 30.0


class Side(Protocol):
    """What a service may do with its side connection."""

    async def receive(self) -> bytes: ...

    def write(self, message: bytes) -> None:
        """It never waits."""

    def on_arrival(self, callback: Callable[[], None]) -> None:
        """Call back once the client has read all that has been written so far."""

    def abort(self) -> None: ...


# Serves one purpose on one connection. It is cancelled when that closes, and closes it by returning or refusing.
Service = Callable[[Player, Side], Awaitable[None]]


class SidePass(NamedTuple):
    player: Player
    purpose: Purpose


class Sides:
    """A session has at most one ticket and one connection for each purpose, and they end with it.

    So the limits on sessions bound them, and they need not count against an address.
    """

    def __init__(self, players: Players) -> None:
        self._tickets: dict[str, tuple[SidePass, float]] = {}  # with the time at which each expires
        self._open: dict[SidePass, Side] = {}
        players.on_leave.append(self._forget)

    def issue(self, player: Player, purpose: Purpose) -> str:
        player.check_present()
        wanted, ticket = SidePass(player, purpose), secrets.token_hex(32)
        self._tickets = {key: it for key, it in self._tickets.items() if it[0] != wanted}
        self._tickets[ticket] = (wanted, monotonic() + TICKET_SECONDS)
        return ticket

    def redeem(self, ticket: str) -> SidePass:
        if (found := self._tickets.pop(ticket, None)) is None or found[1] < monotonic():
            raise Refused("forbidden", "That ticket has been used, or has expired.", "Ask for a new one.")
        return found[0]

    def add(self, side_pass: SidePass, side: Side) -> None:
        """It takes the place of an older one, whose client may have lost it unnoticed."""
        side_pass.player.check_present()
        if older := self._open.get(side_pass):
            older.abort()
        self._open[side_pass] = side

    def remove(self, side_pass: SidePass, side: Side) -> None:
        if self._open.get(side_pass) is side:
            del self._open[side_pass]

    def _forget(self, player: Player) -> None:
        self._tickets = {key: it for key, it in self._tickets.items() if it[0].player is not player}
        for side_pass in [it for it in self._open if it.player is player]:
            self._open.pop(side_pass).abort()
