import numpy as np
from pytest import approx

from warpgarden_client.sound.mixer import RATE, Mixer

BLOCK = 960


class Steady:
    def __init__(self, left, right=None):
        self.levels = (left, left if right is None else right)

    def read(self, frames):
        return None if self.levels is None else np.tile(np.float32(self.levels), (frames, 1))


class Tone:
    def __init__(self, height):
        self.height, self.position = height, 0

    def read(self, frames):
        self.position += frames
        wave = np.sin(np.arange(self.position - frames, self.position) * 2 * np.pi * 200 / RATE)
        return np.float32(np.column_stack((wave, wave)) * self.height)


def heard(mixer, seconds=0.02):
    return np.concatenate([mixer.read(BLOCK) for _ in range(round(seconds * RATE / BLOCK))])


def mixer_of(**sources):
    mixer = Mixer()
    for bus, source in sources.items():
        mixer.add(source, bus)
    return mixer


def test_buses_are_summed_at_their_volumes_until_a_source_ends():
    mixer = mixer_of(effects=(effect := Steady(0.2, 0.4)), music=Steady(0.1))
    mixer.volumes["effects"] = 0.5
    assert heard(mixer) == approx(np.tile((0.2, 0.3), (BLOCK, 1)))
    effect.levels = None
    assert heard(mixer) == approx(0.1)
    effect.levels = (1, 1)
    assert heard(mixer) == approx(0.1)


def test_a_change_of_volume_and_a_removal_do_not_click():
    mixer = mixer_of(effects=(source := Steady(0.8)))
    blocks = [heard(mixer)]
    mixer.volumes["effects"] = 0.5
    blocks.append(heard(mixer))
    mixer.remove(source)
    left = np.concatenate([*blocks, heard(mixer, 0.04)])[:, 0]
    assert left[BLOCK - 1 :: BLOCK] == approx([0.8, 0.4, 0, 0], abs=1e-6)
    assert abs(np.diff(left)).max() < 0.001


def test_music_ducks_under_a_voice_stays_down_between_words_and_returns():
    mixer = mixer_of(music=Steady(0.5, 0), voices=(voice := Steady(0, 0.001)))
    assert heard(mixer, 0.2)[:, 0] == approx(0.5)
    voice.levels = (0, 0.3)
    speech = heard(mixer, 0.2)
    voice.levels = (0, 0)
    pause, after = heard(mixer, 0.4), heard(mixer, 2)
    assert (speech[-1, 0], pause[-1, 0], after[-1, 0]) == approx((0.15, 0.15, 0.5))
    assert abs(np.diff(np.concatenate((speech, pause, after))[:, 0])).max() < 0.001


def test_what_is_too_loud_is_turned_down_and_not_clipped():
    mixer = mixer_of(effects=(tone := Tone(3.0)))
    assert abs(heard(mixer, 0.1)).max() <= 0.951
    spectrum = abs(np.fft.rfft(heard(mixer, 1)[:, 0])) / (RATE / 2)
    assert spectrum[200] == approx(0.95, abs=0.01) and spectrum[600] < 0.001
    tone.height = 0.5
    assert heard(mixer, 0.6)[-BLOCK:].max() == approx(0.5)


def test_with_nothing_to_play_on_only_the_voices_go_on():
    mixer = mixer_of(voices=(voice := Tone(0.1)), music=(music := Tone(0.1)))
    mixer.skip(BLOCK)
    assert (voice.position, music.position) == (BLOCK, 0)
    mixer.remove(voice)
    mixer.remove(music)
    mixer.skip(BLOCK)
    assert not heard(mixer).any()


def test_a_source_that_fails_is_dropped_and_the_rest_play_on(caplog):
    mixer = mixer_of(voices=Steady("no number"), effects=Steady(0.25))
    assert heard(mixer, 0.06) == approx(0.25)
    assert caplog.messages == ["A sound has failed."]
