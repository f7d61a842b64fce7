"""Decides which of the microphone's frames are sent. No device here."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from .voice_detection import Frame, VoiceDetector, decibels, loudness

Gate = Literal["shut", "pushed", "released", "detecting"]

TAIL_FRAMES = 6  # sent after the key has come up, since people let go before their last word is over


class Transmitter:
    """The window sets `gate` and reads how things stand, while the microphone's thread calls `take`."""

    def __init__(self, send: Callable[[Frame], object], finish: Callable[[], object]) -> None:
        self.gate: Gate = "shut"
        self.loudness = 0.0  # of the latest frame that was sent
        self._send, self._finish, self._detector = send, finish, VoiceDetector()
        self._tail_frames, self._has_just_sent = 0, False

    @property
    def is_sending(self) -> bool:
        return self.gate == "pushed" or (self._has_just_sent and self.gate != "shut")

    def take(self, frame: Frame) -> None:
        gate = self.gate
        if gate == "detecting":
            frames, self._tail_frames = self._detector.speech_in(frame), 0
            is_last = not self._detector.hears_speech
        else:
            self._detector.pass_over(frame)
            frames = [frame] if gate == "pushed" or (gate == "released" and self._tail_frames) else []
            self._tail_frames = TAIL_FRAMES if gate == "pushed" else self._tail_frames - 1 if frames else 0
            is_last = not self._tail_frames
        # Sound that starts or stops in the middle of a wave clicks.
        if frames and not self._has_just_sent:
            frames[0] = _faded(frames[0], 0, 1)
        if frames and is_last:
            frames[-1] = _faded(frames[-1], 1, 0)
        was_speaking, self._has_just_sent = self._has_just_sent, bool(frames) and not is_last
        self.loudness = loudness(decibels(frame)) if frames else 0.0
        for it in frames:
            self._send(it)
        if was_speaking and not self._has_just_sent:
            self._finish()


def _faded(frame: Frame, start: float, end: float) -> Frame:
    return (frame * np.linspace(start, end, len(frame))).astype(np.int16)
