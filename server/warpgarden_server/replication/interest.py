"""Who is told about what moves, and what each client has been told already."""

from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from warpgarden_shared.gameplay.appearance import Appearance
from warpgarden_shared.geometry import Vec
from warpgarden_shared.protocol.notifications import Rows, Snapshot
from warpgarden_shared.protocol.snapshot import MAX_PLAYER_ROWS, MAX_PROP_ROWS

from ..zones.entities import Entities, Frame

_NOBODY = Frame({})


class ZoneInterest(NamedTuple):
    """A zone, as a client sees into it: from a point of it that is some way from their own body."""

    zone: str
    players: Entities
    props: Entities
    point: Vec
    distance: float = 0.0


class _Following:
    """Those of a zone's players, or of its props, that one client is told of."""

    __slots__ = ("_pick", "moment", "numbers")

    def __init__(self) -> None:
        self.moment = _NOBODY  # the latest that the client was told of
        self.numbers: set[int] = set()
        self._pick: Callable[[dict[int, bytes]], Iterable[bytes]] = lambda rows: ()

    def moved(self, now: Frame) -> bytes | None:
        """The rows that changed, unless more has happened than that."""
        rows, recast = now.since(self.moment)
        return None if recast else b"".join(self._pick(rows))

    def follow(self, now: Frame, wanted: set[int]) -> bytes:
        """The rows that changed, and those that are new to the client."""
        rows, known, numbers = now.since(self.moment).rows, self.numbers, wanted & now.entities.keys()
        self.moment, self.numbers = now, numbers
        # With one key or none, an itemgetter gives no tuple.
        self._pick = itemgetter(*numbers) if len(numbers) > 1 else lambda rows: [rows[it] for it in numbers]
        return b"".join([rows[number] if number in known else now.entities[number].row for number in numbers])


class Interest:
    def __init__(self, own: int | None) -> None:
        self._own = own
        self._wanted: set[int] = set()
        self.is_crowded = False  # whether there were more than a snapshot holds
        self._sights: list[ZoneInterest] | None = None  # of the latest snapshot, while its choice holds
        self._following: dict[str, tuple[_Following, _Following]] = {}
        self._appearances: dict[int, Appearance | None] = {}  # of all that the client knows

    def choose(self, sights: list[ZoneInterest]) -> None:
        """Settle on the nearest players and props, those seen through portals included."""
        players = _nearest([(it.players, it) for it in sights], MAX_PLAYER_ROWS + (self._own is not None))
        props = _nearest([(it.props, it) for it in sights], MAX_PROP_ROWS)
        self.is_crowded = len(players) + len(props) < sum(len(it.players) + len(it.props) for it in sights)
        if (wanted := (players - {self._own}) | props) != self._wanted:
            self._wanted, self._sights = wanted, None

    def snapshot(self, sights: list[ZoneInterest]) -> Snapshot | None:
        """What has changed since the last one, however many ticks ago that was."""
        if sights is not self._sights:
            return self._recast(sights)
        # In most ticks the same figures have moved on, and their rows need only be picked and joined.
        news, moments = [], []
        for sight in sights:
            players, props = self._following[sight.zone]
            players_now, props_now = sight.players.now, sight.props.now
            player_rows = b"" if players_now is players.moment else players.moved(players_now)
            prop_rows = b"" if props_now is props.moment else props.moved(props_now)
            if player_rows is None or prop_rows is None:
                return self._recast(sights)
            if player_rows or prop_rows:
                news.append(Rows(sight.zone, player_rows, prop_rows))
            moments.append((players, players_now, props, props_now))
        for players, players_now, props, props_now in moments:
            players.moment, props.moment = players_now, props_now
        return Snapshot(tuple(news), (), ()) if news else None

    def _recast(self, sights: list[ZoneInterest]) -> Snapshot | None:
        if not self.is_crowded:  # among few, a newcomer need not wait for the next choice
            self.choose(sights)
        self._sights, before, self._appearances = sights, self._appearances, {}
        self._following = {it.zone: self._following.get(it.zone) or (_Following(), _Following()) for it in sights}
        entered: list[tuple[int, str, Appearance | None]] = []

        def changed(following: _Following, entities: Entities) -> bytes:
            rows = following.follow(entities.now, self._wanted)
            for number in following.numbers:
                appearance = self._appearances[number] = entities[number].appearance
                if number not in before or (before[number] is not appearance and before[number] != appearance):
                    entered.append((number, entities[number].name, appearance))
            return rows

        zones = (Rows(it.zone, *map(changed, self._following[it.zone], (it.players, it.props))) for it in sights)
        news = tuple(it for it in zones if it.players or it.props)
        left = tuple(before.keys() - self._appearances.keys())
        return Snapshot(news, tuple(entered), left) if news or left else None


def _nearest(crowds: list[tuple[Entities, ZoneInterest]], count: int) -> set[int]:
    if sum(len(entities) for entities, _ in crowds) <= count:
        return set[int]().union(*(entities for entities, _ in crowds))
    measured = [(*entities.distances(sight.point), sight.distance) for entities, sight in crowds]
    numbers = np.concatenate([numbers for numbers, _, _ in measured])
    distances = np.concatenate([distances + farther for _, distances, farther in measured])
    return set(numbers[distances.argpartition(count)[:count]].tolist())
