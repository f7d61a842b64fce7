"""Records speech between two real windows, from several places, and measures its gaps, clicks and clipping.

    .venv/bin/python -m tests.e2e.record_voices FOLDER

The folder gets a recording and a picture for each place. The picture shows what was said, over each ear's waveform,
and then the spectrogram of what was heard. A busy machine causes gaps of its own, so this is no part of the tests.
"""

import os
import sys
import time
import wave
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw

from tests.e2e.conversation import conversation
from tests.processes import wait_for

RATE, BLOCK = 48_000, 480
WORDS = "Come round by the pond, and we will look at all my new roses. Six of them have just started to flower."
WIDTH, STRIP = 1200, 90
TREBLE_HZ = 2000


def places(talk):
    """Arrange each, and yield its name. bob stands at the origin, and faces -Z."""
    host, run = talk.host, talk.run
    talk.put("host", "lab", 5, 0, 10)
    for name, feet in (("near", (0, 0, -2)), ("left", (-4, 0, 0)), ("ahead", (0, 0, -4)), ("far", (0, 0, -18))):
        talk.put("ada", "lab", *feet)
        yield name

    talk.put("ada", "lab", 0, 0, -4)
    door = run(host.place("door", (0, 0, -3)))
    yield "door"
    run(host.remove(door.id))

    for slot, (zone, feet, wall) in enumerate((("cellar", (0, 0, 0), (0, 1.4, -4)), ("lab", (5, 0, 0), (8, 1.4, 0)))):
        talk.put("host", zone, *feet)
        wait_for(lambda zone=zone: host.zone == zone and host.grounded)
        host.look_at(wall)
        run(host.fire_portal(slot))
    talk.put("ada", "cellar", 0, 0, -2.5)
    yield "portal"


def envelope(samples):
    return samples[: len(samples) // BLOCK * BLOCK].reshape(-1, BLOCK).std(axis=1)


def aligned(said, heard):
    """The two recorders start at different times, so the shift between them tells nothing of the delay."""
    spoken, arrived = envelope(said), envelope(heard.mean(axis=1))
    shift = (np.correlate(arrived, spoken, "full").argmax() - len(spoken) + 1) * BLOCK
    said, heard = said[max(-shift, 0) :], heard[max(shift, 0) :]
    return said[: len(heard)], heard[: len(said)]


def measures(said, heard):
    mono = heard.mean(axis=1)
    spoken, arrived = envelope(said), envelope(mono)
    # The jitter buffer may move the sound a little, so only the middles of loud stretches count.
    is_loud = np.convolve(spoken > 0.1 * spoken.max(), np.ones(9), "same") == 9
    gaps = int((arrived[is_loud] < 0.01 * arrived.max()).sum())
    # A click is a sudden bend in the wave. Speech has its own, so it must be far sharper than any near it.
    bends = np.abs(np.diff(mono, 2))
    usual = np.sqrt(np.convolve(bends**2, np.ones(BLOCK) / BLOCK, "same"))
    clicks = len(np.unique(np.flatnonzero((bends > 10 * usual) & (bends > 0.005)) // BLOCK))
    power = np.abs(np.fft.rfft(mono)) ** 2
    treble = power[np.fft.rfftfreq(len(mono), 1 / RATE) > TREBLE_HZ].sum() / power.sum()
    left, right = 20 * np.log10(heard.std(axis=0) / said.std() + 1e-6)
    return (
        f"left {left:5.1f} dB, right {right:5.1f} dB, treble {treble:5.1%}, peak {np.abs(heard).max():.2f}, "
        f"likeness {np.corrcoef(spoken, arrived)[0, 1]:.2f}, gaps {10 * gaps} ms, clicks {clicks}"
    )


def picture(said, heard):
    image = Image.new("L", (WIDTH, 5 * STRIP))
    pen = ImageDraw.Draw(image)
    for row, samples in enumerate((said, *heard.T)):
        middle = (row + 0.5) * STRIP
        for x, column in enumerate(np.array_split(samples, WIDTH)):
            pen.line((x, middle - column.max() * STRIP / 2, x, middle - column.min() * STRIP / 2), 255)
    windows = np.lib.stride_tricks.sliding_window_view(heard.mean(axis=1), 512)[::128] * np.hanning(512)
    shades = (20 * np.log10(np.abs(np.fft.rfft(windows)) + 1e-9) + 70) * 2.6
    image.paste(
        Image.fromarray(shades.T[::-1].clip(0, 255).astype(np.uint8)).resize((WIDTH, 2 * STRIP)), (0, 3 * STRIP)
    )
    return image


def save(path, heard):
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, RATE, 0, "NONE", ""))
        file.writeframes((heard.clip(-1, 1) * 32767).astype("<i2").tobytes())


def main(output):
    output.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        os.environ["WARPGARDEN_SAVES"] = f"{folder}/host"
        with conversation(Path(folder)) as talk:
            talk.ada.press("k", "t")
            wait_for(lambda: talk.open_microphones)
            for name in places(talk):
                with talk.sound.recording("mouth") as said, talk.sound.recording("ears") as heard:
                    talk.ada.do("sleep", 0.5, "keydown", "k", "sleep", 0.5)
                    talk.speak(WORDS)
                    talk.ada.do("keyup", "k")
                    time.sleep(0.7)
                    pair = aligned(said()[:, 0], heard())
                save(output / f"{name}.wav", pair[1])
                picture(*pair).save(output / f"{name}.png")
                print(f"{name:7}{measures(*pair)}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
