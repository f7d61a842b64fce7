"""What an admin's decision does to the sessions on this node, whichever node it was made on."""

from itertools import chain
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import name_key

from ..ip_addresses import Network, is_among
from ..messaging.nodes import Nodes
from ..players.bans import network_of, refusal_of
from ..players.chat import ChatRoom
from ..players.decisions import Decisions
from ..players.player import Player, PlayerRole, addresses_of
from ..players.registry import Players
from ..players.roster import Roster
from ..store.decisions import Decision
from .joining.sessions import Sessions


class Kicked(NamedTuple):
    name: str
    reason: str


class ListConnected(NamedTuple):
    """Ask a node for the names of its players whose name key begins so."""

    start: str


class Moderation:
    def __init__(
        self,
        players: Players,
        roster: Roster,
        sessions: Sessions,
        chat: ChatRoom,
        decisions: Decisions,
        nodes: Nodes,
        *,
        invite_only: bool,
    ) -> None:
        self._players, self._roster, self._sessions, self._chat = players, roster, sessions, chat
        self._nodes, self._invite_only = nodes, invite_only
        decisions.listeners.append(self._follow)
        nodes.on(Kicked, self._kick)
        nodes.serve(ListConnected, self._list_connected)

    async def connected(self, start: str) -> list[str]:
        """The names that begin so and have a session on any node, with an avatar or without."""
        key = name_key(start)
        answers = await self._nodes.call_each(self._nodes.all, ListConnected(key), tuple[str, ...])
        playing = (it.name for it in self._roster.all() if name_key(it.name).startswith(key))  # also on a silent node
        return list(dict.fromkeys(chain(*answers, playing)))

    def kick(self, name: str, reason: str) -> None:
        self._nodes.broadcast(Kicked(name, reason))

    async def _list_connected(self, request: ListConnected, sender: int) -> tuple[str, ...]:
        names = (it.name for it in self._players.connected if not it.is_console)
        return tuple(it for it in names if name_key(it).startswith(request.start))

    def _kick(self, kicked: Kicked, sender: int) -> None:
        reason = Refused("forbidden", f"An admin kicked you out{': ' + kicked.reason if kicked.reason else '.'}")
        self._expel(self._players.sessions_of(kicked.name), reason)

    def _follow(self, decision: Decision) -> None:
        who, holds, sessions = decision.who, decision.holds, self._players.sessions_of(decision.who)
        match decision.subject:
            case "admin":
                for player in sessions:
                    player.role = PlayerRole.ADMIN if holds else PlayerRole.PLAYER
                self._roster.note(who)
                self._roster.flush()
            case "muted":
                for player in sessions:
                    self._chat.members[player].muted = holds
                    self._chat.tell(player, "An admin has muted you." if holds else "You may chat again.")
            case "banned" if holds:
                if network := network_of(who):
                    sessions = [it for it in self._players.connected if comes_from(it, network)]
                self._expel(sessions, refusal_of(decision.detail))
            case "invited" if self._invite_only and not holds:
                sessions = [it for it in self._players.connected if name_key(it.name) == who and not it.admin]
                self._expel(sessions, Refused("forbidden", "Your invitation to this world has been taken back."))
            case "secret":
                self._expel(
                    sessions, Refused("forbidden", "The host has reset your secret.", "Ask them for the new one.")
                )

    def _expel(self, players: list[Player], reason: Refused) -> None:
        for player in players:
            self._sessions.expel(player, reason)
        self._roster.flush()  # so that the admin's node knows before it answers


def comes_from(player: Player, network: Network) -> bool:
    addresses = addresses_of(player.connection.address, player.connection.guest)
    return not player.is_console and any(is_among(it, [network]) for it in addresses)
