"""What the setting `hints_done` means. It may also hold names that are no hints of this version's, and those stay."""

from collections.abc import Collection

HINTS = ("walk", "portals", "through", "planet", "garden", "dress", "course", "friends")  # in the order they come
RELEASED_HINTS = {"walk", "portals", "through", "home", "place", "save"}  # the release stored these for "off"


def hints_left(done: Collection[str]) -> list[str]:
    return [] if RELEASED_HINTS.issubset(done) else [name for name in HINTS if name not in done]


def switched(done: Collection[str]) -> tuple[str, ...]:
    """The setting once the hints are turned off or, if they were off, started again."""
    if left := hints_left(done):
        return (*done, *left)
    return tuple(name for name in done if name not in {*HINTS, *RELEASED_HINTS})
