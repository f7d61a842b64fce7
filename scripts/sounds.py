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


def mixed(*layers: tuple[float, Samples]) -> Samples:
    """Each layer comes after the seconds at which it starts."""
    samples = np.zeros(max(round(start * RATE) + len(layer) for start, layer in layers))
    for start, layer in layers:
        samples[round(start * RATE) :][: len(layer)] += layer
    return samples


def knock(hertz: float, seconds: float = 0.12) -> Samples:
    """Wood if it is low, and a latch if it is high."""
    body = tone(seconds, hertz, 0.7 * hertz) * struck(seconds, seconds / 5, 0.001)
    return body + 0.7 * noise(seconds, min(5 * hertz, 5000), 1) * struck(seconds, seconds / 16, 0.001)


def bell(hertz: float, seconds: float) -> Samples:
    """Its higher partials die away first."""
    partials = ((1, 1.0), (2, 0.4), (3.01, 0.18), (4.2, 0.07))
    return mixed(*((0, gain * tone(seconds, hertz * it) * struck(seconds, seconds / it / 2)) for it, gain in partials))


def sweep(seconds: float, start: float, end: float, ratios: tuple[float, ...], tremolo: float = 0.0) -> Samples:
    """A gliding chord, which trembles that many times a second."""
    chord = np.sum([tone(seconds, start * it, end * it) / it for it in ratios], 0)
    trembling = 1 + 0.5 * np.sin(2 * np.pi * tremolo * times(seconds))
    return np.asarray(chord * trembling * struck(seconds, seconds, 0.03))


def hiss(seconds: float, hertz: float, attack: float) -> Samples:
    return noise(seconds, hertz, 1.1) * struck(seconds, seconds / 2, attack)


def mechanism_sounds() -> dict[str, tuple[Samples, float]]:
    c, e, g = 523.25, 659.26, 783.99
    creak = sweep(0.3, 150, 230, (1, 2, 3, 4, 5), 42)
    spring = sweep(0.45, 130, 520, (1, 2), 26)
    fanfare = [(0.11 * number, bell(hertz, 0.4)) for number, hertz in enumerate((c, e, g))]
    return {
        "door_open": (mixed((0, knock(700, 0.06)), (0.04, 0.3 * creak), (0.04, 0.4 * hiss(0.32, 450, 0.1))), 0.5),
        "door_shut": (mixed((0, 0.3 * hiss(0.28, 400, 0.15)), (0.25, knock(105, 0.3)), (0.3, 0.4 * knock(800))), 0.65),
        "button": (mixed((0, knock(520, 0.06)), (0.03, 0.6 * tone(0.16, 880) * struck(0.16, 0.06))), 0.45),
        "lever": (mixed(*((0.045 * it, 0.4 * knock(900, 0.04)) for it in range(4)), (0.2, knock(190, 0.16))), 0.55),
        "plate": (mixed((0, knock(130, 0.2)), (0.05, 0.4 * bell(392, 0.3))), 0.55),
        "relay": (knock(1300, 0.04), 0.16),
        "lamp": (mixed((0, knock(1000, 0.03)), (0.04, 0.7 * knock(750, 0.04))), 0.3),
        "flame": (hiss(0.4, 380, 0.06) + 0.25 * hiss(0.4, 3000, 0.01), 0.35),
        "launch_pad": (mixed((0, knock(300, 0.08)), (0.03, 0.5 * sweep(0.22, 260, 420, (1, 2)))), 0.35),
        "launch": (mixed((0, knock(110, 0.15)), (0.01, 0.6 * spring), (0.03, 0.8 * hiss(0.55, 1100, 0.12))), 0.7),
        "dispenser": (mixed((0, hiss(0.2, 2400, 0.02)), (0.15, tone(0.14, 240, 760) * struck(0.14, 0.05))), 0.5),
        "bridge_on": (sweep(0.4, 196, 392, (1, 1.5, 2)), 0.4),
        "bridge_off": (sweep(0.4, 392, 165, (1, 1.5, 2)), 0.35),
        "field_on": (sweep(0.45, 440, 990, (1, 1.01, 2.02), 19), 0.3),
        "field_off": (sweep(0.45, 990, 330, (1, 1.01, 2.02), 19), 0.26),
        "hazard_on": (hiss(0.45, 3600, 0.01) + 0.6 * sweep(0.45, 70, 110, (1, 2, 3, 5), 31), 0.42),
        "hazard_off": (0.6 * hiss(0.45, 1500, 0.05) + 0.6 * sweep(0.45, 110, 55, (1, 2, 3)), 0.32),
        "caught": (mixed((0, hiss(0.3, 3200, 0.005)), (0.04, 0.7 * sweep(0.5, 520, 130, (1, 2, 3), 13))), 0.6),
        "chime": (bell(c, 1.0), 0.5),
        "start": (bell(392, 0.25), 0.3),
        "checkpoint": (mixed((0, bell(g, 0.3)), (0.1, bell(2 * c, 0.55))), 0.45),
        "finish": (mixed(*fanfare, *((0.36, 0.6 * bell(hertz, 1.1)) for hertz in (c, g, 2 * c, 2 * e))), 0.65),
    }


