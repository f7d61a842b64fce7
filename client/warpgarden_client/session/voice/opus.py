"""The codec. Its library is loaded only when voice is first used, so a server never holds it."""

from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.voice import FRAME_SAMPLES, SAMPLE_RATE

BITS_PER_SECOND = 24_000
FULL_SCALE = 32_768

Samples = NDArray[np.float32]


class Encoder:
    def __init__(self) -> None:
        self._opus = _library().Encoder(SAMPLE_RATE, 1, "voip")
        self._opus.bitrate = BITS_PER_SECOND

    def encode(self, frame: bytes) -> bytes:
        return bytes(self._opus.encode(frame, FRAME_SAMPLES))


class Decoder:
    def __init__(self) -> None:
        self._opus, self._error = _library().Decoder(SAMPLE_RATE, 1), _library().OpusError

    def decode(self, packet: bytes) -> Samples:
        """Always one frame. For an empty packet, or one that is not 20 ms of Opus, it is made up from those before."""
        try:
            frame = self._opus.decode(packet, FRAME_SAMPLES)
        except self._error:
            frame = b""
        if len(frame) != 2 * FRAME_SAMPLES:
            frame = self._opus.decode(b"", FRAME_SAMPLES)
        return np.frombuffer(frame, np.int16).astype(np.float32) / np.float32(FULL_SCALE)


def _library() -> ModuleType:
    try:
        import opuslib_next
    except ImportError:
        raise Refused("not_found", "Voice is missing here: its codec has no build for this computer.") from None
    library: ModuleType = opuslib_next
    return library
