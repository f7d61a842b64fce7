"""What travels on the side connection "voice": Opus packets, each of 20 ms of one channel."""

from typing import Annotated, NamedTuple

from pydantic import Field

from ..gameplay.hearing import MAX_VOICES, Bearing
from ..ranges import Name

SAMPLE_RATE = 48_000
FRAME_SAMPLES = 960
FRAME_SECONDS = FRAME_SAMPLES / SAMPLE_RATE
MAX_PACKET_BYTES = 160  # 64 kbit/s
PACKETS_PER_SECOND, PACKETS_AT_ONCE = 60, 100  # the limit on a speaker, who needs 50 a second
MAX_HELD_PACKETS = 16  # of one speaker, in one message

# A client's message is one of these bytes. A packet follows SPEECH.
SPEECH, PARTY_OFF, PARTY_ON = b"\0", b"\1", b"\2"
END = b""  # in the place of a packet: the speaker has stopped, so nothing more is to be waited for

Metres = Annotated[float, Field(strict=True, ge=1, le=1000)]
Packet = Annotated[bytes, Field(strict=True, max_length=MAX_PACKET_BYTES)]


class Speech(NamedTuple):
    name: Name
    packets: Annotated[tuple[Packet, ...], Field(max_length=MAX_HELD_PACKETS)]
    bearing: Bearing
    is_in_party: bool


class VoiceStatus(NamedTuple):
    metres: Metres  # at which a voice has faded to nothing
    is_muted: bool  # by an admin
    party: tuple[Name, ...]  # the friends who are heard anywhere


class Voices(NamedTuple):
    """The server's message. The first has a status, and so has any after that has changed."""

    speeches: Annotated[tuple[Speech, ...], Field(max_length=MAX_VOICES)]
    status: VoiceStatus | None = None