def garden_sounds() -> dict[str, tuple[Samples, float]]:
    drips = (
        (0.1 + 0.075 * it, 0.5 * tone(0.06, hertz, 1.7 * hertz) * struck(0.06, 0.015, 0.002))
        for it, hertz in enumerate((620, 840, 540, 960, 700, 1080, 780))
    )
    pop = tone(0.1, 180, 520) * struck(0.1, 0.03) + 0.5 * hiss(0.1, 900, 0.01)
    return {
        "water": (mixed((0, 0.7 * hiss(0.8, 3000, 0.12)), *drips), 0.4),
        "harvest": (mixed((0, pop), (0.12, 0.6 * bell(1318.5, 0.2)), (0.21, 0.7 * bell(1760, 0.6))), 0.5),
    }


def splash(seconds: float, hertz: float, attack: float, bubbles: int) -> Samples:
    """A wash of noise, and bubbles, whose notes rise as they burst."""
    layers = [(0.0, hiss(seconds, hertz, attack) + 0.4 * hiss(seconds, 3.5 * hertz, attack))]
    for note in random.uniform(350, 1100, bubbles):
        bubble = tone(0.07, note, 1.8 * note) * struck(0.07, 0.02) * random.uniform(0.2, 0.6)
        layers.append((random.uniform(0.05, 0.7) * seconds, bubble))
    return mixed(*layers)


def ground_sounds() -> dict[str, tuple[Samples, float]]:
    crunch = ((0.022 * it, noise(0.06, 1100 + 150 * it, 0.7) * struck(0.06, 0.012) / (1 + it / 3)) for it in range(7))
    return {
        "step_sand": (noise(0.2, 3400, 1.1) * struck(0.2, 0.06, 0.035) + 0.6 * hiss(0.2, 250, 0.02), 0.14),
        "step_stone": (knock(420, 0.08) + 0.3 * noise(0.08, 4200, 0.7) * struck(0.08, 0.01), 0.24),
        "step_snow": (mixed(*crunch), 0.2),
        "step_water": (splash(0.3, 1300, 0.015, 4), 0.3),
        "step_swim": (splash(0.6, 650, 0.16, 6), 0.26),
        "splash": (mixed((0, 0.8 * tone(0.2, 190, 70) * struck(0.2, 0.06)), (0.01, splash(0.8, 900, 0.02, 14))), 0.6),
        "dig": (hiss(0.28, 230, 0.03) + 0.45 * hiss(0.28, 1500, 0.06), 0.35),
    }


def firework_sounds() -> dict[str, tuple[Samples, float]]:
    bang = (noise(1.0, 140, 1.6) + 0.4 * noise(1.0, 1500, 1.5)) * struck(1.0, 0.16)
    crackle = ((at, 0.25 * noise(0.03, 4000, 1) * struck(0.03, 0.006)) for at in random.uniform(0.3, 1.4, 30))
    return {
        "rocket": ((0.4 * tone(0.8, 900, 2200) + noise(0.8, 3000, 1)) * struck(0.8, 0.6, 0.05), 0.25),
        "firework": (mixed((0, bang), *crackle), 0.9),
    }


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
        **mechanism_sounds(),
        **garden_sounds(),
        **ground_sounds(),
        **firework_sounds(),
    }


if __name__ == "__main__":
    warpgarden_assets.SOUNDS.mkdir(exist_ok=True)
    for name, (samples, peak) in sounds().items():
        with wave.open(str(warpgarden_assets.SOUNDS / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((samples / abs(samples).max() * peak * 32767).astype("<i2").tobytes())
