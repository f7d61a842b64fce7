"""The real path through miniaudio, to a PulseAudio of the test's own."""

import os
import signal
import time
from contextlib import closing

import numpy as np
import pytest
from pytest import approx

from tests.client.sound.test_mixer import Tone
from tests.sound_server import sound_server
from warpgarden_client.settings.settings import Settings
from warpgarden_client.sound import devices, microphone_check
from warpgarden_client.sound.speakers import DEAD, NO_MICROPHONE, NO_OUTPUT, Speakers


@pytest.fixture
def server():
    with sound_server("Desk") as server:
        yield server


class Window:
    def __init__(self):
        self.speakers, self.settings, self.told = Speakers(), Settings(volume=0.5), []

    def until(self, condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline, self.told
            time.sleep(0.01)
            self.speakers.update(self.settings, 0.01)
            self.told += self.speakers.take_new_troubles()

    def close(self):
        self.speakers.close()


@pytest.fixture
def window(server, monkeypatch):
    for name, seconds in {"POLL_SECONDS": 0.15, "MISSING_SECONDS": 0.3, "DEAD_SECONDS": 0.1}.items():
        monkeypatch.setattr(devices, name, seconds)
    with closing(Window()) as window:
        yield window


def test_the_microphone_hears_the_mixer_and_is_open_only_while_it_has_a_listener(server, window):
    speakers, frames = window.speakers, []
    window.until(lambda: speakers.output.is_running)
    assert not server.control("list", "short", "source-outputs")
    speakers.microphone.add_listener(frames.append)
    window.until(lambda: DEAD in window.told)
    speakers.mixer.add(Tone(0.5), "effects")
    window.until(lambda: abs(np.fft.rfft(frames[-1])[4]) / 480 == approx(2**15 / 4, rel=0.01))  # 200 Hz
    assert {(it.shape, it.dtype.name) for it in frames} == {((960,), "int16")}
    window.until(lambda: speakers.microphone.level == approx(0.25, abs=0.01) and not speakers.troubles)
    speakers.microphone.remove_listener(frames.append)
    window.until(lambda: not server.control("list", "short", "source-outputs"))


def test_unplugging_is_told_once_and_sound_returns_with_the_device(server, window):
    speakers = window.speakers
    speakers.mixer.add(Tone(0.5), "effects")
    speakers.microphone.add_listener(len)
    window.until(lambda: speakers.microphone.level > 0.2)
    window.told.clear()
    server.unplug("Desk")
    window.until(lambda: set(speakers.troubles) == {NO_OUTPUT, NO_MICROPHONE})
    window.until(lambda: len(server.control("list", "short", "clients").splitlines()) == 1)  # which is the asker
    server.plug("Desk")
    window.until(lambda: speakers.microphone.level > 0.2 and not speakers.troubles)
    assert window.told.count(NO_OUTPUT) == 1 and window.told.count(NO_MICROPHONE) <= 1


def test_the_default_stands_in_for_the_chosen_device_until_that_is_plugged_in(server, window):
    speakers, window.settings = window.speakers, Settings(volume=0.5, output_device="Headset")
    speakers.mixer.add(Tone(0.5), "effects")
    window.until(lambda: speakers.troubles == ["“Headset” is not plugged in, so the system's choice is used."])
    server.plug("Headset")
    with server.recording("Headset") as played:
        window.until(lambda: played().max(initial=0) > 0.2 and not speakers.troubles)
    assert speakers.output.names == ("Desk", "Headset")


def test_the_check_plays_back_what_it_heard_and_closes_the_microphone(server, window, monkeypatch):
    monkeypatch.setattr(microphone_check, "SECONDS", 0.2)
    speakers = window.speakers
    speakers.mixer.add(tone := Tone(0.8), "effects")
    window.until(lambda: speakers.output.is_running)
    check = microphone_check.MicrophoneCheck(speakers.microphone, speakers.mixer)
    window.until(lambda: not check.seconds_left)
    speakers.mixer.remove(tone)
    speakers.output.close()  # so that the test can read the mixer
    speakers.mixer.read(960)
    check.update()
    assert speakers.mixer.read(9600).max() == approx(0.8 * 0.5 * 0.5, abs=0.01)
    assert not speakers.mixer.read(960).any() and check.has_ended and not speakers.microphone.is_wanted


def test_a_stalled_server_holds_up_neither_a_frame_nor_the_exit(server, window):
    window.until(lambda: window.speakers.output.is_running)
    os.kill(server.process.pid, signal.SIGSTOP)
    window.until(lambda: window.speakers.troubles == [NO_OUTPUT])
    window.close()
    os.kill(server.process.pid, signal.SIGCONT)
