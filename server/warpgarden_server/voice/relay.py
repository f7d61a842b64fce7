"""Passing each speaker's packets on to those who hear them. None is decoded or stored, and nothing runs in the tick."""

import asyncio
from contextlib import suppress
from time import monotonic

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import records
from warpgarden_shared.protocol.voice import (
    FRAME_SECONDS,
    MAX_PACKET_BYTES,
    PARTY_OFF,
    PARTY_ON,
    SPEECH,
    Voices,
    VoiceStatus,
)
from warpgarden_shared.zones.zone import Atlas

from ..config import VoiceConfig
from ..faults import contained
from ..messaging.nodes import Nodes
from ..metrics import VoiceCounts
from ..players.chat import ChatRoom
from ..players.player import Player
from ..players.roster import Roster
from ..sides.side import Side
from ..store.places import PlaceStore
from .peers import VoicePeers
from .speakers import Speakers
from .talker import Speaker, Talker

ROUND_SECONDS = 0.25  # between choices of who hears whom, unless someone starts to speak
SPEAKING_SECONDS = 0.6  # for which someone counts as speaking after their latest packet
FRIENDS_SECONDS = 3.0  # between readings of the friends of someone who has chosen the party
LISTENERS_PER_TURN = 16  # of the event loop, so that a round never holds up the tick
# Writes and rounds cost by the listener, so the more of those there are, the longer packets and new speakers gather.
GATHER_SECONDS_EACH = 0.0005


class VoiceRelay:
    def __init__(
        self, config: VoiceConfig, atlas: Atlas, chat: ChatRoom, places: PlaceStore, roster: Roster, nodes: Nodes
    ) -> None:
        self.counts = VoiceCounts()
        self._config, self._atlas, self._chat, self._places = config, atlas, chat, places
        self._talkers: dict[str, Talker] = {}
        self._chosen: dict[Speaker, str] = {}  # those whose listeners are known, with the zone that they were in
        self._listening: list[Talker] = []  # those who hear any of them
        self._needs_round = asyncio.Event()
        self._sending: asyncio.TimerHandle | None = None
        self._peers = VoicePeers(nodes, roster, atlas, self._note_speech, self._needs_round.set)

    def check(self, player: Player) -> None:
        """Whether a player may have a ticket. With no avatar, they could listen unseen."""
        if not self._config.enabled:
            raise Refused("forbidden", "The host has turned voice off in this world.")
        player.require_avatar()

    async def serve(self, player: Player, side: Side) -> None:
        talker = self._talkers[player.name] = Talker(player, self._chat.members[player], side)
        self._needs_round.set()
        following = asyncio.create_task(self._follow_friends(talker))
        try:
            while True:
                message = await side.receive()
                if message.startswith(SPEECH):
                    self._take(talker, message[1:])
                elif message == PARTY_ON:
                    talker.wants_party.set()
                elif message == PARTY_OFF:
                    talker.wants_party.clear()
                else:
                    raise Refused("invalid", "A voice message is a 0 and a packet, or a 1, or a 2.")
        finally:
            following.cancel()
            talker.heard = []
            if self._talkers.get(player.name) is talker:  # a newer connection may have taken its place
                del self._talkers[player.name]
            self._needs_round.set()

    async def keep_choosing(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(ROUND_SECONDS if self._talkers else None):
                    await self._needs_round.wait()
            self._needs_round.clear()
            await self._choose()
            await asyncio.sleep(min(GATHER_SECONDS_EACH * len(self._talkers), ROUND_SECONDS))

    def _take(self, talker: Talker, packet: bytes) -> None:
        if len(packet) > MAX_PACKET_BYTES:
            raise Refused("limit", f"A voice packet takes at most {MAX_PACKET_BYTES} bytes, not {len(packet):,}.")
        if talker.member.muted or not talker.rate.take(now := monotonic()):
            self.counts.refused += 1
            return
        self.counts.received += 1
        talker.packets.append(packet)
        talker.spoke_at = now
        self._note_speech(talker)

    def _note_speech(self, speaker: Speaker) -> None:
        if self._chosen.get(speaker) == speaker.zone:
            self._send_soon()
        else:
            self._needs_round.set()  # the packets wait for it, so the first syllable is not lost

    async def _choose(self) -> None:
        talkers, since = list(self._talkers.values()), monotonic() - SPEAKING_SECONDS
        present = [it for it in talkers if it.player.present]
        self._peers.tell_interests(present)
        self._peers.forget_quiet(since)
        speaking = [it for it in present if it.has_spoken(since)]
        speakers = Speakers([*self._peers.speakers.values(), *speaking], self._atlas, self._config.metres)
        for number, listener in enumerate(talkers, 1):
            if listener.player.present and self._talkers.get(listener.name) is listener:
                contained(self._choose_for, listener, speakers)
            if number % LISTENERS_PER_TURN == 0:
                await asyncio.sleep(0)
        self._chosen, self._listening = speakers.zones, [it for it in talkers if it.heard]
        self.counts.listeners, self.counts.speakers = len(self._talkers), len(speaking)
        self._send_soon()

    def _choose_for(self, listener: Talker, speakers: Speakers) -> None:
        party = tuple(it for it in sorted(listener.friends) if listener.welcomes(it) and self._welcomes(it, listener))
        listener.heard, listener.heard_in = speakers.heard_by(listener, party), listener.player.zone
        status = VoiceStatus(self._config.metres, listener.member.muted, party)
        if status != listener.status:
            listener.status = status
            listener.side.write(records.pack(Voices((), status)))

    def _welcomes(self, name: str, listener: Talker) -> bool:
        talker = self._talkers.get(name)
        return talker.welcomes(listener.name) if talker else self._peers.welcomes(name, listener)

    def _send_soon(self) -> None:
        if self._sending is None:
            delay = min(GATHER_SECONDS_EACH * len(self._listening), FRAME_SECONDS)
            self._sending = asyncio.get_running_loop().call_later(delay, contained, self._send)

    def _send(self) -> None:
        """One message for each listener, with all that they hear."""
        self._sending, now, counts = None, monotonic(), self.counts
        said = {it: tuple(it.packets) for it, zone in self._chosen.items() if it.packets and it.zone == zone}
        for speaker in said:
            speaker.packets.clear()
        self._peers.pass_on({it: packets for it, packets in said.items() if isinstance(it, Talker)})
        for listener in self._listening if said else ():
            if listener.player.zone != listener.heard_in:  # they may have been sent out, so it cannot wait for a round
                listener.heard = [it for it in listener.heard if it.is_in_party]
                self._needs_round.set()
            blocked, speeches, count = listener.member.blocked, [], 0
            for speaker, bearing, is_in_party in listener.heard:
                if (packets := said.get(speaker)) and speaker.name not in blocked:
                    speeches.append((speaker.name, packets, bearing, is_in_party))  # a `Speech`, but quicker to make
                    count += len(packets)
            if speeches and listener.is_behind(now):
                counts.dropped += count
            elif speeches:
                counts.sent += count
                listener.side.write(records.pack((speeches,)))

    async def _follow_friends(self, talker: Talker) -> None:
        while await talker.wants_party.wait():
            with suppress(Refused):  # the store has logged why, and the friends of a moment ago will do
                talker.friends = (await asyncio.to_thread(self._places.ties, talker.name)).friends
            await asyncio.sleep(FRIENDS_SECONDS)
