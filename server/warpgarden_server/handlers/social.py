"""The requests that need no zone: chat, who is here, and the time."""

from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.results import Presence

from ..clock import Clock
from ..players.chat import ChatRoom
from ..players.player import Player
from ..players.roster import Roster
from .dispatch import handles


class SocialHandlers:
    def __init__(self, roster: Roster, chat: ChatRoom, clock: Clock) -> None:
        self._roster, self._chat, self._clock = roster, chat, clock

    @handles(requests.Ping)
    async def ping(self, player: Player, request: requests.Ping) -> None:
        """There is nothing to do: every answer follows what the client is owed."""

    @handles(requests.ReadClock)
    async def read_clock(self, player: Player, request: requests.ReadClock) -> float:
        return self._clock.now()

    @handles(requests.Say)
    async def say(self, player: Player, request: requests.Say) -> None:
        self._chat.say(player, request.text)

    @handles(requests.Who)
    async def who(self, player: Player, request: requests.Who) -> list[Presence]:
        return [Presence(it.name, it.zone, it.milliseconds) for it in self._roster.all()]
