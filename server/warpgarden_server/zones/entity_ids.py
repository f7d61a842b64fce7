"""The small numbers by which snapshots know avatars and props."""

from warpgarden_shared.errors import Refused

ALL_IDS = range(1, 2**16)
# In a cluster, each node numbers the avatars that it knows by itself. A prop keeps its id on every node.
AVATAR_IDS, PROP_IDS = range(1, 2**15), range(2**15, 2**16)


class EntityIds:
    """Handed out in a ring, so that one is not used again while clients still know it."""

    def __init__(self, ids: range = ALL_IDS) -> None:
        self._ids, self._next = ids, 0
        self._in_use: set[int] = set()

    def take(self) -> int:
        if len(self._in_use) == len(self._ids):
            raise Refused("limit", f"A world holds at most {len(self._ids):,} players and props.")
        while (id := self._ids[self._next % len(self._ids)]) in self._in_use:
            self._next += 1
        self._next += 1
        self._in_use.add(id)
        return id

    def give_back(self, id: int) -> None:
        self._in_use.discard(id)
