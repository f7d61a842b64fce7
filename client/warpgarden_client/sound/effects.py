"""The mixer's sources for the recordings in `assets/sounds`."""

import wave
from functools import cache

import numpy as np

import warpgarden_assets

from .mixer import RATE, Samples, ramp
from .spatialization import StereoGain

GLIDE_SECONDS = 0.03  # in which a gain gets most of the way to a new value


class Clip:
    """Plays a recording once, or for ever. The window may set its `gains` at any time, and they glide there."""

    def __init__(self, name: str, gains: StereoGain, pitch: float = 1.0, loops: bool = False) -> None:
        self.gains, self.has_ended = gains, False
        self._samples, self._loops = _resampled(name, pitch), loops
        self._position, self._reached = 0, np.array(gains, np.float32)

    def read(self, frames: int) -> Samples | None:
        start, self._position = self._position, self._position + frames
        block = self._samples[start : self._position]
        if self.has_ended or not (len(block) or self._loops):
            self.has_ended = True
            return None
        if short := frames - len(block):
            block = np.concatenate((block, self._samples[:short] if self._loops else np.zeros((short, 1), np.float32)))
            self._position = short if self._loops else self._position
        was, share = self._reached, min(frames / RATE / GLIDE_SECONDS, 1.0)
        self._reached = was + (np.array(self.gains, np.float32) - was) * np.float32(share)
        return block * ramp(was, self._reached, frames)


def _resampled(name: str, pitch: float) -> Samples:
    samples, rate = _load(name)
    places = np.arange(0, len(samples) - 1, pitch * rate / RATE)
    return np.asarray(np.interp(places, np.arange(len(samples)), samples), np.float32).reshape(-1, 1)


@cache
def _load(name: str) -> tuple[Samples, int]:
    with wave.open(str(warpgarden_assets.SOUNDS / f"{name}.wav")) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
        return samples.astype(np.float32) / np.float32(2**15), file.getframerate()
