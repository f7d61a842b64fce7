"""Lets a player hear their own voice. It listens first and plays afterwards, or loudspeakers would howl."""

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.protocol.voice import FRAME_SAMPLES

from .devices import Microphone
from .mixer import RATE, Mixer, Samples

SECONDS = 3
FADE_FRAMES = RATE // 100


class MicrophoneCheck:
    """One check, which starts at once. What it hears stays in memory, and is sent to nobody."""

    def __init__(self, microphone: Microphone, mixer: Mixer) -> None:
        self.has_ended = False
        self._microphone, self._mixer = microphone, mixer
        self._heard: list[NDArray[np.int16]] = []
        self._to_play: Samples | None = None
        microphone.add_listener(self._hear)

    @property
    def seconds_left(self) -> float:
        """How long it will go on listening."""
        return max(SECONDS - len(self._heard) * FRAME_SAMPLES / RATE, 0.0)

    def update(self) -> None:
        if self._to_play is None and not self.seconds_left:
            self._microphone.remove_listener(self._hear)
            voice = np.concatenate(self._heard[:]) / 2**15
            voice *= np.interp(
                np.arange(len(voice)), (0, FADE_FRAMES, len(voice) - FADE_FRAMES, len(voice)), (0, 1, 1, 0)
            )
            self._to_play = np.column_stack((voice, voice)).astype(np.float32)
            self._mixer.add(self, "voices")

    def stop(self) -> None:
        self._microphone.remove_listener(self._hear)
        self._mixer.remove(self)
        self.has_ended = True

    def read(self, frames: int) -> Samples | None:
        if self._to_play is None or len(self._to_play) < frames:
            self.has_ended = True
            return None
        block, self._to_play = self._to_play[:frames], self._to_play[frames:]
        return block

    def _hear(self, frame: NDArray[np.int16]) -> None:
        if self.seconds_left:
            self._heard.append(frame)
