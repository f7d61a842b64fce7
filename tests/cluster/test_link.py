from random import Random

import pytest

from warpgarden_server.messaging import link
from warpgarden_server.messaging.link import Link


@pytest.mark.parametrize("seed", range(20))
def test_every_message_arrives_once_and_in_order_though_frames_are_lost_and_repeated(seed, monkeypatch):
    monkeypatch.setattr(link, "PIECE_BYTES", 16)
    random, ends = Random(seed), (Link(1, 0), Link(2, 0))
    sent, received = ([], []), ([], [])
    for turn in range(600):
        own, now, is_stormy = random.randrange(2), turn / 10, turn < 300
        if is_stormy:
            sent[own].append(message := random.randbytes(random.randint(1, 50)))
            ends[own].send(message)
        frames = [ends[own].next_frame(now)]
        while ends[own].has_news:
            frames.append(ends[own].next_frame(now))
        for frame in frames:
            for _ in range(random.choice([0, 1, 1, 1, 2]) if is_stormy else 1):
                received[own].extend(ends[1 - own].receive(frame, now))
    assert received == sent
    assert [it.unacked_bytes for it in ends] == [0, 0]
