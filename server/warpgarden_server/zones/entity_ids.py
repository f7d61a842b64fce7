"""The small numbers by which snapshots know avatars and props."""

from itertools import cycle

from warpgarden_shared.errors import Refused

COUNT = 2**16 - 1


class EntityIds:
    """Handed out in a ring, so that one is not used again while clients still know it."""

    def __init__(self) -> None:
        self._ring = cycle(range(1, COUNT + 1))
        self._in_use: set[int] = set()

    def take(self) -> int:
        if len(self._in_use) == COUNT:
            raise Refused("limit", f"A world holds at most {COUNT:,} players and props.")
        number = next(number for number in self._ring if number not in self._in_use)
        self._in_use.add(number)
        return number

    def give_back(self, number: int) -> None:
        self._in_use.remove(number)
