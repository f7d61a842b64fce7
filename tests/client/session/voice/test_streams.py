from random import Random

import numpy as np
import pytest

from tests.speech import RATE, gains, packets_of, rms, spoken, treble
from warpgarden_client.session.voice.placing import Placement
from warpgarden_client.session.voice.streams import Mix, Stream
from warpgarden_shared.gameplay.hearing import Bearing
from warpgarden_shared.protocol.voice import Speech

CLEAR = Placement(1, 1, 0)


def mixed(voices, block=441, volumes=None, placement=lambda now: CLEAR, arrival=lambda number: number / 50):
    """What is heard of each speaker's packets, on a scale of int16."""
    mix, blocks = Mix(lambda: volumes or {}), []
    mix.streams = {name: Stream(Speech(name, (), Bearing(), False)) for name in voices}
    waiting = [(arrival(number), name, it) for name, all in voices.items() for number, it in enumerate([*all, b""])]
    waiting.sort(key=lambda it: it[0])
    for now in np.arange(0, waiting[-1][0] + 0.5, block / RATE):
        while waiting and waiting[0][0] <= now:
            _, name, packet = waiting.pop(0)
            mix.streams[name].put(Speech(name, (packet,), Bearing(), False), now)
        for stream in mix.streams.values():
            stream.placement = placement(now)
        blocks.append(mix.read(block, now))
    return np.concatenate(blocks) * 32768


def envelope(samples):
    return rms(samples[: len(samples) // 480 * 480].reshape(-1, 480).T)


def test_speech_comes_out_as_it_went_in_at_about_3_kb_a_second_whatever_the_blocks():
    packets = packets_of(said := spoken())
    assert 30 < np.mean([len(it) for it in packets]) < 70
    first, second = (np.trim_zeros(mixed({"ada": packets}, block)[:, 0]) for block in (441, 1024))
    assert np.array_equal(first, second) and gains(first, said) == pytest.approx(1, abs=0.15)
    count = len(said) - 2000
    assert np.corrcoef(envelope(first[312 : 312 + count]), envelope(said[:count]))[0, 1] > 0.9


def test_muffling_takes_the_treble_and_a_volume_scales():
    voices = {"ada": packets_of(spoken())}
    clear, muffled = mixed(voices), mixed(voices, placement=lambda now: Placement(1, 1, 1))
    assert treble(muffled) < treble(clear) / 100 and rms(muffled)[0] > rms(clear)[0] / 2
    assert np.allclose(mixed(voices, volumes={"ada": 0.25}), clear / 4)


def test_nothing_clicks_at_a_start_a_move_a_door_a_stall_or_a_stop():
    tone = (10_000 * np.sin(np.arange(2 * RATE) * 2 * np.pi * 220 / RATE + 1)).astype(np.int16)
    heard = mixed(
        {"ada": packets_of(tone)},
        placement=lambda now: Placement(1, 0, 0) if int(now * 7) % 2 else Placement(0, 1, 1),
        arrival=lambda number: 1.0 if 25 <= number < 50 else number / 50,
    )
    assert abs(heard).max() > 9000 and abs(np.diff(heard, axis=0)).max() < 2 * abs(np.diff(tone)).max()


def test_packets_that_do_not_decode_harm_neither_other_voices_nor_that_one_later():
    random, packets = Random(1), packets_of(spoken())
    bad = [b"\xff", b"\x03\x00", b"\x18" + bytes(40)]  # the last is of 60 ms
    assert np.array_equal(mixed({"ada": packets, "eve": bad * 5}), mixed({"ada": packets}))
    noise = [random.randbytes(random.randint(1, 160)) for _ in range(200)] + [bytes(20)]  # that one is of 10 ms
    heard = mixed({"eve": noise + [*packets] * 2})
    assert abs(heard).max() <= 32768
    assert gains(heard[-len(spoken()) - RATE // 2 :, 0], spoken()) == pytest.approx(1, abs=0.3)


def test_a_blast_is_turned_down_to_loud_speech_and_speech_after_it_is_not():
    blast = (32_767 * np.sign(np.sin(np.arange(RATE // 2) * 0.05))).astype(np.int16)
    heard = mixed({"eve": packets_of(np.concatenate((blast, np.zeros(RATE, np.int16), spoken())))})[:, 0]
    assert rms(heard[RATE // 10 : RATE // 2]) == pytest.approx(32_768 / 4, rel=0.05)
    assert gains(heard[RATE:], spoken()) == pytest.approx(1, abs=0.15)
