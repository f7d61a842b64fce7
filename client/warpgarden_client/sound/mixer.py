"""The one mixer, which sums all that is heard. It knows no device: whoever calls `read` sets its pace."""

import logging
from collections import deque
from functools import lru_cache
from typing import Literal, Protocol, get_args

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.protocol.voice import SAMPLE_RATE

logger = logging.getLogger(__name__)

RATE = SAMPLE_RATE  # frames a second, so that voices need no resampling
CEILING = 0.95  # the limiter lets no sample past it
LIMITER_RELEASE_SECONDS = 0.4  # for its gain to climb from 0 to 1
LIMITER_ATTACK_FRAMES = 48
DUCKED_GAIN = 0.3  # of the music, under a voice
DUCKING_PEAK = 0.02  # a quieter voice ducks nothing
# For the music's gain to fall from 1 to 0, to stay down after a voice, and to climb from 0 to 1.
DUCK_SECONDS, DUCK_HOLD_SECONDS, UNDUCK_SECONDS = 0.12, 0.6, 1.5

Samples = NDArray[np.float32]
Bus = Literal["effects", "music", "voices"]
BUSES: tuple[Bus, ...] = get_args(Bus)


class Source(Protocol):
    def read(self, frames: int, /) -> Samples | None:
        """Return the next samples, of shape (frames, 2), or None to end. It is called on the audio thread."""


class Mixer:
    """One thread reads it. Any thread may add and remove sources, and set the volumes."""

    def __init__(self) -> None:
        self.volumes: dict[Bus, float] = dict.fromkeys(BUSES, 1.0)
        self._changes: deque[tuple[Source, Bus | None]] = deque()  # so that the audio thread waits for no lock
        self._sources: dict[Bus, list[Source]] = {bus: [] for bus in BUSES}
        self._gains: dict[Bus, float] = {}  # that the latest block ended with
        self._ducking, self._since_voice = 1.0, DUCK_HOLD_SECONDS
        self._limiting = 1.0

    def add(self, source: Source, bus: Bus) -> None:
        self._changes.append((source, bus))

    def remove(self, source: Source) -> None:
        """Fade it out over the next block. It need not be playing."""
        self._changes.append((source, None))

    def read(self, frames: int) -> Samples:
        leaving = self._apply_changes()
        mix = np.zeros((frames, 2), np.float32)
        for bus in ("voices", "effects", "music"):  # the music's gain follows from the voices
            block, gain = self._sum(bus, frames, leaving), self.volumes[bus]
            if bus == "voices":
                self._duck(0.0 if block is None else gain * peak(block), frames / RATE)
            elif bus == "music":
                gain *= self._ducking
            if block is not None:
                mix += block * ramp(self._gains.get(bus, gain), gain, frames)
            self._gains[bus] = gain
        return self._limited(mix)

    def skip(self, frames: int) -> None:
        """In place of `read`, where nothing can be heard. Only the voices go on, so that speakers' mouths move."""
        leaving = self._apply_changes()
        self._sum("voices", frames, leaving)
        self._sources = {bus: [it for it in sources if it not in leaving] for bus, sources in self._sources.items()}

    def _apply_changes(self) -> list[Source]:
        """Return the sources for which this block is the last."""
        leaving: list[Source] = []
        while self._changes:
            source, bus = self._changes.popleft()
            leaving = [it for it in leaving if it is not source]
            if bus is None:
                leaving.append(source)
            elif source not in self._sources[bus]:
                self._sources[bus].append(source)
        return leaving

    def _sum(self, bus: Bus, frames: int, leaving: list[Source]) -> Samples | None:
        total, staying = None, []
        for source in self._sources[bus]:
            try:
                if (block := source.read(frames)) is None:
                    continue
                if source in leaving:
                    block = block * ramp(1, 0, frames)
                else:
                    staying.append(source)
                total = block if total is None else total + block
            except Exception:  # one broken source must not silence the rest
                logger.exception("A sound has failed.")
        self._sources[bus] = staying
        return total

    def _duck(self, voices_peak: float, seconds: float) -> None:
        self._since_voice = 0.0 if voices_peak > DUCKING_PEAK else self._since_voice + seconds
        if self._since_voice < DUCK_HOLD_SECONDS:  # or the music would swell between two words
            self._ducking = max(self._ducking - seconds / DUCK_SECONDS, DUCKED_GAIN)
        else:
            self._ducking = min(self._ducking + seconds / UNDUCK_SECONDS, 1.0)

    def _limited(self, mix: Samples) -> Samples:
        was, frames = self._limiting, len(mix)
        self._limiting = now = min(CEILING / max(peak(mix), CEILING), was + frames / RATE / LIMITER_RELEASE_SECONDS)
        if now < was:  # down before the first sample that is too loud, and the clip below takes what that misses
            early = max(int(np.argmax(np.abs(mix) * was > CEILING)) // 2, LIMITER_ATTACK_FRAMES)
            mix *= np.interp(np.arange(frames), (0, early), (was, now))[:, None]
            mix.clip(-CEILING, CEILING, out=mix)
        elif was < 1:
            mix *= ramp(was, now, frames)
        return mix


def peak(block: Samples) -> float:
    return float(np.abs(block).max())


def ramp(start: float | Samples, end: float | Samples, frames: int) -> Samples:
    """Return what to multiply a block by, so that its gain, or its pair of gains, changes with no click."""
    gains = end if np.array_equal(start, end) else start + (end - start) * _slope(frames)
    return np.asarray(gains, np.float32)


@lru_cache(4)
def _slope(frames: int) -> Samples:
    return np.arange(1, frames + 1, dtype=np.float32)[:, None] / np.float32(frames)
