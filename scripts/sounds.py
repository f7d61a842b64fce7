"""Synthesise the game's sounds from sines and noise."""

import wave

import numpy as np
from numpy.typing import NDArray

import warpgarden_assets

RATE = 22050

Samples = NDArray[np.float64]
random = np.random.default_rng(1)


def times(seconds: float) -> Samples:
    return np.arange(round(seconds * RATE)) / RATE


def struck(seconds: float, decay: float, attack: float = 0.004) -> Samples:
    """An envelope that starts and ends at nothing, so that it does not click."""
    time = times(seconds)
    return np.asarray(np.minimum(time / attack, 1) * np.exp(-time / decay) * (1 - time / seconds))


def tone(seconds: float, start: float, end: float | None = None) -> Samples:
    """A sine that glides from one frequency to another."""
    hertz = start * ((end or start) / start) ** (times(seconds) / seconds)
    return np.asarray(np.sin(2 * np.pi * np.cumsum(hertz) / RATE))


def noise(seconds: float, hertz: float, octaves: float) -> Samples:
    """Noise around a frequency. It is filtered as a circle, so it loops without a seam."""
    count = len(times(seconds))
    band = np.exp(-((np.log2((np.fft.rfftfreq(count, 1 / RATE) + 1) / hertz) / octaves) ** 2))
    samples = np.fft.irfft(np.fft.rfft(random.normal(size=count)) * band, count)
    return np.asarray(samples / abs(samples).max())


def chime(*notes: float) -> Samples:
    samples = times(0.09 * len(notes) + 0.3) * 0
    for number, hertz in enumerate(notes):
        note, start = (tone(0.3, hertz) + 0.2 * tone(0.3, 2 * hertz)) * struck(0.3, 0.09), round(0.09 * number * RATE)
        samples[start : start + len(note)] += note
    return samples


def rain(seconds: float) -> Samples:
    samples = noise(seconds, 2600, 1.5) + 0.7 * noise(seconds, 400, 1.2)
    for _ in range(round(40 * seconds)):
        hertz = random.uniform(1400, 4200)
        drop = tone(0.03, hertz, 1.3 * hertz) * struck(0.03, 0.005, 0.0005) * random.uniform(0.1, 0.7)
        samples[(random.integers(len(samples)) + np.arange(len(drop))) % len(samples)] += drop
    return samples


def sounds() -> dict[str, tuple[Samples, float]]:
    """Each with its peak."""
    shimmer = sum(tone(0.55, 220 * ratio, 700 * ratio) / ratio for ratio in (1, 1.5, 2.01))
    return {
        "step_grass": (
            noise(0.14, 1700, 1.3) * struck(0.14, 0.04, 0.015) + tone(0.14, 110, 70) * struck(0.14, 0.02),
            0.2,
        ),
        "step_floor": (tone(0.12, 190, 110) * struck(0.12, 0.025) + noise(0.12, 900, 1) * struck(0.12, 0.012), 0.3),
        "portal": ((shimmer + noise(0.55, 1500, 1)) * struck(0.55, 0.25, 0.02), 0.6),
        "warp": ((noise(0.5, 700, 1.2) + 0.5 * tone(0.5, 520, 140)) * struck(0.5, 0.2, 0.09), 0.5),
        "place": (tone(0.2, 330, 150) * struck(0.2, 0.05) + noise(0.2, 1300, 1) * struck(0.2, 0.01), 0.7),
        "remove": (tone(0.16, 260, 720) * struck(0.16, 0.06, 0.01), 0.5),
        "chat": (chime(660, 880), 0.35),
        "whisper": (chime(880, 1109, 1319), 0.3),
        "rain": (rain(4), 0.55),
    }


if __name__ == "__main__":
    warpgarden_assets.SOUNDS.mkdir(exist_ok=True)
    for name, (samples, peak) in sounds().items():
        with wave.open(str(warpgarden_assets.SOUNDS / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((samples / abs(samples).max() * peak * 32767).astype("<i2").tobytes())
