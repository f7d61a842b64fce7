"""Rendering a piece, one block at a time. A block depends only on its number, so a piece can be joined anywhere."""

import math
from bisect import bisect_left
from functools import cache, lru_cache
from operator import attrgetter

import numpy as np

from ..mixer import RATE, Samples
from .instruments import MAX_NOTE_SECONDS, forget_notes, noise, release_of, sound_of
from .notation import load

BLOCK = 2**16  # frames, or 1.4 s, which is also how long the room rings
ROOM_DECAY_SECONDS = 0.24  # in which its echoes fall to 37%
FIRST_ECHO_SECONDS = 0.018


def render(name: str, number: int) -> Samples:
    """A block of a piece that has been repeating since frame 0."""
    before, dry = _dry(name, number - 1), _dry(name, number)
    heard = np.fft.rfft(np.concatenate((before[0] + before[1], dry[0] + dry[1])))
    echoes = np.fft.irfft(heard * _room())[:, BLOCK:]
    return np.ascontiguousarray((dry + load(name).room * echoes).T, np.float32)


def forget() -> None:
    """Free the memory that makes the next block quick."""
    _dry.cache_clear()
    forget_notes()


@lru_cache(8)
def _dry(name: str, number: int) -> Samples:
    """The notes alone, with a row for each ear. Those at the piece's end ring on into its start."""
    piece, block = load(name), np.zeros((2, BLOCK), np.float32)
    length, start_of = round(piece.seconds * RATE), attrgetter("start")
    for origin in (number * BLOCK % length + it for it in (-length, 0, length)):
        first = bisect_left(piece.notes, origin / RATE - MAX_NOTE_SECONDS, key=start_of)
        for note in piece.notes[first : bisect_left(piece.notes, (origin + BLOCK) / RATE, key=start_of)]:
            at = round(note.start * RATE) - origin
            if at + (note.seconds + release_of(note.instrument)) * RATE > 0:
                wave = sound_of(note.instrument, note.pitch, note.seconds)[max(-at, 0) : BLOCK - at]
                gains = [[note.volume * math.sqrt((1 + side * note.pan) / 2)] for side in (-1, 1)]
                block[:, max(at, 0) : max(at, 0) + len(wave)] += np.array(gains, np.float32) * wave
    return block


@cache
def _room() -> np.ndarray:
    """The spectrum of the echoes of a click, for each ear: noise that dies away, its high part the sooner."""
    time = np.maximum(np.arange(BLOCK) / RATE - FIRST_ECHO_SECONDS, 0)
    fading = np.minimum(time / 0.02, 1) * np.exp(-time / ROOM_DECAY_SECONDS)
    ears = np.array([noise(BLOCK, 250, 2_500, it) + noise(BLOCK, 2_500, 7_000, it + 2) * fading for it in (1, 2)])
    spectrum = np.fft.rfft(ears * fading, 2 * BLOCK)
    middle = np.abs(spectrum[:, 500 * 2 * BLOCK // RATE : 2_000 * 2 * BLOCK // RATE])
    return np.asarray(spectrum / (2 * np.sqrt(np.mean(middle**2))), np.complex64)
