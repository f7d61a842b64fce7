"""`/invitation`, and the request with which the window does the same."""

from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.results import Guest, InvitationStatus
from warpgarden_shared.text import CONSOLE_NAME

from ...audit import AuditLog
from ...invitations.invitations import Invitations
from ...messaging.nodes import Nodes
from ...players.bans import Bans
from ...players.player import Player, addresses_of
from ...players.registry import Players
from ..dispatch import handles
from .sessions import Sessions

ONLY_THIS_NETWORK = "No relay answers and the router has opened no port, so this link works only on the host's network."
ONLY_INVITED_NAMES = "This world is invite-only, so each friend's name also needs /invite NAME."


class RunInvitation(NamedTuple):
    """It goes to the node that has the tunnel."""

    inviter: str
    word: str | None  # that of `/invitation`, or None only to look
    lastingly: bool = True


class InvitationHandlers:
    def __init__(
        self,
        invitations: Invitations,
        nodes: Nodes,
        players: Players,
        sessions: Sessions,
        bans: Bans,
        audit: AuditLog,
        *,
        invite_only: bool,
    ) -> None:
        self._invitations, self._players, self._sessions = invitations, players, sessions
        self._bans, self._audit, self._invite_only = bans, audit, invite_only
        self._nodes = nodes
        invitations.on_paths = self._expel_banned
        nodes.serve(RunInvitation, self._serve)

    @handles(requests.Invitation)
    async def invitation(self, player: Player, request: requests.Invitation) -> InvitationStatus:
        if not player.admin:
            raise Refused("forbidden", "Only admins may invite to this world.")
        word = {"look": None, "open": "", "renew": "new", "close": "off"}[request.action]
        status = await self._ask(RunInvitation(player.name, word))
        if word is not None:
            self._audit.write(f"{player.name}: /invitation {word}".rstrip())
        return status

    async def slash(self, player: Player, word: str = "") -> str:
        link, warnings, guests = await self._ask(RunInvitation(player.name, word := word.lower()))
        if word == "off":
            return "The invitation is closed. /invitation opens it again, with the same link."
        withdrawn = "The old links now let in only those who have joined. " * (word == "new")
        if link is None:
            return f"{withdrawn}/invitation gives the new one, once the world is running."
        here = (f"{it.name} is connected {'directly' if it.is_direct else 'by a relay'}." for it in guests)
        return "\n".join([f"{withdrawn}Give your friends this link:", link, *warnings, *here])

    async def open_at_start(self) -> InvitationStatus:
        """For `host --invite`. A cluster outlasts each of its nodes, so there it stays open until it is closed."""
        return await self._ask(RunInvitation(CONSOLE_NAME, "", lastingly=self._nodes.is_in_cluster))

    async def _ask(self, request: RunInvitation) -> InvitationStatus:
        if (node := await self._invitations.node()) != self._nodes.id:
            return await self._nodes.call(node, request, InvitationStatus)
        if request.word is not None:
            await self._act(request.word, lastingly=request.lastingly)
        return await self._status(request.inviter)

    async def _serve(self, request: RunInvitation, sender: int) -> InvitationStatus:
        return await self._ask(request)

    async def _status(self, inviter: str) -> InvitationStatus:
        if (link := await self._invitations.link_of(inviter)) is None:
            return InvitationStatus(None, (), ())
        applies = {
            ONLY_THIS_NETWORK: not self._invitations.is_reached_from_outside,
            ONLY_INVITED_NAMES: self._invite_only,
        }
        guests = (
            Guest(it.name, bool(it.connection.guest.ip_address()))
            for it in self._players.by_name()
            if it.connection.guest
        )
        return InvitationStatus(str(link), tuple(it for it in applies if applies[it]), tuple(guests))

    async def _act(self, word: str, *, lastingly: bool) -> None:
        if word == "off":
            for player in [it for it in self._players.connected if it.connection.guest]:
                self._sessions.expel(player, Refused("forbidden", "The host has closed the invitation."))
            await self._invitations.close()
        elif word == "new":
            await self._invitations.withdraw_links()
            if self._invitations.entrance:
                await self._invitations.open()
        elif word:
            raise Refused("invalid", "Usage: /invitation [new|off]")
        else:
            await self._invitations.open(lastingly=lastingly)

    def _expel_banned(self) -> None:
        """A guest who has come by a relay shows their IP address only once their line becomes direct."""
        for player in [it for it in self._players.connected if it.connection.guest]:
            try:
                self._bans.check_address(*addresses_of(player.connection.address, player.connection.guest))
            except Refused as refusal:
                self._sessions.expel(player, refusal)
