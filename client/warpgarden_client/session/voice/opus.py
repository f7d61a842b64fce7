"""The codec. Its library is loaded only when voice is first used, so a server never holds it."""

import ctypes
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
        self._opus, self._pcm = _library().Decoder(SAMPLE_RATE, 1), (ctypes.c_int16 * FRAME_SAMPLES)()
        # The library's own `decode` makes a Python int of each sample, which nearly doubles the cost.
        self._decode = _library().api.decoder.libopus_decode

    def decode(self, packet: bytes) -> Samples:
        """Always one frame. For an empty packet, or one that is not 20 ms of Opus, it is made up from those before."""
        for it in (packet, b""):
            if self._decode(self._opus.decoder_state, it, len(it), self._pcm, FRAME_SAMPLES, 0) == FRAME_SAMPLES:
                break
        return np.frombuffer(memoryview(self._pcm), np.int16).astype(np.float32) / np.float32(FULL_SCALE)


def _library() -> ModuleType:
    try:
        import opuslib_next
    except ImportError:
        raise Refused("not_found", "Voice is missing here: its codec has no build for this computer.") from None
    library: ModuleType = opuslib_next
    return library
