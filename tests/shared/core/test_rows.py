import pytest

from warpgarden_shared.core.rows import PLAYER, pack_move
from warpgarden_shared.geometry import Vec, rolled, turned
from warpgarden_shared.movement.body import Body
from warpgarden_shared.protocol import records
from warpgarden_shared.protocol.codec import Malformed
from warpgarden_shared.protocol.snapshot import LatestRows

BEFORE = PLAYER.pack(513, 100, -200, 32000, 10, 254, 3)


def test_a_move_is_laid_out_as_the_protocol_says():
    after = PLAYER.pack(513, 101, -202, 32000, 0xAB, 1, 3)
    assert pack_move(BEFORE, after) == bytes([1, 2, 0x1A, 0x80, 0xEB, 0x7F, 0x03, 0x80])


@pytest.mark.parametrize(
    ("x", "steps", "fits"), [(2047, 15, True), (-2048, 0, True), (2048, 1, False), (-2049, 1, False), (0, 16, False)]
)
def test_a_move_leads_to_the_exact_row_or_is_not_made(x, steps, fits):
    after, latest = PLAYER.pack(513, 100 + x, -200, 32000, 77, (254 + steps) % 256, 3), LatestRows()
    latest.whole("lab", BEFORE, b"", bool)
    assert latest.whole("lab", b"", pack_move(BEFORE, after), bool) == (after if fits else b"")


@pytest.mark.parametrize(
    ("zone", "moves", "cause"),
    [
        ("moon", pack_move(BEFORE, BEFORE), "no row in that zone"),
        ("lab", b"1234567", "no whole number"),
        ("lab", bytes([1, 2, 0, 0x80, 0, 0x80, 0xF0, 0xFF]), "out of its zone"),
    ],
)
def test_a_move_that_does_not_fit_is_malformed(zone, moves, cause):
    (latest := LatestRows()).whole("lab", BEFORE, b"", bool)
    with pytest.raises(Malformed, match=cause):
        latest.whole(zone, b"", moves, bool)


def test_a_body_is_sent_the_same_from_the_core():
    body = Body("lab", Vec(1, 2, 3), Vec(4, 5, 6), turned(7), 8.0, True, rolled(9), 10)
    assert records.pack(body.state.plain()) == records.pack(body)
    assert Body.of(body.state) == body
