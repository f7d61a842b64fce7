import wave
from dataclasses import replace

import numpy as np
import pytest
from pyglm import glm
from pytest import approx

import warpgarden_assets
from scripts.sounds import sounds
from tests.client.sound.test_ground_sounds import SCENE
from warpgarden_client.settings.settings import Settings
from warpgarden_client.sound.mixer import RATE
from warpgarden_client.sound.spatialization import Sound, StereoGain, placed_sound
from warpgarden_client.sound.speakers import Speakers
from warpgarden_shared.geometry import RIGHT, UP

NO_RAIN = StereoGain()


def samples_of(name):
    with wave.open(str(warpgarden_assets.SOUNDS / f"{name}.wav")) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2") / 2**15


def heard(speakers, seconds):
    return np.concatenate([speakers.mixer.read(RATE // 50) for _ in range(round(seconds * 50))])


@pytest.fixture
def speakers():
    """The test pulls from its mixer, in place of a device."""
    speakers = Speakers()
    speakers.update(Settings(volume=0.5), 0)
    speakers.output.is_running = True
    return speakers


def test_every_sound_that_the_script_makes_ships():
    for name, (samples, _) in sounds().items():
        assert len(samples_of(name)) == len(samples)


def test_a_sound_is_its_recording_panned_and_scaled_by_the_volume(speakers):
    speakers.play([Sound("portal", StereoGain(1, 0.5))], NO_RAIN)
    highest = samples_of("portal").max()
    assert heard(speakers, 2).max(axis=0) == approx((highest / 2, highest / 4), rel=0.03)
    assert not heard(speakers, 0.02).any()


def test_the_overall_volume_scales_each_bus(speakers):
    speakers.update(Settings(volume=0.5, voices_volume=0.8, music_volume=0), 0)
    assert speakers.mixer.volumes == {"effects": 0.5, "voices": 0.4, "music": 0}


@pytest.mark.parametrize(("pitch", "hertz"), [(1, 523), (2, 1047)])
def test_the_chime_is_a_c_and_a_pitch_of_two_is_an_octave_higher(speakers, pitch, hertz):
    speakers.play([Sound("chime", StereoGain(1, 1), pitch)], NO_RAIN)
    assert abs(np.fft.rfft(heard(speakers, 1)[:, 0])).argmax() == approx(hertz, abs=2)


def test_footsteps_vary(speakers):
    steps = []
    for _ in range(2):
        speakers.play([Sound("step_grass", StereoGain(1, 1))], NO_RAIN)
        steps.append(heard(speakers, 0.5))
    assert not np.array_equal(*steps)


def test_ten_sounds_play_at_once_and_those_that_end_make_room(speakers):
    speakers.play([Sound("chat", StereoGain(0.1, 0))] * 12, NO_RAIN)
    assert heard(speakers, 1)[:, 0].max() == approx(samples_of("chat").max() / 2, rel=0.03)
    speakers.play([Sound("chat", StereoGain(0, 1))], NO_RAIN)
    assert heard(speakers, 0.1)[:, 1].any()


def test_nothing_piles_up_while_there_is_no_device(speakers):
    speakers.output.is_running = False
    speakers.play([Sound("portal", StereoGain(1, 1))], StereoGain(1, 1))
    assert not heard(speakers, 0.1).any()


def test_rain_loops_in_each_ear_follows_its_gains_and_stops(speakers):
    for gains in (StereoGain(0.8, 0.2), StereoGain(0.2, 0.6)):
        speakers.play([], gains)
        assert heard(speakers, 6)[-RATE:].std(axis=0) / samples_of("rain").std() * 2 == approx(gains, rel=0.25)
    speakers.play([], NO_RAIN)
    assert not heard(speakers, 0.04)[-RATE // 50 :].any()


def test_a_sound_crosses_to_the_other_ear_with_no_click_as_the_listener_turns(speakers):
    camera = SCENE.camera
    turned = replace(SCENE, camera=replace(camera, rotation=camera.rotation * glm.dquat(0, *UP)))
    chime = placed_sound(SCENE, "chime", camera.zone, camera.eye + camera.rotation * RIGHT * 4)
    speakers.play([chime], NO_RAIN)
    before = heard(speakers, 0.1)
    speakers.play([], NO_RAIN, lambda sound: sound.gains_in(turned))
    turning, after = heard(speakers, 0.1), heard(speakers, 0.1)
    assert (before[:, 1].std() / before[:, 0].std(), after[:, 0].std() / after[:, 1].std()) == approx((3, 3), rel=0.05)
    bends = abs(np.diff(np.concatenate((before, turning)), 2, axis=0))
    assert bends[len(before) - 10 :].max() <= bends[: len(before) - 10].max()
