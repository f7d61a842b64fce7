import wave

import numpy as np
import pytest
from pytest import approx

import warpgarden_assets
from scripts.sounds import sounds
from warpgarden_client.sound.spatialization import Sound, StereoGain

NO_RAIN = StereoGain()


def samples_of(name):
    with wave.open(str(warpgarden_assets.SOUNDS / f"{name}.wav")) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2")


@pytest.fixture
def speakers(context):
    from warpgarden_client.sound.speakers import Speakers

    speakers = Speakers()
    speakers.works, speakers.volume = True, 0.5  # even with no device
    return speakers


@pytest.fixture
def playing(speakers, monkeypatch):
    """The players that have been started and not deleted. They keep their samples, and make no sound."""
    playing = []

    class Player:
        loop = False

        def queue(self, source):
            assert (source.audio_format.channels, source.audio_format.sample_size) == (2, 16)
            self.source = source
            self.left, self.right = np.frombuffer(source.get_audio_data(2**24).data, "<i2").reshape(-1, 2).T

        def play(self):
            playing.append(self)

        def delete(self):
            playing.remove(self)

    monkeypatch.setattr("pyglet.media.Player", Player)
    return playing


def test_every_sound_that_the_script_makes_ships():
    for name, (samples, _) in sounds().items():
        assert len(samples_of(name)) == len(samples)


def test_a_sound_is_its_recording_panned_and_scaled_by_the_volume(speakers, playing):
    speakers.play([Sound("portal", StereoGain(1, 0.5))], NO_RAIN)
    (player,) = playing
    recorded = samples_of("portal")[:-1]
    assert recorded.max() > 1000 and (player.volume, player.loop) == (1, False)
    assert player.left == approx(recorded / 2, abs=1) and player.right == approx(recorded / 4, abs=1)


def test_footsteps_vary_in_pitch(speakers, playing):
    speakers.play([Sound("step_grass", StereoGain(1, 1))] * 8, NO_RAIN)
    pitches = {len(samples_of("step_grass")) / len(player.left) for player in playing}
    assert len(pitches) > 1 and 0.87 < min(pitches) < max(pitches) < 1.13


def test_the_chime_is_a_c_and_a_pitch_of_two_is_an_octave_higher(speakers, playing):
    speakers.play([Sound("chime", StereoGain(1, 1), pitch) for pitch in (1, 2)], NO_RAIN)
    hertz = [abs(np.fft.rfft(player.left, 22050)).argmax() for player in playing]
    assert hertz == approx([523, 1047], abs=2)


def test_nothing_plays_at_no_volume(speakers, playing):
    speakers.volume = 0
    speakers.play([Sound("portal", StereoGain(1, 1))], StereoGain(1, 1))
    assert speakers.works and not playing


def test_ten_sounds_play_at_once_and_one_that_ends_makes_room(speakers, playing):
    speakers.play([Sound("chat", StereoGain(1, 0))] * 12, NO_RAIN)
    assert len(playing) == 10
    playing[0].source = None  # as pyglet leaves a player that has finished
    speakers.play([Sound("chat", StereoGain(0, 1))] * 2, NO_RAIN)
    assert [player.right.any() for player in playing] == [False] * 9 + [True]


def test_rain_loops_in_each_ear_follows_its_gains_and_stops(speakers, playing):
    speakers.play([], StereoGain(0.8, 0.2))
    left, right = playing
    assert [(it.left.any(), it.right.any(), it.loop) for it in playing] == [(True, False, True), (False, True, True)]
    assert (left.volume, right.volume) == (0.4, 0.1)
    speakers.play([], StereoGain(0.2, 0.6))
    assert playing == [left, right] and (left.volume, right.volume) == (0.1, 0.3)
    speakers.play([], NO_RAIN)
    assert not playing


def test_a_device_that_fails_is_reported_once_and_then_left_alone(speakers, monkeypatch, caplog):
    def unplugged():
        raise OSError("unplugged")

    monkeypatch.setattr("pyglet.media.Player", unplugged)
    for _ in range(2):
        speakers.play([Sound("chat", StereoGain(1, 1))], NO_RAIN)
    assert caplog.messages == ["There is no more sound: unplugged"]


def test_pyglets_own_player_takes_every_sound(speakers, caplog, monkeypatch):
    monkeypatch.setattr("warpgarden_client.sound.speakers.MAX_VOICES", len(sounds()))
    speakers.volume = 0.01  # there may be a real device
    speakers.play([Sound(name, StereoGain(1, 0.5)) for name in sounds()], StereoGain(1, 1))
    assert len(speakers._voices) == len(sounds()) and [player.playing for player in speakers._rain] == [True, True]
    speakers.play([], NO_RAIN)
    assert speakers.works, caplog.text
