"""Those who speak, on any node, and this node's voice connections with whom each hears."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections import deque
from time import monotonic
from typing import NamedTuple

from warpgarden_shared.core.token_bucket import TokenBucket
from warpgarden_shared.gameplay.hearing import Bearing
from warpgarden_shared.geometry import Vec
from warpgarden_shared.protocol.voice import MAX_HELD_PACKETS, PACKETS_AT_ONCE, PACKETS_PER_SECOND, VoiceStatus

from ..players.chat import Member
from ..players.player import Player
from ..sides.side import Side

RECEIPT_SECONDS = 0.25  # between the pings that tell how far a listener has read
BEHIND_SECONDS = 0.5  # more than the round trip; a listener who is farther behind is sent no packets
MAX_ROUND_TRIP_SECONDS = 1.0


class Speaker(ABC):
    def __init__(self, name: str) -> None:
        self.name = name
        self.packets: deque[bytes] = deque(maxlen=MAX_HELD_PACKETS)  # that are yet to be passed on
        self.spoke_at = -math.inf

    @property
    @abstractmethod
    def zone(self) -> str: ...

    @property
    @abstractmethod
    def eye(self) -> Vec: ...

    def has_spoken(self, since: float) -> bool:
        return bool(self.packets) or self.spoke_at > since


class RemoteSpeaker(Speaker):
    """A player of another node, where they were at their latest packet."""

    def __init__(self, name: str, zone: str, eye: Vec) -> None:
        super().__init__(name)
        self.place = zone, eye

    @property
    def zone(self) -> str:
        return self.place[0]

    @property
    def eye(self) -> Vec:
        return self.place[1]


class Heard(NamedTuple):
    speaker: Speaker
    bearing: Bearing
    is_in_party: bool


class Talker(Speaker):
    """One player's voice connection."""

    def __init__(self, player: Player, member: Member, side: Side) -> None:
        super().__init__(player.name)
        self.player, self.member, self.side = player, member, side
        self.avatar = player.require_avatar()
        self.rate = TokenBucket(PACKETS_PER_SECOND, PACKETS_AT_ONCE, monotonic())
        self.heard: list[Heard] = []
        self.heard_in = player.zone  # where they were when that was chosen
        self.wants_party = asyncio.Event()
        self.friends: set[str] = set()  # they are read only while the party is wanted
        self.status: VoiceStatus | None = None  # as they were last told it
        self._asked_at, self._awaits_receipt = -math.inf, False

    @property
    def zone(self) -> str:
        return self.avatar.mover.body.zone

    @property
    def eye(self) -> Vec:
        return self.avatar.body.eye

    def welcomes(self, name: str) -> bool:
        """Two players are in a party when each welcomes the other."""
        return self.wants_party.is_set() and name in self.friends and name not in self.member.blocked

    def is_behind(self, now: float) -> bool:
        """The socket's own buffer cannot tell, since the kernel or a proxy would take in many seconds of speech."""
        if self._awaits_receipt:
            return now - self._asked_at > BEHIND_SECONDS + min(self.player.connection.latency, MAX_ROUND_TRIP_SECONDS)
        if now - self._asked_at > RECEIPT_SECONDS:
            self._asked_at, self._awaits_receipt = now, True
            self.side.on_arrival(self._note_receipt)
        return False

    def _note_receipt(self) -> None:
        self._awaits_receipt = False
