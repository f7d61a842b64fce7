import pytest

from warpgarden_client.input.wheel import Wheel


@pytest.mark.parametrize(
    ("amounts", "notches"),
    [
        ([1, -1, 3], [1, -1, 3]),
        ([0.1] * 10, [0] * 9 + [1]),
        ([0.75, 0, 0.75, 0.5], [0, 0, 1, 1]),
        ([0.9, -1, -0.5, -0.5], [0, -1, 0, -1]),
    ],
)
def test_fractions_add_up_until_the_direction_changes(amounts, notches):
    wheel = Wheel()
    assert [wheel.turn(it) for it in amounts] == list(zip(amounts, notches, strict=True))
