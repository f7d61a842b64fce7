"""Add what has grown to the frozen declarations and frames: `python -m tests.frozen.record_protocol`.

It refuses to record a break, and never changes a frame. A new message's frame is taken from the session that
`tests/fuzz/record_traffic.py` plays, or else from `UNPLAYED`.
"""

import json
import sys

import msgpack

from tests.frozen import declarations, frames
from tests.fuzz.mutations import recording
from warpgarden_shared.protocol import records

SHORT_BYTES = 700  # of a message's frames, the fullest of up to this size is taken
HASH = "0123456789abcdef" * 4

# What that session does not have, or has only empty.
UNPLAYED = {
    "request invitation": (0, 1, "invitation", ("renew",)),
    "result invitation": (1, 1, None, ("warpgarden://join/000", ("A warning.",), (("bob", True),))),
    "request send_letter": (0, 1, "send_letter", ("bob", "A letter")),
    "result send_letter": (1, 1, None, None),
    "result parties": (1, 1, None, (("bob", "room:bob/run", "A run"),)),
    "notification closing": (2, "closing", ("forbidden", "A cause.", "A remedy.")),
    "notification watch": (2, "watch", ("lab",)),
    "notification news": (2, "news", ((("garden", "You have 1 ripe crop.", "planet:ada"),),)),
    "refusal plain": (1, 1, ("not_found", "A cause.", "A remedy."), None),
    "refusal too_fast": (1, 1, ("limit", "A cause.", "A remedy.", 0.25), None),
    "side-request download": (HASH, HASH[::-1]),
    "side-result download": 1234,
    "side-request upload": ("bundle", 1234),
    "side-result bundle": (HASH, 1.5, 12, "A credit"),
    "side-result mesh": HASH,
    "side-notification voice": ((("bob", (b"\xf8\xff\xfe", b""), (3, 5), True),), (25.0, False, ("bob",))),
}


def played():
    """The frames of the recorded session, by their labels."""
    sent, received = ([records.unpack(it) for it in recording()[way]] for way in ("sent", "received"))
    asked = {frame[1]: frame[2] for frame in sent if frame[0] == 0}
    yield from ((f"request {frame[-2]}", frame) for frame in sent)
    for frame in received:
        if frame[0] == 2:
            yield f"notification {frame[1]}", frame
        elif frame[2] is None:
            if asked[frame[1]] == "hello":
                frame[3].update(catalogue=frame[3]["catalogue"][:1], commands=frame[3]["commands"][:2])
            yield f"result {asked[frame[1]]}", frame


def fullness(labelled):
    size = len(msgpack.packb(labelled[1]))
    return size if size <= SHORT_BYTES else -size


def in_lines(value, depth, indent=" "):
    """JSON with a line for each key down to that depth, so that a change shows as a few lines."""
    if not depth:
        return json.dumps(value)
    lines = (f"\n{indent}{json.dumps(key)}: {in_lines(it, depth - 1, indent + ' ')}" for key, it in value.items())
    return "{" + ",".join(lines) + "}"


def as_text(declared):
    parts = (f'"{key}": {in_lines(part, 2 if key == "records" else 1)}' for key, part in declared.items())
    return "{" + ",\n".join(parts) + "}\n"


def main():
    now = declarations.declared()
    if found := declarations.breaks(declarations.recorded(), now):
        sys.exit("\n".join(found))
    declarations.RECORDING.write_text(as_text(now), encoding="utf-8")

    found, known = dict(sorted(played(), key=fullness)) | UNPLAYED, frames.recorded()
    with frames.RECORDING.open("a", encoding="utf-8") as file:
        for label in sorted(found.keys() - known.keys()):
            print(f"{label}: {frames.rewritten(label, found[label])!r}", file=file)


if __name__ == "__main__":
    main()
