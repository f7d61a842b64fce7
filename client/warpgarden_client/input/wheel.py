"""The mouse's wheel, and trackpads, which scroll by fractions of its notches."""

import math
from typing import NamedTuple


class Scroll(NamedTuple):
    amount: float  # for what moves smoothly, such as the zoom
    notches: int  # the whole ones that it completes, for what moves in steps, such as pages


class Wheel:
    def __init__(self) -> None:
        self._fraction = 0.0

    def turn(self, amount: float) -> Scroll:
        """Fractions add up, until the direction changes."""
        total = amount + (self._fraction if amount * self._fraction >= 0 else 0)
        notches = math.trunc(round(total, 6))  # or ten tenths would fall short
        self._fraction = total - notches
        return Scroll(amount, notches)
