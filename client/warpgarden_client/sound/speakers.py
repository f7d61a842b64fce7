"""Playing sounds. They are panned here, since not all of pyglet's drivers can place one."""

import logging
import os
import random
import wave
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import warpgarden_assets

from .spatialization import Sound, StereoGain


@contextmanager
def _silenced_stderr() -> Iterator[None]:
    """pyglet opens the audio device on import. Where there is none, ALSA prints a page of errors."""
    kept = os.dup(2)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


with _silenced_stderr():
    from pyglet import media
    from pyglet.media.codecs.base import AudioFormat, StaticMemorySource
    from pyglet.media.drivers.silent.adaptation import SilentDriver

logger = logging.getLogger(__name__)

MAX_VOICES = 10


class _Clip(StaticMemorySource):
    def get_queue_source(self) -> "_Clip":
        return self  # it is played once, so it needs no copy


class Speakers:
    def __init__(self) -> None:
        self.volume = 0.0
        self.works = not isinstance(media.get_audio_driver(), SilentDriver)  # type: ignore[no-untyped-call]
        self._voices: list[media.Player] = []
        self._rain: list[media.Player] = []  # a loop for each ear

    def play(self, sounds: Iterable[Sound], rain: StereoGain) -> None:
        """Start these sounds and set the rain's volume. If the device fails, the game goes on in silence."""
        if not self.works:
            return
        try:
            self._start(sounds)
            self._set_rain(rain)
        except Exception as error:  # each driver has its own, as when the device is unplugged
            logger.warning("There is no more sound: %s", error)
            self.works = False

    def _start(self, sounds: Iterable[Sound]) -> None:
        for voice in [voice for voice in self._voices if voice.source is None]:
            self._voices.remove(voice)
            voice.delete()
        for name, gains, pitch in sounds:
            if self.volume and len(self._voices) < MAX_VOICES:
                variation = random.uniform(0.88, 1.12) if name.startswith("step") else 1.0  # so that no two are alike
                scaled = StereoGain(*(gain * self.volume for gain in gains))
                self._voices.append(_start_player(name, scaled, pitch * variation))

    def _set_rain(self, gains: StereoGain) -> None:
        volumes = [round(gain * self.volume, 2) for gain in gains]
        if not any(volumes):
            while self._rain:
                self._rain.pop().delete()
            return
        self._rain = self._rain or [
            _start_player("rain", StereoGain(1, 0), 1.0, 0),
            _start_player("rain", StereoGain(0, 1), 0.93, 0),
        ]
        for player, volume in zip(self._rain, volumes, strict=True):
            if player.volume != volume:
                player.volume, player.loop = volume, True


def _start_player(name: str, gains: StereoGain, pitch: float, volume: float = 1.0) -> media.Player:
    samples, rate = _load_samples(name)
    resampled = np.interp(np.arange(0, len(samples) - 1, pitch), np.arange(len(samples)), samples)
    stereo = np.outer(resampled, gains).astype("<i2")
    player = media.Player()
    player.queue(_Clip(stereo.tobytes(), AudioFormat(2, 16, rate)))
    player.volume = volume
    player.play()
    return player


@cache
def _load_samples(name: str) -> tuple[NDArray[np.int16], int]:
    with wave.open(str(warpgarden_assets.SOUNDS / f"{name}.wav")) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2"), file.getframerate()
