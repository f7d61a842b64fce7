"""Handing out the tickets of side connections."""

from warpgarden_shared.protocol import requests

from ...players.player import Player
from ...sides.tickets import Sides
from ...voice.relay import VoiceRelay
from ..dispatch import handles


class SideHandlers:
    def __init__(self, sides: Sides, voice: VoiceRelay) -> None:
        self._sides, self._voice = sides, voice

    @handles(requests.SideTicket)
    async def side_ticket(self, player: Player, request: requests.SideTicket) -> str:
        if request.purpose == "voice":
            self._voice.check(player)
        return self._sides.issue(player, request.purpose)
