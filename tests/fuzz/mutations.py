"""Seeded mutations of recorded frames, and the loop that tries them.

WARPGARDEN_FUZZ_SECONDS runs each fuzz for that long instead of a fixed count of cases. WARPGARDEN_FUZZ_SEED chooses
other cases.
"""

import math
import os
import time
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

import msgpack
import pytest

RECORDING = Path(__file__).with_name("traffic.msgpack")
SECONDS = float(os.environ.get("WARPGARDEN_FUZZ_SECONDS", 0))
SEED = os.environ.get("WARPGARDEN_FUZZ_SEED", "0")

deadline = pytest.mark.timeout(SECONDS + 120)  # which is what finds a case that hangs

NUMBERS = (0, 1, -1, 2, 255, 65_536, 2**31, 2**53, -(2**63), 2**64 - 1, 0.5, -0.0, 5e-324, 1e-9, 59.9, 1e5, -1e5, 1e30)
NUMBERS += (1.7e308, math.inf, -math.inf, math.nan)
TEXTS = ("", " ", "\x00", "\x1b[2J", "a\nb", "\u202e", "\ufdfa" * 100, "x" * 70_000, "9" * 400, "nan", "#ffffff", "{0}")
OTHERS = (None, True, False, b"", b"\xff" * 11, bytes(18), [], {}, [[]], [None] * 3000, [0, 0, 0], [0, 0, 0, 0])
OTHERS += ({"kind": "planet"}, {"kind": []}, {1: 2}, msgpack.ExtType(5, b"x"), msgpack.Timestamp(1))


def recording():
    """The frames of one real session: those `sent` by the client, and those that it `received`."""
    return msgpack.unpackb(RECORDING.read_bytes())


def cases(quick_count):
    """The number of each, with its seeded `Random`."""
    end = time.monotonic() + SECONDS
    for number in count():
        if time.monotonic() >= end and (SECONDS or number == quick_count):
            break
        yield number, Random(f"{SEED}/{number}")


def fuzz(case, quick_count):
    """Call `case` with one seeded `Random` after another, and count what it returns."""
    outcomes, slowest = Counter(), 0.0
    for number, random in cases(quick_count):
        start = time.process_time()
        try:
            outcomes[case(random)] += 1
        except BaseException as error:
            error.add_note(f"In case {number} of seed {SEED}.")
            raise
        slowest = max(slowest, time.process_time() - start)
    print(f"{outcomes.total():,} cases, the slowest in {slowest:.2f} s of CPU: {dict(outcomes)}")
    return outcomes


def mutated(random, frame, donor):
    """A frame with its bytes or one of its values changed. `donor` is another, whose values look real."""
    if random.random() < 0.75:
        with suppress(ValueError, TypeError, OverflowError, RecursionError):  # it may have been mutated already
            return msgpack.packb(_with_value_changed(random, msgpack.unpackb(frame), msgpack.unpackb(donor)))
    return _with_bytes_changed(random, frame, donor)


def _with_bytes_changed(random, data, donor):
    at, size = random.randint(0, len(data)), random.choice((1, 1, 1, 2, 8))
    new = random.choice(
        (
            bytes(byte ^ 1 << random.randrange(8) for byte in data[at : at + size]),
            random.randbytes(size),
            b"",
            donor[random.randint(0, len(donor)) :][:size],
            random.choice((b"\x91" * 900, b"\x91" * 2000, b"\xdd\xff\xff\xff\xff", b"\x81\x90")),
        )
    )
    return data[:at] + new + random.choice((data[at + size :], data[at + size :], data[at:], b""))


def _places(value):
    """Each value at any depth, by what holds it and its key there."""
    if isinstance(value, list | dict):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _with_value_changed(random, message, donor):
    holder, key = random.choice(list(_places(message)) or [([None], 0)])
    old = holder[key]
    alike = [it[at] for it, at in _places(donor) if type(it[at]) is type(old)]
    choices = [random.choice(random.choice((NUMBERS, TEXTS, OTHERS))), random.choice(alike or [None])]
    match old:
        case bool():
            choices += [not old] * 2
        case int():
            choices += [old + random.choice((-1, 1)), random.choice(NUMBERS)]
        case float():
            choices += [-old, old + random.gauss(0, 10 ** random.randint(-4, 2)), random.choice(NUMBERS)]
        case str():
            choices += [random.choice(TEXTS), old + random.choice(TEXTS)]
        case bytes():
            choices += [random.randbytes(len(old)), old[:2] + random.randbytes(len(old))[2:], old * 50, old[1:]]
        case [float(), float(), float(), *_] if all(type(it) is float for it in old):
            # Another of the same length, and one of zeros, get past the ranges and reach the rules.
            choices += [[it * random.choice((-1, 1)) for it in random.sample(old, len(old))], [0.0] * len(old)] * 2
        case list():
            choices += [old[:-1], old[1:], old * 2, old[::-1], [*old, random.choice(OTHERS)]]
    holder[key] = random.choice(choices)
    return message
