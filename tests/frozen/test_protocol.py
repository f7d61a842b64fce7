"""Protocol 2 and the stored records only grow. When this fails, mend the code: never edit the recordings."""

from tests.frozen import declarations, frames
from tests.frozen.declarations import MESSAGES, breaks, declared, holds


def test_every_declaration_is_as_recorded_or_has_grown():
    assert breaks(declarations.recorded(), declared()) == []


def test_every_message_has_been_recorded():
    known = declarations.recorded()["roots"].keys() & frames.recorded().keys()
    assert MESSAGES.keys() - known == set(), "run python -m tests.frozen.record_protocol"


def test_every_recorded_frame_is_read_and_is_written_the_same():
    changed = {}
    for label, frame in frames.recorded().items():
        if not holds(frame, now := frames.rewritten(label, frame)):
            changed[label] = frame, now
    assert changed == {}
