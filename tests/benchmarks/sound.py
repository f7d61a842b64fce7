"""The mixer on a real device, which is PulseAudio's null sink: its cost, its gaps and its delay."""

import asyncio
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import numpy as np

from tests.benchmarks.rig import BOTS_CORE, pinned, serving, verdict, world_of
from tests.e2e.watching import joined
from tests.scenes import planet
from tests.sound_server import sound_server
from tests.speech import spoken
from warpgarden_client import connect
from warpgarden_client.app.garbage import freeze_long_lived_objects
from warpgarden_client.settings.settings import Settings
from warpgarden_client.sound.mixer import RATE
from warpgarden_client.sound.spatialization import Sound, StereoGain
from warpgarden_client.sound.speakers import Speakers

TALKERS, SECONDS, STALLS, STALL_SECONDS, ECHOES = 8, 4, 15, 0.2, 5
RAIN = StereoGain(0.3, 0.3)  # which is never silent, so any silence is a gap


class Watched:
    """A session's voice as a source, with notes of each block that the audio thread has read."""

    def __init__(self, voice):
        self._voice, self.counts, self.cpu_seconds = voice, [], 0.0

    def read(self, frames):
        block = self._voice.read(frames)
        self.counts.append(len(self._voice.levels))
        self.cpu_seconds = time.thread_time()
        return block


def main():
    with sound_server("Desk") as server, world_of(planet(20)) as folder, serving(folder) as (_, address):
        with listening(address) as (speakers, voices), talkers(address), server.recording("Desk") as played:
            run_frames(speakers, lambda: voices.counts and voices.counts[-1] == TALKERS, RAIN)
            freeze_long_lived_objects()
            measure_cost(speakers, voices)
            measure_gaps(speakers, voices, played)
        with listening(address) as (speakers, _), server.recording("Desk") as played:
            measure_delay(address, speakers, played)


def measure_cost(speakers, voices):
    start, process, thread = time.perf_counter(), time.process_time(), voices.cpu_seconds
    run_frames(speakers, after(SECONDS), RAIN)
    seconds = time.perf_counter() - start
    mixing, in_all = (voices.cpu_seconds - thread) / seconds, (time.process_time() - process) / seconds
    figure = f"{mixing:.1%} of a core, and {in_all:.1%} with the session that receives them"
    verdict(f"Decoding and mixing {TALKERS} voices, in rain", figure, "10%", mixing < 0.1)


def measure_gaps(speakers, voices, played):
    start, cpu_seconds, voices.counts = len(played()), time.thread_time(), []
    for _ in range(STALLS):
        is_over = after(STALL_SECONDS)
        while not is_over():
            litter = [[number] for number in range(1000)]
            litter[0].append(litter[0])  # a cycle, so that the collector has work too
        run_frames(speakers, after(0.05), RAIN)
    is_silent = ~played()[start:].any(axis=1)
    gaps, lost = np.count_nonzero(np.diff(is_silent.astype(int)) == 1), sum(it < TALKERS for it in voices.counts)
    figure = f"{gaps} gaps of {is_silent.sum() / RATE * 1000:.0f} ms in all, and {lost} blocks that lack a voice"
    verdict(f"{STALLS} frames of {STALL_SECONDS * 1000:.0f} ms in busy Python", figure, "none", not (gaps or lost))
    if (share := (time.thread_time() - cpu_seconds) / STALLS / STALL_SECONDS) < 0.6:
        print(f"     Those frames got only {share:.0%} of a core, so other processes were in the way.")


def measure_delay(address, speakers, played):
    """Bob's microphone hears Ada's loudspeaker, so a sound comes round again after just the time from mouth to ear."""
    with joined(address, "bob") as (bob, run):
        run(bob.voice.ready())
        speakers.microphone.add_listener(bob.voice.send)
        run_frames(speakers, after(1))
        delays = []
        for _ in range(ECHOES):
            start = len(played())
            speakers.play([Sound("button", StereoGain(1, 1))], StereoGain())
            run_frames(speakers, after(0.8))
            delays.append(echo_seconds(played()[start:].sum(axis=1)) * 1000)
    figure = f"median {np.median(delays):.0f} ms, worst {max(delays):.0f} ms"
    verdict("From microphone to loudspeaker, through the server", figure, "150 ms", max(delays) < 150)


def echo_seconds(samples, shortest=RATE // 25):
    alike = np.fft.irfft(abs(np.fft.rfft(samples, 2 * len(samples))) ** 2)
    return (shortest + alike[shortest : len(samples)].argmax()) / RATE


def after(seconds):
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


def run_frames(speakers, is_done, rain=None):
    is_too_late, settings = after(30), Settings(volume=1.0, voices_volume=0.5)
    while not is_done():
        assert not is_too_late(), speakers.troubles
        speakers.update(settings, 1 / 30)
        speakers.play([], rain or StereoGain())
        time.sleep(1 / 30)


@contextmanager
def listening(address):
    with joined(address, "ada") as (ada, run), closing(Speakers()) as speakers:
        run(ada.voice.ready())
        speakers.mixer.add(voices := Watched(ada.voice), "voices")
        yield speakers, voices


@contextmanager
def talkers(address):
    with pinned(BOTS_CORE):
        process = subprocess.Popen([sys.executable, "-m", "tests.benchmarks.sound", address])
    try:
        yield
    finally:
        process.kill()
        process.wait()


async def talk(address, number):
    async with connect(address, name=f"talker{number}") as session:
        await session.speak(np.resize(np.roll(spoken(), number * 9000), 60 * RATE))


async def talk_together(address):
    await asyncio.gather(*(talk(address, number) for number in range(TALKERS)))


if __name__ == "__main__":
    asyncio.run(talk_together(sys.argv[1]))
