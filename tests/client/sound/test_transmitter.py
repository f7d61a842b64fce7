from unittest.mock import Mock

import numpy as np
import pytest

from tests.speech import spoken
from warpgarden_client.sound.transmitter import Transmitter


def noise(level, seconds):
    return np.random.default_rng(1).normal(0, level, (round(seconds * 50), 960))


def syllable(level, seconds):
    return (level * np.cos(np.arange(round(seconds * 48_000)) * 0.03)).reshape(-1, 960)


def sent_of(frames, *gates):
    """The frames that are sent, by the number of the one that was being taken. The last gate stays."""
    sent, finish = [], Mock()
    transmitter = Transmitter(lambda frame: sent.append((number, frame)), finish)
    for number, frame in enumerate(frames):
        transmitter.gate = gates[min(number, len(gates) - 1)]
        transmitter.take(frame.astype(np.int16))
    assert finish.called == (bool(sent) and not transmitter.is_sending)
    return sent, transmitter


@pytest.mark.parametrize("noise_level", [0, 30, 600])
def test_an_open_microphone_sends_a_word_whole_and_not_the_noise_around_it(noise_level):
    frames = noise(noise_level, 3)
    frames[50:60] += syllable(8000, 0.2)
    sent, transmitter = sent_of(frames, "detecting")
    assert sent[0][0] == 51 and sent[-1][0] == 79
    assert np.array_equal([it for _, it in sent[1:-1]], frames[48:79].astype(np.int16))
    assert not transmitter.is_sending


@pytest.mark.parametrize("room", ["hiss", "rumble", "hum"])
@pytest.mark.parametrize(("gain", "noise_level"), [(1, 300), (0.15, 40)])  # the speech is about 17 dB over the noise
def test_an_open_microphone_sends_real_speech_in_a_noisy_room_from_the_moment_that_it_opens(room, gain, noise_level):
    words = spoken("Six of the fresh roses have just started to flower, so come and see them") * gain
    words = words[: len(words) // 960 * 960].reshape(-1, 960)
    hiss = noise(1, 4 + len(words) / 50).ravel()
    rumble, hum = np.convolve(hiss, np.ones(100), "same"), np.sin(np.arange(len(hiss)) * np.pi / 400) + hiss / 10
    din = {"hiss": hiss, "rumble": rumble, "hum": hum}[room]
    frames = (din * noise_level / din.std()).reshape(-1, 960)
    frames[100:-100] += words
    sent, transmitter = sent_of(frames, *["shut"] * 100, "detecting")
    assert len(words) <= len(sent) <= len(words) + 25 and not transmitter.is_sending
    assert np.array_equal([it for _, it in sent[1 : len(words)]], frames[101:-100].astype(np.int16))
    assert not sent_of(frames[:100], "detecting")[0]


def test_a_click_is_no_speech_and_a_fan_that_starts_is_sent_only_briefly():
    frames = np.concatenate((noise(20, 1), noise(9000, 0.02), noise(20, 1), noise(1500, 6)))
    numbers = [number for number, _ in sent_of(frames, "detecting")[0]]
    assert min(numbers) > 100 and max(numbers) < 100 + 3 * 50


def test_a_push_fades_in_and_out_and_its_tail_is_short():
    sent, _ = sent_of(syllable(8000, 1), "shut", "pushed", "pushed", "released")
    assert [number for number, _ in sent] == list(range(1, 9))
    assert sent[0][1][0] == sent[-1][1][-1] == 0 and sent[1][1].max() > 7900


def test_nothing_that_was_said_while_it_was_shut_is_sent_later():
    frames = np.concatenate((noise(20, 0.2), syllable(8000, 0.2)))
    sent, _ = sent_of(frames, *["detecting"] * 10, *["shut"] * 5, "detecting")
    assert len(sent) == 5
    assert len(sent_of(frames, "pushed", "shut", "released")[0]) == 1
