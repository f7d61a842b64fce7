"""The slash commands for a host of a party: /gather, /sendhome and /announce."""

import time

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.gameplay.party import MAX_GATHERED, Gathering
from warpgarden_shared.protocol.rate_limits import TokenBuckets
from warpgarden_shared.text import counted
from warpgarden_shared.zones.player_zones import home_of, owner_of

from ...gameplay.teleports import Teleports
from ...players.chat import ChatRoom
from ...players.player import Player
from ...players.registry import Players
from ...zones.privacy import Privacy
from ...zones.registry import Zones
from ...zones.spots import arrival

GATHERINGS_PER_SECOND, GATHERINGS_AT_ONCE = 0.1, 5


class GuestCommands:
    def __init__(self, players: Players, chat: ChatRoom, zones: Zones, privacy: Privacy, teleports: Teleports) -> None:
        self._players, self._chat, self._zones = players, chat, zones
        self._privacy, self._teleports = privacy, teleports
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
        for guest in asked:
            if guest not in shut_out and not self._chat.has_blocked(guest, player.name):
                guest.gathering = gathering
                self._chat.tell(guest, f"{player.name} asks you to join them. /meet {player.name} takes you there.")
        # The count includes those who have blocked the player, who is not to learn of that.
        reply = f"You have invited {counted(len(asked) - len(shut_out), 'player')}."
        return reply + f" This place is closed to {', '.join(it.name for it in shut_out)}." * bool(shut_out)

    async def send_home(self, player: Player, name: str) -> str:
        guest = self._players.named(name)
        _check_is_guest(guest, player)
        body = await arrival(await self._zones.open(home_of(guest.name)))
        _check_is_guest(guest, player)  # who may have left meanwhile
        self._teleports.send(guest, body)
        self._chat.tell(guest, f"{player.name} has sent you home.")
        return f"You have sent {guest.name} home."

    async def announce(self, player: Player, text: str) -> str:
        self._chat.announce(text)
        return "Everyone has been told."

    def _asked(self, player: Player, names: list[str]) -> list[Player]:
        if len(names) > MAX_GATHERED:
            raise Refused("limit", f"An invitation takes at most {MAX_GATHERED} names.")
        players = dict.fromkeys(map(self._players.named, names)) if names else self._players.in_zone(player.zone)
        if not (others := [it for it in players if it.avatar and it is not player]):
            raise Refused("invalid", "Nobody else is here to invite.", "Name those who should come.")
        return others


def _check_is_guest(guest: Player, host: Player) -> None:
    if guest.name == host.name or owner_of(guest.zone) != host.name or is_copy(guest.zone):
        raise Refused("forbidden", f"{guest.name} is no guest on your planet, or in your home or rooms.")
