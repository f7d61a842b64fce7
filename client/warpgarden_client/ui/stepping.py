"""The value that a stepper's arrow leads to. A step is 1 or -1."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def next_choice(choices: Sequence[T], current: T, step: int) -> T:
    """It wraps round at the ends. From a value that is not among the choices, it is the first."""
    return choices[(choices.index(current) + step) % len(choices) if current in choices else 0]


def next_stop(stops: Sequence[float], current: float, step: int) -> float:
    """It stays at the ends. The `stops` ascend, and `current` may lie between two of them."""
    return next((it for it in stops[::step] if (it - current) * step > 0), current)
