"""From each speaker's packets to the samples that both ears get. All but `put` runs on the audio thread."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from warpgarden_shared.protocol.voice import FRAME_SAMPLES, Speech

from .jitter_buffer import LATE, JitterBuffer
from .opus import Decoder, Samples
from .placing import Placement

EASING = 0.4  # the share of the way to its new placement that a voice goes in one frame
MAX_LEVEL = 0.25  # the RMS of a loud syllable, to which anything louder is turned down
RECOVERY = 0.02  # how much of the gain comes back in each frame after that
LEVEL_SECONDS = 0.2  # how long a level holds if no other follows

_RAMP = np.linspace(0, 1, FRAME_SAMPLES, dtype=np.float32)
_ATTACK = np.minimum(_RAMP * 8, 1)
_LOW_PASS = np.hanning(65).astype(np.float32) / np.float32(32)  # it halves 750 Hz, and leaves little over 1,500
_NOTHING = np.zeros((0, 2), np.float32)


def level_of(samples: Samples) -> float:
    return math.sqrt(float(samples @ samples) / len(samples))


class Stream:
    """One speaker's voice."""

    def __init__(self, speech: Speech) -> None:
        self.latest, self.heard_at = speech, -math.inf
        self.placement = Placement()  # where it is to be, from now on
        self.level = 0.0
        self._buffer, self._decoder = JitterBuffer(), Decoder()
        self._is_sounding, self._limiting = False, 1.0
        self._placed = np.zeros(3, np.float32)  # the placement at the end of the latest frame
        self._tail = np.zeros(len(_LOW_PASS) - 1, np.float32)

    def put(self, speech: Speech, now: float) -> None:
        self.latest, self.heard_at = speech, now
        for packet in speech.packets:
            self._buffer.put(packet, now)

    def next_frame(self, now: float, volume: float) -> Samples | None:
        is_new = not self._is_sounding
        if (mono := self._decode(self._buffer.take(now))) is None:
            return None
        self.level = level_of(mono)
        mono = self._limited(mono)
        left, right, muffling = self.placement
        goal = np.array((left * volume, right * volume, muffling), np.float32)
        start = goal if is_new else self._placed
        self._placed = start + (goal - start) * np.float32(EASING)
        # A row for each gain, since numpy is several times slower across rows of two or three.
        ramps = start[:, None] + (self._placed - start)[:, None] * _RAMP
        padded, self._tail = np.concatenate((self._tail, mono)), mono[-len(self._tail) :]
        if ramps[2, 0] + ramps[2, -1] > 1e-3:
            mono = mono + (np.convolve(padded, _LOW_PASS, "valid") - mono) * ramps[2]
        stereo: Samples = (mono * ramps[:2]).T
        return stereo

    def _limited(self, mono: Samples) -> Samples:
        """So that nobody can hurt a listener's ears, or drown the other voices."""
        was = self._limiting
        self._limiting = now = min(MAX_LEVEL / max(self.level, MAX_LEVEL), was + RECOVERY)
        if was == now == 1:
            return mono
        return np.asarray(mono * (was + (now - was) * (_ATTACK if now < was else _RAMP)), np.float32)

    def _decode(self, packets: tuple[bytes, ...]) -> Samples | None:
        """Every start, stop and skip is a fade, or it would click."""
        was_sounding, self._is_sounding = self._is_sounding, bool(packets)
        if not packets:
            return self._decoder.decode(LATE) * _RAMP[::-1] if was_sounding else None
        frame = self._decoder.decode(packets[0])
        if len(packets) == 2:
            frame = frame + (self._decoder.decode(packets[1]) - frame) * _RAMP
        return frame if was_sounding else frame * _ATTACK


class Mix:
    """All the voices together, in blocks of any length."""

    def __init__(self, volumes: Callable[[], Mapping[str, float]]) -> None:
        self.streams: Mapping[str, Stream] = {}  # replaced and never changed, since two threads use it
        self._volumes = volumes
        self._levels: tuple[float, Mapping[str, float]] = (-math.inf, {})  # with their time
        self._ready = _NOTHING

    def levels(self, now: float) -> Mapping[str, float]:
        then, levels = self._levels
        return levels if now - then < LEVEL_SECONDS else {}

    def read(self, count: int, now: float) -> Samples:
        block, done = np.zeros((count, 2), np.float32), 0
        while done < count:
            if not len(self._ready):
                self._ready = self._next_frame(now)
            if not len(part := self._ready[: count - done]):
                break  # silence is not made in frames, so a voice can start with the very next block
            block[done : done + len(part)] = part
            self._ready, done = self._ready[len(part) :], done + len(part)
        return block

    def _next_frame(self, now: float) -> Samples:
        total, levels, volumes = _NOTHING, {}, self._volumes()
        for name, stream in self.streams.items():
            if (frame := stream.next_frame(now, volumes.get(name, 1.0))) is not None:
                total, levels[name] = total + frame if len(total) else frame, stream.level
        self._levels = (now, levels)
        return total
