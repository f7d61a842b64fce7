"""Real speech from espeak-ng, and measures of what a listener has recorded."""

import asyncio
import io
import shutil
import subprocess
import wave
from functools import cache

import numpy as np

from tests.conftest import require
from tests.processes import PATIENCE
from warpgarden_client.session.voice.opus import Encoder

RATE = 48_000


@cache
def spoken(words="Please pass the seeds"):
    """Mono int16 at 48 kHz, from its first sound to its last."""
    require([] if shutil.which("espeak-ng") else ["espeak-ng"], "espeak-ng")
    with wave.open(io.BytesIO(subprocess.check_output(["espeak-ng", "-s", "220", "--stdout", words]))) as file:
        samples, rate = np.frombuffer(file.readframes(10**7), np.int16), file.getframerate()
    count = len(samples) * RATE // rate
    samples = np.fft.irfft(np.fft.rfft(samples), count) * RATE / rate * 0.7
    loud = np.flatnonzero(abs(samples) > 300)
    return samples[loud[0] : loud[-1]].astype(np.int16)


def rms(samples):
    """For each channel, if there are two."""
    return np.sqrt(np.mean(np.square(samples, dtype=float), axis=0))


def gains(heard, said):
    """Of each ear, by energy, so that the silence around a sentence does not count."""
    return rms(heard) / rms(said) * np.sqrt(len(heard) / len(said))


def treble(samples):
    """The share of the energy that is over 2 kHz."""
    power = abs(np.fft.rfft(samples.reshape(len(samples), -1).sum(axis=1))) ** 2
    return power[len(samples) * 2000 // RATE :].sum() / power.sum()


async def overheard(speaker, listeners, samples, after=0.25):
    """What each listener records of some samples."""
    await asyncio.gather(*(it.voice.ready() for it in (speaker, *listeners)))
    seconds = len(samples) / RATE + after
    return (await asyncio.gather(*(it.listen(seconds) for it in listeners), speaker.speak(samples)))[:-1]


async def assert_voices_reach(speaker, listener):
    """The speaker says a word again and again, so that it does not matter how long the way is."""
    await asyncio.gather(speaker.voice.ready(), listener.voice.ready())
    async with asyncio.timeout(PATIENCE):
        while not rms((await overheard(speaker, [listener], spoken("Hi"), after=0))[0]).max() > 300:
            pass


def packets_of(samples):
    encoder = Encoder()
    return [encoder.encode(it.tobytes()) for it in samples[: len(samples) // 960 * 960].reshape(-1, 960)]
