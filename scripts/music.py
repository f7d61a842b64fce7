"""Render pieces of music to WAV files, to listen to while you write them, and print how loud each is.

Usage: .venv/bin/python scripts/music.py FOLDER [PIECE...]
"""

import sys
import wave
from pathlib import Path

import numpy as np

import warpgarden_assets
from warpgarden_client.sound.mixer import RATE, Samples
from warpgarden_client.sound.music import notation, synthesiser

WINDOW = RATE * 2 // 5  # frames


def whole(name: str) -> Samples:
    frames = round(notation.load(name).seconds * RATE)
    return np.concatenate([synthesiser.render(name, it) for it in range(frames // synthesiser.BLOCK + 1)])[:frames]


def loudness(samples: Samples) -> float:
    """Roughly in LUFS: the ear's weighting, over the parts that are not rests."""
    windows = samples[: len(samples) // WINDOW * WINDOW].T.reshape(2, -1, WINDOW)
    hertz = np.fft.rfftfreq(WINDOW, 1 / RATE)
    weights = (hertz**2 / (hertz**2 + 38**2)) ** 2 * (1 + 1.5 * hertz**4 / (hertz**4 + 1_600**4))
    powers = 2 * (np.abs(np.fft.rfft(windows)) ** 2 * weights.astype("f")).sum(axis=(0, 2)) / WINDOW**2
    return float(10 * np.log10(powers[powers > powers.mean() / 10].mean()) - 0.69)


def main(folder: str, *names: str) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name in names or sorted(it.stem for it in (warpgarden_assets.FOLDER / "music").glob("*.toml")):
        samples = whole(name)
        print(f"{name}: {len(samples) / RATE:.0f} s, {loudness(samples):.1f} LUFS, peak {np.abs(samples).max():.2f}")
        with wave.open(str(Path(folder) / f"{name}.wav"), "wb") as file:
            file.setparams((2, 2, RATE, 0, "NONE", ""))
            file.writeframes((samples.clip(-1, 1) * 32_767).astype("<i2").tobytes())


if __name__ == "__main__":
    main(*sys.argv[1:])
