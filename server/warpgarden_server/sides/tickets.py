"""The tickets of side connections, and which of those each session has open."""

import re
import secrets
from collections.abc import Mapping
from time import monotonic
from types import NoneType
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.requests import Purpose

from ..faults import report
from ..messaging.nodes import Nodes
from ..players.player import Player
from ..players.registry import Players
from .relay import SideRelay
from .side import Service, Side

TICKET_SECONDS = 30.0

_TICKET = re.compile(r"([0-9]{1,18})-[0-9a-f]{48}")  # it starts with the node that has the session


class SidePass(NamedTuple):
    player: Player
    purpose: Purpose


class CheckTicket(NamedTuple):
    ticket: str


class Sides:
    """A session has at most one ticket and one connection for each purpose, and they end with it.

    So the limits on sessions bound them, and they need not count against an address.
    """

    def __init__(self, players: Players, nodes: Nodes, services: Mapping[Purpose, Service]) -> None:
        self._nodes, self._services = nodes, services
        self._tickets: dict[str, tuple[SidePass, float]] = {}  # with the time at which each expires
        self._open: dict[SidePass, Side] = {}
        self._relay = SideRelay(nodes, self._serve_here)
        players.on_leave.append(self._forget)
        nodes.serve(CheckTicket, self._check_here)

    def issue(self, player: Player, purpose: Purpose) -> str:
        player.check_present()
        wanted, ticket = SidePass(player, purpose), f"{self._nodes.id}-{secrets.token_hex(24)}"
        self._tickets = {key: it for key, it in self._tickets.items() if it[0] != wanted}
        self._tickets[ticket] = (wanted, monotonic() + TICKET_SECONDS)
        return ticket

    async def check(self, ticket: str) -> None:
        await self._nodes.call(self._node_of(ticket), CheckTicket(ticket), NoneType)

    async def serve(self, ticket: str, side: Side) -> None:
        """Use up a ticket of any node, and run its purpose's service there."""
        if (node := self._node_of(ticket)) == self._nodes.id:
            await self._serve_here(ticket, side)
        else:
            await self._relay.carry(node, ticket, side)

    def close(self) -> None:
        self._relay.close()

    def _node_of(self, ticket: str) -> int:
        if (match := _TICKET.fullmatch(ticket)) and (node := int(match[1])) in self._nodes.all:
            return node
        raise _void()

    def _pass_of(self, ticket: str) -> SidePass:
        if (found := self._tickets.get(ticket)) is None or found[1] < monotonic():
            raise _void()
        return found[0]

    async def _check_here(self, request: CheckTicket, sender: int) -> None:
        self._pass_of(request.ticket)

    async def _serve_here(self, ticket: str, side: Side) -> None:
        player, purpose = side_pass = self._pass_of(ticket)
        del self._tickets[ticket]
        if older := self._open.get(side_pass):  # whose client may have lost it unnoticed
            older.abort()
        self._open[side_pass] = side
        try:
            await self._services[purpose](player, side)
        except Refused:
            raise
        except Exception as failure:
            report(purpose, failure, player.name)
            raise Refused("internal", "The server failed at that.", "The host's log says why.") from None
        finally:
            if self._open.get(side_pass) is side:
                del self._open[side_pass]

    def _forget(self, player: Player) -> None:
        self._tickets = {key: it for key, it in self._tickets.items() if it[0].player is not player}
        for side_pass in [it for it in self._open if it.player is player]:
            self._open.pop(side_pass).abort()


def _void() -> Refused:
    return Refused("forbidden", "That ticket has been used, or has expired.", "Ask for a new one.")
