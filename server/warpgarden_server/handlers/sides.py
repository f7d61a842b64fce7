"""Handing out the tickets of side connections."""

from warpgarden_shared.protocol import requests

from ..players.player import Player
from ..players.sides import Sides
from .dispatch import handles


class SideHandlers:
    def __init__(self, sides: Sides) -> None:
        self._sides = sides

    @handles(requests.SideTicket)
    async def side_ticket(self, player: Player, request: requests.SideTicket) -> str:
        return self._sides.issue(player, request.purpose)
