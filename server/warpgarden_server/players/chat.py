"""Chat: who hears a line, and what someone who was cut off has missed."""

import logging
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.news import News
from warpgarden_shared.protocol.notifications import Chat, Retitled, Unread
from warpgarden_shared.protocol.rate_limits import TokenBuckets
from warpgarden_shared.text import plain

from ..messaging.nodes import Nodes
from .player import Player
from .registry import Players
from .roster import Roster

logger = logging.getLogger(__name__)

KEPT_LINES = 100
MENTIONS_PER_SECOND, MENTIONS_AT_ONCE = 0.1, 8

Inbox = list[Chat | News | Retitled | Unread]


@dataclass
class Member:
    """What chat keeps about one session."""

    muted: bool
    blocked: set[str]  # the players whom they do not hear
    inbox: Inbox = field(default_factory=list)  # the sync phase empties it


class Said(NamedTuple):
    line: Chat
    but: int | None = None  # the login of the one session, on the sender's node, that is not to hear it


class RecentLines(NamedTuple):
    lines: tuple[Chat, ...]


class Told(NamedTuple):
    """A line of the server's own, for one player of the node that gets this."""

    name: str
    text: str
    about: str | None


class Blocked(NamedTuple):
    by: str
    name: str
    is_blocked: bool


class ChatRoom:
    def __init__(self, players: Players, roster: Roster, nodes: Nodes) -> None:
        self._players, self._roster, self._nodes = players, roster, nodes
        self.members: dict[Player, Member] = {}
        self.on_block: list[Callable[[str], None]] = []  # called with whoever has been blocked or unblocked
        self._lines: deque[Chat] = deque(maxlen=KEPT_LINES)
        self._number = 0
        self._mentions = TokenBuckets(MENTIONS_PER_SECOND, MENTIONS_AT_ONCE)
        players.on_leave.append(self.members.pop)
        nodes.on(Said, self._hear)
        nodes.on(RecentLines, self._remember)
        nodes.on_join.append(self._tell_recent)
        nodes.on(Told, self._pass_on)
        nodes.on(Blocked, self._follow_block)

    def join(self, player: Player, member: Member, heard: int | None) -> None:
        """A session that resumes gets the lines after the one that it last `heard`."""
        self.members[player] = member
        if heard is not None:
            member.inbox += (line for line in self._lines if line.number > heard and _hears(player, member, line))

    def next_number(self, after: int = 0) -> int:
        """A number for a line or a login. They follow the calendar, so that they also rise across a restart."""
        self._number = max(self._number + 1, after + 1, int(self._nodes.clock.now() * 1000))
        return self._number

    def check_may_speak(self, player: Player) -> None:
        player.check_present()
        if self.members[player].muted:
            raise Refused("forbidden", "An admin has muted you.")

    def say(self, player: Player, text: str, to: str | None = None) -> None:
        self.check_may_speak(player)
        if not (text := plain(text).strip()):
            raise Refused("invalid", "There is nothing to say.")
        if to is None:
            logger.info("<%s> %s", player.name, text)
        self._nodes.broadcast(Said(Chat(player.name, text, to, self.next_number())))

    def announce(self, text: str) -> None:
        """An admin's words, as the server's own, so that they also reach whoever has blocked that admin."""
        if not (text := plain(text).strip()):
            raise Refused("invalid", "There is nothing to announce.")
        self._nodes.broadcast(Said(Chat(None, f"Announcement: {text}", None, self.next_number())))

    def tell(self, player: Player, text: str) -> None:
        """A line of the server's own, for one player."""
        if member := self.members.get(player):
            member.inbox.append(Chat(None, text))

    def tell_all_here(self, text: str) -> None:
        """A line of the server's own, for everyone on this node."""
        self._nodes.send(self._nodes.id, Said(Chat(None, text, None, self.next_number())))

    def tell_named(self, name: str, text: str, about: str | None = None) -> None:
        """Like `tell`, for a player on any node. They miss it if they have blocked whom it is `about`."""
        if playing := self._roster.find(name):
            self._nodes.send(playing.node, Told(name, text, about))

    def mention(self, player: Player, text: str, to: str | None = None) -> None:
        """The server's words about what a player did, for everyone else or for one.

        A player could pester others by causing them, so they are limited like that player's own chat.
        """
        member = self.members.get(player)
        if to is not None and self._roster.find(to) is None:
            return
        if member is None or member.muted or not self._mentions.take(player.name, time.monotonic()):
            return
        if to is None:
            self._nodes.broadcast(Said(Chat(None, text, None, self.next_number()), but=player.login))
        else:
            self.tell_named(to, text, about=player.name)

    def has_blocked(self, player: Player, name: str) -> bool:
        return player in self.members and name in self.members[player].blocked

    def block(self, by: str, name: str, is_blocked: bool) -> None:
        """For that player's sessions on every node. The caller has stored it."""
        self._nodes.broadcast(Blocked(by, name, is_blocked))

    def _follow_block(self, block: Blocked, sender: int) -> None:
        if sessions := self._players.sessions_of(block.by):
            for blocked in (self.members[it].blocked for it in sessions):
                (blocked.add if block.is_blocked else blocked.discard)(block.name)
            for listener in self.on_block:
                listener(block.name)

    def _pass_on(self, told: Told, sender: int) -> None:
        if (player := self._players.find(told.name)) and not (told.about and self.has_blocked(player, told.about)):
            self.tell(player, told.text)

    def _tell_recent(self, node: int) -> None:
        self._nodes.send(node, RecentLines(tuple(self._lines)))

    def _remember(self, recent: RecentLines, sender: int) -> None:
        """A player may resume on a node that was not yet running when they were cut off."""
        self._lines = deque(sorted({*self._lines, *recent.lines}, key=lambda it: it.number), maxlen=KEPT_LINES)

    def _hear(self, said: Said, sender: int) -> None:
        line, but = said.line, said.but if sender == self._nodes.id else None
        if line not in self._lines:  # it may have come first among a third node's recent ones
            self._lines.append(line)
        self._number = max(self._number, line.number)  # an answer follows it, even if this node's clock is behind
        for player, member in self.members.items():
            if player.login != but and _hears(player, member, line):
                member.inbox.append(line)


def _hears(player: Player, member: Member, line: Chat) -> bool:
    return line.name not in member.blocked and (line.to is None or player.name in (line.name, line.to))
