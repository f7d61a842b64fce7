import math
from random import Random

import pytest
from websockets.frames import Frame, Opcode, apply_mask

from warpgarden_shared.core.step_message import StepReader, read_step
from warpgarden_shared.core.step_validation import StepQueue
from warpgarden_shared.core.token_bucket import TokenBucket
from warpgarden_shared.errors import Refused
from warpgarden_shared.movement.step import MoveCommand
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.requests import Step

COMMAND = MoveCommand(1.0, -0.25, -180.0, 90.0, True, False, True)


def frame(number):
    return Frame(Opcode.BINARY, codec.notification(Step(number, COMMAND))).serialize(mask=True)


@pytest.mark.parametrize("number", [0, 1, 127, 128, 255, 256, 65535, 65536, 2**32 - 1])
def test_a_step_is_read_as_it_was_written(number):
    command = read_step(codec.notification(Step(number, COMMAND)))
    assert (command.number, MoveCommand.of(command)) == (number, COMMAND)


@pytest.mark.parametrize(
    "change", [{"forward": 1.01}, {"right": -math.inf}, {"yaw": math.nan}, {"pitch": 90.5}, {"run": None}, {"jump": 1}]
)
def test_what_the_codec_refuses_is_left_to_it(change):
    message = codec.notification(Step(1, COMMAND._replace(**change)))
    assert read_step(message) is None
    with pytest.raises(Refused):
        codec.as_request(codec.decode(message))


def test_a_step_with_any_byte_changed_is_read_as_the_codec_reads_it_or_not_at_all():
    random, message, read = Random(0), codec.notification(Step(300, COMMAND)), 0
    for at in range(len(message)):
        for byte in random.sample(range(256), 40):
            if command := read_step(changed := message[:at] + bytes([byte]) + message[at + 1 :]):
                assert codec.as_request(codec.decode(changed)) == (command.number, MoveCommand.of(command))
                read += 1
    assert read > 500


@pytest.mark.parametrize(
    "rest",
    [b"", frame(3)[:1], frame(3)[:-1], Frame(Opcode.PING, b"").serialize(mask=True)],
    ids=["nothing", "a byte", "all but a byte", "a ping"],
)
def test_the_reader_stops_at_the_first_frame_that_is_not_a_whole_step(rest):
    queue, steps = StepQueue(), frame(1) + frame(2)
    assert StepReader(queue, TokenBucket(1, 10, 0), apply_mask).read(steps + rest, 0) == len(steps)
    assert [it.number for it in queue.take(True)] == [1, 2]


def test_the_reader_stops_when_the_rate_is_used_up():
    queue = StepQueue()
    assert StepReader(queue, TokenBucket(1, 1, 0), apply_mask).read(frame(1) + frame(2), 0) == len(frame(1))
    assert queue.received == 1
