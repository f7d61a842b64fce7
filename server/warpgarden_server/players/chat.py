"""Chat: who hears a line, and what someone who was cut off has missed."""

import logging
import time
from collections import deque

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.notifications import Chat
from warpgarden_shared.protocol.rate_limits import TokenBuckets
from warpgarden_shared.text import plain

from .player import Player

logger = logging.getLogger(__name__)

KEPT_LINES = 100
MENTIONS = (0.1, 8)  # a second, and at once


class Talk:
    def __init__(self, connected: list[Player]) -> None:
        self._connected = connected
        self._lines: deque[Chat] = deque(maxlen=KEPT_LINES)
        self._number = 0
        self._mentions = TokenBuckets(*MENTIONS)

    def next_number(self) -> int:
        """For a line or a session. They follow the calendar, so that they also rise across a restart."""
        self._number = max(self._number + 1, time.time_ns() // 1_000_000)
        return self._number

    def say(self, player: Player, text: str, to: str | None = None) -> None:
        if player.muted:
            raise Refused("forbidden", "An admin has muted you.")
        if not (text := plain(text).strip()):
            raise Refused("invalid", "There is nothing to say.")
        if to is None:
            logger.info("<%s> %s", player.name, text)
        self._spread(Chat(player.name, text, to, self.next_number()))

    def mention(self, player: Player, text: str, to: Player | None = None) -> None:
        """The server's words about what a player did. They could be used to pester, so too many are left out."""
        if player.muted or not self._mentions.take(player.name, time.monotonic()):
            return
        if to is None:
            self._spread(Chat(None, text, None, self.next_number()))
        elif player.name not in to.blocked:
            to.tell(Chat(None, text))

    def repeat(self, player: Player, heard: int) -> None:
        for line in self._lines:
            if line.number > heard and _hears(player, line):
                player.tell(line)

    def _spread(self, line: Chat) -> None:
        self._lines.append(line)
        message = codec.notification(line)
        for player in self._connected:
            if _hears(player, line):
                player.outbox.send(message)


def _hears(player: Player, line: Chat) -> bool:
    return line.name not in player.blocked and (line.to is None or player.name in (line.name, line.to))
