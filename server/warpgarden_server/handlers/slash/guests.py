"""The slash commands for a host of a party: /gather, /sendhome and /announce."""

import time
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.gameplay.party import MAX_GATHERED, Gathering
from warpgarden_shared.protocol.rate_limits import TokenBuckets
from warpgarden_shared.text import counted
from warpgarden_shared.zones.player_zones import home_of, owner_of

from ...gameplay.teleports import Teleports
from ...messaging.nodes import Nodes
from ...places.privacy import Privacy
from ...players.chat import ChatRoom
from ...players.player import Player
from ...players.registry import Players
from ...players.roster import Playing, Roster
from ...zones.registry import Zones
from ...zones.spots import arrival

GATHERINGS_PER_SECOND, GATHERINGS_AT_ONCE = 0.1, 5


class Gathered(NamedTuple):
    gathering: Gathering
    guests: tuple[str, ...]


class SendHome(NamedTuple):
    guest: str
    host: str


class GuestCommands:
    def __init__(
        self,
        players: Players,
        roster: Roster,
        chat: ChatRoom,
        zones: Zones,
        privacy: Privacy,
        teleports: Teleports,
        nodes: Nodes,
    ) -> None:
        self._players, self._roster, self._chat, self._zones = players, roster, chat, zones
        self._privacy, self._teleports, self._nodes = privacy, teleports, nodes
        nodes.on(Gathered, self._invite_own)
        nodes.serve(SendHome, self._send_own_home)
        self._gatherings = TokenBuckets(GATHERINGS_PER_SECOND, GATHERINGS_AT_ONCE)

    async def gather(self, player: Player, names: str = "") -> str:
        """An invitation grants nothing: whoever takes it up comes by /meet, under that command's rules."""
        player.require_avatar()
        self._chat.check_may_speak(player)
        zone, asked = self._zones[player.zone], self._asked(player, names.split())
        if is_copy(zone.name):
            raise Refused("forbidden", "Nobody can come to you while you play a course.")
        shut_out = [it for it in asked if not self._privacy.admits(zone, it.builder)]
        if len(shut_out) == len(asked):
            raise Refused("forbidden", self._privacy.closed_message(zone))
        if not self._gatherings.take(player.name, time.monotonic()):
            raise Refused("limit", "You have sent many invitations.", "Wait 10 seconds.")
        gathering = Gathering(player.name, self._chat.next_number())
        for node in {it.node for it in asked}:
            guests = tuple(it.name for it in asked if it.node == node and it not in shut_out)
            self._nodes.send(node, Gathered(gathering, guests))
        # The count includes those who have blocked the player, who is not to learn of that.
        reply = f"You have invited {counted(len(asked) - len(shut_out), 'player')}."
        return reply + f" This place is closed to {', '.join(it.name for it in shut_out)}." * bool(shut_out)

    async def send_home(self, player: Player, name: str) -> str:
        return await self._nodes.call(self._roster.named(name).node, SendHome(name, player.name), str)

    async def announce(self, player: Player, text: str) -> str:
        self._chat.announce(text)
        return "Everyone has been told."

    def _invite_own(self, gathered: Gathered, sender: int) -> None:
        host = gathered.gathering.name
        for guest in filter(None, map(self._players.find, gathered.guests)):
            if not self._chat.has_blocked(guest, host):
                guest.gathering = gathered.gathering
                self._chat.tell(guest, f"{host} asks you to join them. /meet {host} takes you there.")

    async def _send_own_home(self, request: SendHome, sender: int) -> str:
        guest = self._players.named(request.guest)
        _check_is_guest(guest, request.host)
        body = await arrival(await self._zones.open(home_of(guest.name)))
        _check_is_guest(guest, request.host)  # who may have left meanwhile
        self._teleports.send(guest, body)
        self._chat.tell(guest, f"{request.host} has sent you home.")
        return f"You have sent {guest.name} home."

    def _asked(self, player: Player, names: list[str]) -> list[Playing]:
        if len(names) > MAX_GATHERED:
            raise Refused("limit", f"An invitation takes at most {MAX_GATHERED} names.")
        players = dict.fromkeys(map(self._roster.named, names)) if names else self._roster.in_zone(player.zone)
        if not (others := [it for it in players if it.name != player.name]):
            raise Refused("invalid", "Nobody else is here to invite.", "Name those who should come.")
        return others


def _check_is_guest(guest: Player, host: str) -> None:
    if guest.name == host or owner_of(guest.zone) != host or is_copy(guest.zone):
        raise Refused("forbidden", f"{guest.name} is no guest on your planet, or in your home or rooms.")
