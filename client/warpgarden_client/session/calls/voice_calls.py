"""The calls that speak and listen in real time, for scripts."""

import asyncio
import math
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.voice import FRAME_SAMPLES, FRAME_SECONDS, SAMPLE_RATE

from ..voice import Voice
from ..voice.opus import FULL_SCALE
from .base import Calls

MAX_LISTEN_SECONDS = 3600
CODEC_DELAY_SAMPLES = 312  # the encoder holds this many back, so silence must push them out
KNEE = 0.8  # of full scale, above which several voices are squeezed rather than clipped


class VoiceCalls(Calls):
    voice: Voice
    _speaking: asyncio.Lock
    _listening: asyncio.Lock

    async def speak(self, samples: NDArray[np.int16]) -> None:
        """Say 48 kHz mono `int16` samples, which takes as long as they last."""
        if not isinstance(samples, np.ndarray) or samples.ndim != 1 or samples.dtype != np.int16:
            raise Refused("invalid", "speak takes a numpy array of int16 with one dimension: mono, at 48 kHz.")
        count = math.ceil((len(samples) + CODEC_DELAY_SAMPLES) / FRAME_SAMPLES)
        frames = np.pad(samples, (0, count * FRAME_SAMPLES - len(samples))).reshape(count, FRAME_SAMPLES)
        async with self._speaking:
            await self.voice.ready()
            start = perf_counter()
            try:
                for number, frame in enumerate(frames, 1):
                    await asyncio.sleep(start + number * FRAME_SECONDS - perf_counter())
                    self.voice.send(frame)
            finally:
                self.voice.finish()

    async def listen(self, seconds: float) -> NDArray[np.int16]:
        """The voices as I hear them for that long, as 48 kHz `int16` of shape (n, 2): left and right."""
        if not 0 <= seconds <= MAX_LISTEN_SECONDS:
            raise Refused("invalid", f"listen takes seconds from 0 to {MAX_LISTEN_SECONDS:,}.")
        heard = np.zeros((round(seconds * SAMPLE_RATE), 2), np.int16)
        async with self._listening:
            self.voice.forget_unread()
            await self.voice.ready()
            start = perf_counter()
            for at in range(0, len(heard), FRAME_SAMPLES):
                block = self.voice.read(min(FRAME_SAMPLES, len(heard) - at))
                over = np.maximum(np.abs(block) - KNEE, 0)
                block -= np.sign(block) * (over - (1 - KNEE) * np.tanh(over / (1 - KNEE)))
                heard[at : at + len(block)] = np.round(block * (FULL_SCALE - 1))
                # Never 0, so that after a pause of this process's own, the packets that waited are taken in first.
                await asyncio.sleep(max(start + (at + len(block)) / SAMPLE_RATE - perf_counter(), 0.002))
        return heard
