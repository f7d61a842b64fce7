"""Tells speech from a room's steady noise, for an open microphone. No device here."""

import math
from collections import deque

import numpy as np
from numpy.typing import NDArray

Frame = NDArray[np.int16]  # 20 ms of mono sound

PRE_ROLL_FRAMES = 4  # sent from before a voice was noticed, since a word often starts softly
ONSET_FRAMES = 2  # loud ones in a row, so that a key's click is no speech
HANG_OVER_FRAMES = 20  # sent after the last loud one, to carry word endings and short pauses
NOISE_FRAMES = 100  # speech always dips within so many, so the quietest of them is the noise
STARTING_DB, STAYING_DB = 12.0, 8.0  # over the noise
QUIETEST_SPEECH_DB = -50.0
LOUD_SPEECH_DB, SOFT_SPEECH_DB = -16.0, -46.0


def decibels(frame: Frame) -> float:
    """Its power, where 0 is full scale. The constant offset that cheap microphones add does not count."""
    return 20 * math.log10(max(float(frame.std()), 0.1) / 32768)


def loudness(level_db: float) -> float:
    """From 0 for a murmur to 1 for a loud syllable, as a mouth or a meter shows it."""
    return min(max((level_db - SOFT_SPEECH_DB) / (LOUD_SPEECH_DB - SOFT_SPEECH_DB), 0.0), 1.0)


class VoiceDetector:
    def __init__(self) -> None:
        self._levels: deque[float] = deque(maxlen=NOISE_FRAMES)
        self._held_back: deque[Frame] = deque(maxlen=PRE_ROLL_FRAMES + 1)
        self._loud_frames = self._frames_left = 0

    @property
    def hears_speech(self) -> bool:
        """Whether the next frame will be sent, however quiet it is."""
        return self._frames_left > 0

    def speech_in(self, frame: Frame) -> list[Frame]:
        """Take the next frame, and return those that are to be sent now."""
        self._levels.append(level := decibels(frame))
        margin = STAYING_DB if self._frames_left else STARTING_DB
        is_loud = level > max(min(self._levels) + margin, QUIETEST_SPEECH_DB)
        self._loud_frames = self._loud_frames + 1 if is_loud else 0
        self._held_back.append(frame)
        if self._loud_frames >= ONSET_FRAMES:
            self._frames_left = HANG_OVER_FRAMES
        elif self._frames_left:
            self._frames_left -= 1
        else:
            return []
        frames = list(self._held_back)
        self._held_back.clear()
        return frames

    def pass_over(self, frame: Frame) -> None:
        """Take a frame only to learn the room's noise. Neither it nor any before it will be returned."""
        self._levels.append(decibels(frame))
        self._held_back.clear()
        self._loud_frames = self._frames_left = 0
