"""`/invitation`, and the request with which the window does the same."""

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.results import Guest, InvitationStatus

from ..audit import AuditLog
from ..invitations.invitations import Invitations
from ..players.bans import Bans
from ..players.player import Player, addresses_of
from ..players.registry import Players
from .dispatch import handles
from .sessions import Sessions

ONLY_THIS_NETWORK = "No relay answers and the router has opened no port, so this link works only on the host's network."
ONLY_INVITED_NAMES = "This world is invite-only, so each friend's name also needs /invite NAME."


class InvitationHandlers:
    def __init__(
        self,
        invitations: Invitations,
        players: Players,
        sessions: Sessions,
        bans: Bans,
        audit: AuditLog,
        *,
        invite_only: bool,
    ) -> None:
        self._invitations, self._players, self._sessions = invitations, players, sessions
        self._bans, self._audit, self._invite_only = bans, audit, invite_only
        invitations.on_paths = self._expel_banned

    @handles(requests.Invitation)
    async def invitation(self, player: Player, request: requests.Invitation) -> InvitationStatus:
        if not player.admin:
            raise Refused("forbidden", "Only admins may invite to this world.")
        if request.action != "look":
            word = {"open": "", "renew": "new", "close": "off"}[request.action]
            await self._act(word)
            self._audit.write(f"{player.name}: /invitation {word}".rstrip())
        return await self.status(player.name)

    async def slash(self, player: Player, word: str = "") -> str:
        await self._act(word := word.lower())
        link, warnings, guests = await self.status(player.name)
        if word == "off":
            return "The invitation is closed. /invitation opens it again, with the same link."
        withdrawn = "The old links now let in only those who have joined. " * (word == "new")
        if link is None:
            return f"{withdrawn}/invitation gives the new one, once the world is running."
        here = (f"{it.name} is connected {'directly' if it.is_direct else 'by a relay'}." for it in guests)
        return "\n".join([f"{withdrawn}Give your friends this link:", link, *warnings, *here])

    async def status(self, inviter: str) -> InvitationStatus:
        if (link := await self._invitations.link_of(inviter)) is None:
            return InvitationStatus(None, (), ())
        applies = {
            ONLY_THIS_NETWORK: not self._invitations.is_reached_from_outside,
            ONLY_INVITED_NAMES: self._invite_only,
        }
        guests = (Guest(it.name, bool(it.peer.guest.ip_address())) for it in self._players.by_name() if it.peer.guest)
        return InvitationStatus(str(link), tuple(it for it in applies if applies[it]), tuple(guests))

    async def _act(self, word: str) -> None:
        if word == "off":
            for player in [it for it in self._players.connected if it.peer.guest]:
                self._sessions.expel(player, Refused("forbidden", "The host has closed the invitation."))
            await self._invitations.close()
        elif word == "new":
            await self._invitations.withdraw_links()
            if self._invitations.entrance:
                await self._invitations.open()
        elif word:
            raise Refused("invalid", "Usage: /invitation [new|off]")
        else:
            await self._invitations.open()

    def _expel_banned(self) -> None:
        """A guest who has come by a relay shows their IP address only once their line becomes direct."""
        for player in [it for it in self._players.connected if it.peer.guest]:
            try:
                self._bans.check_address(*addresses_of(player.peer.address, player.peer.guest))
            except Refused as refusal:
                self._sessions.expel(player, refusal)
