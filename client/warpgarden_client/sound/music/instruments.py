"""The sound of one note. A tone is a sum of sine waves that die away, and none is high enough to alias."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..mixer import RATE, Samples

HIGHEST_HZ = 12_000
MAX_NOTE_SECONDS = 5.0  # with its release
KEPT_NOTES = 48  # of at most 1 MB each
DRUM_SECONDS = 0.3
_ROW = 512  # frames


class Partial(NamedTuple):
    ratio: float  # of its frequency to the note's
    volume: float
    decay: float  # seconds in which it falls to 37%, at middle C. Higher notes die sooner


class Instrument(NamedTuple):
    attack: float  # seconds
    release: float  # seconds in which it fades, once the note has ended
    partials: Sequence[Partial]


def _harmonics(volumes: Sequence[float], decay: float, damping: float = 0, detune: float = 0) -> list[Partial]:
    """`damping` makes the higher ones die sooner. With `detune`, a second and softer set beats against them."""
    sets = ((1 - detune / 2, 0.72), (1 + detune, 0.28)) if detune else ((1, 1),)
    return [
        Partial(number * tuning, volume * share, decay / number**damping)
        for number, volume in enumerate(volumes, 1)
        for tuning, share in sets
    ]


INSTRUMENTS = {
    "marimba": Instrument(0.003, 1.2, [Partial(1, 1, 0.6), Partial(4, 0.3, 0.13), Partial(9.9, 0.07, 0.035)]),
    "bell": Instrument(0.003, 1.6, [*_harmonics((0.8, 0.2, 0.06), 1.7, 1, 0.001), Partial(6.27, 0.06, 0.12)]),
    "keys": Instrument(0.006, 0.35, [*_harmonics((0.75, 0.3, 0.1, 0.06), 1.9, 0.8, 0.0012), Partial(7, 0.04, 0.12)]),
    "pluck": Instrument(0.004, 0.4, _harmonics((0.62, 0.36, 0.22, 0.08, 0.03, 0.06, 0.05, 0.03, 0.01), 1.0, 0.8)),
    "pan": Instrument(0.007, 0.5, [*_harmonics((0.65, 0.5, 0.2, 0.1), 0.6, 0.5, 0.003), Partial(6.1, 0.04, 0.08)]),
    "flute": Instrument(0.07, 0.25, _harmonics((0.85, 0.2, 0.09, 0.02), 7, 0.3, 0.0015)),
    "reed": Instrument(0.02, 0.09, _harmonics((0.65, 0.3, 0.33, 0.13, 0.14, 0.05, 0.05, 0.02), 4, 0.3, 0.003)),
    "pad": Instrument(0.7, 1.6, _harmonics((0.8, 0.36, 0.17, 0.08, 0.04, 0.02), 14, 0.3, 0.002)),
    "bass": Instrument(0.008, 0.14, _harmonics((0.7, 0.42, 0.2, 0.09, 0.04), 1.0, 0.8)),
}


def sound_of(instrument: str, pitch: int, seconds: float) -> Samples:
    """A note's samples, in mono. They start and end at zero."""
    return _tone(instrument, pitch, seconds) if pitch else _drum(instrument)


def release_of(instrument: str) -> float:
    """For how many seconds a note may sound after its end."""
    return INSTRUMENTS[instrument].release if instrument in INSTRUMENTS else DRUM_SECONDS


def forget_notes() -> None:
    _tone.cache_clear()


@lru_cache(KEPT_NOTES)
def _tone(instrument: str, pitch: int, seconds: float) -> Samples:
    attack, release, partials = INSTRUMENTS[instrument]
    hertz, haste = 440 * 2 ** ((pitch - 69) / 12), 2 ** ((pitch - 60) / 30)
    ratios, volumes, decays = np.array([it for it in partials if it.ratio * hertz < HIGHEST_HZ]).T
    frames = round(min(seconds + release, MAX_NOTE_SECONDS) * RATE)
    wave = _ringing((2j * math.pi * hertz * ratios - haste / decays) / RATE, volumes, frames)
    rise, fall = _fade(attack), _fade(release)
    wave[: len(rise)] *= rise
    wave[-len(fall) :] *= fall[::-1] ** 2
    return wave


def _ringing(rates: np.ndarray, volumes: np.ndarray, frames: int) -> Samples:
    """The sum of dying sine waves, each the imaginary part of `volume * exp(rate * frame)`.

    Since exp(a + b) = exp(a) * exp(b), the frames are laid out in rows. Only the first row and the first column then
    need an exponential, and the rest is one product of matrices, which is many times quicker.
    """
    column = volumes * np.exp(np.outer(np.arange(0, frames, _ROW), rates))
    row = np.exp(np.outer(rates, np.arange(_ROW)))
    left, right = np.hstack((column.real, column.imag), dtype="f"), np.vstack((row.imag, row.real), dtype="f")
    wave: Samples = np.einsum("ip,pj->ij", left, right)  # `@` would start a thread on every core
    return wave.ravel()[:frames]


@lru_cache
def _fade(seconds: float) -> Samples:
    return np.sin(np.linspace(0, math.pi / 2, round(seconds * RATE), dtype=np.float32)) ** 2


@lru_cache
def _drum(name: str) -> Samples:
    time = np.arange(round(DRUM_SECONDS * RATE)) / RATE

    def ring(hertz: float, decay: float, bend: float = 0) -> np.ndarray:
        """It starts higher by `bend` Hz, as a skin does that has just been struck."""
        turns = hertz * time + bend * 0.02 * (1 - np.exp(-time / 0.02))
        return np.asarray(np.sin(math.tau * turns) * np.exp(-time / decay))

    def hiss(low: float, high: float, decay: float) -> np.ndarray:
        return np.asarray(0.35 * noise(len(time), low, high) * np.exp(-time / decay))

    match name:
        case "kick":
            wave, attack = ring(52, 0.085, 130), 0.001
        case "snare":
            wave, attack = 0.5 * ring(185, 0.04, 60) + hiss(900, 6_000, 0.055), 0.001
        case "hat":
            wave, attack = hiss(6_000, 10_000, 0.035), 0.001
        case "shaker":
            wave, attack = 1.6 * hiss(4_000, 8_000, 0.025), 0.012
        case "block":
            wave, attack = 0.8 * ring(880, 0.028) + 0.3 * ring(2_290, 0.012), 0.001
        case _:
            raise ValueError(f"There is no drum {name!r}.")
    rise, fall = _fade(attack), _fade(DRUM_SECONDS / 3)
    wave[: len(rise)] *= rise
    wave[-len(fall) :] *= fall[::-1]
    return wave.astype(np.float32)


def noise(frames: int, low: float, high: float, seed: int = 0) -> np.ndarray:
    """Noise of unit power, which is mostly between two frequencies."""
    hertz = np.fft.rfftfreq(frames, 1 / RATE)
    band = hertz**2 / (hertz**2 + low**2) / (1 + (hertz / high) ** 4)
    wave = np.fft.irfft(np.fft.rfft(np.random.default_rng(seed).standard_normal(frames)) * band, frames)
    return np.asarray(wave / wave.std())
