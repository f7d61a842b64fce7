"""Whatever a client sends is a request, `Malformed` or `Refused`."""

from collections import defaultdict

from tests.fuzz.mutations import deadline, fuzz, mutated, recording
from warpgarden_shared.core.step_message import read_step
from warpgarden_shared.errors import Refused
from warpgarden_shared.movement.step import MoveCommand
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.requests import METHODS, Step


def outcome_of(frame):
    step = read_step(frame)
    try:
        if not isinstance(call := codec.decode(frame), codec.Call):
            return "response"
        request = codec.as_request(call)
    except (codec.Malformed, Refused) as error:
        assert step is None
        assert len(str(error)) < 2100 and "\x1b" not in str(error)
        return type(error).__name__
    assert step is None or request == Step(step.number, MoveCommand.of(step))  # the fast path agrees with the slow one
    return "request"


@deadline
def test_a_mutated_request_is_decoded_or_refused():
    frames = defaultdict(list)  # by method, or most would be steps
    for frame in recording()["sent"]:
        assert outcome_of(frame) == "request"
        frames[codec.decode(frame).method].append(frame)
    assert frames.keys() <= METHODS.keys() and len(frames) >= 28
    methods = list(frames.values())

    def case(random):
        frame = random.choice(random.choice(methods))
        for _ in range(random.choice((1, 1, 2, 5))):
            frame = mutated(random, frame, random.choice(random.choice(methods)))
        return outcome_of(frame)

    assert fuzz(case, 5000).keys() >= {"request", "Malformed", "Refused"}
