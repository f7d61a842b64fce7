"""Interest management: which entities' rows go into one client's snapshots."""

from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from warpgarden_shared.gameplay.appearance import Appearance
from warpgarden_shared.geometry import Vec
from warpgarden_shared.protocol.notifications import Entered, Rows, Snapshot
from warpgarden_shared.protocol.snapshot import MAX_PLAYER_ROWS, MAX_PROP_ROWS

from ..zones.entities import Entities, Frame

_EMPTY = Frame({})


class ZoneInterest(NamedTuple):
    """A zone that a client sees into, from a point of it that is `distance` from their own body."""

    zone: str
    players: Entities
    props: Entities
    point: Vec
    distance: float = 0.0


class _Baseline:
    """What one client was last told of a zone's players, or of its props."""

    __slots__ = ("_pick", "frame", "ids")

    def __init__(self) -> None:
        self.frame = _EMPTY
        self.ids: set[int] = set()
        self._pick: Callable[[dict[int, bytes]], Iterable[bytes]] = lambda rows: ()

    def moved(self, frame: Frame) -> bytes | None:
        """The rows that changed, or None if more has happened than movement."""
        rows, structural = frame.since(self.frame)
        return None if structural else b"".join(self._pick(rows))

    def advance(self, frame: Frame, wanted: set[int]) -> bytes:
        """The rows that changed, and those that are new to the client."""
        rows, known, ids = frame.since(self.frame).rows, self.ids, wanted & frame.entities.keys()
        self.frame, self.ids = frame, ids
        # With one key or none, an itemgetter gives no tuple.
        self._pick = itemgetter(*ids) if len(ids) > 1 else lambda rows: [rows[it] for it in ids]
        return b"".join([rows[id] if id in known else frame.entities[id].row for id in ids])


class Interest:
    def __init__(self, own: int | None) -> None:
        self.is_crowded = False  # whether there were more entities than a snapshot holds
        self._own = own
        self._wanted: set[int] = set()
        self._zones: list[ZoneInterest] | None = None  # of the latest snapshot, while its choice holds
        self._baselines: dict[str, tuple[_Baseline, _Baseline]] = {}
        self._followed: list[tuple[_Baseline, Entities]] = []  # each of those, with what it is the baseline of
        self._appearances: dict[int, Appearance | None] = {}  # of every entity that the client knows

    def choose(self, zones: list[ZoneInterest]) -> None:
        """Choose the nearest players and props, those seen through portals included."""
        players = _nearest([(it.players, it) for it in zones], MAX_PLAYER_ROWS + (self._own is not None))
        props = _nearest([(it.props, it) for it in zones], MAX_PROP_ROWS)
        self.is_crowded = len(players) + len(props) < sum(len(it.players) + len(it.props) for it in zones)
        if (wanted := (players - {self._own}) | props) != self._wanted:
            self._wanted, self._zones = wanted, None

    def is_current(self, zones: list[ZoneInterest]) -> bool:
        """Whether nothing has changed since the last snapshot."""
        for baseline, entities in self._followed:
            if entities.frame is not baseline.frame:
                return False
        return zones is self._zones

    def snapshot(self, zones: list[ZoneInterest]) -> Snapshot | None:
        """What has changed since the last one, however many ticks ago that was."""
        if zones is not self._zones:
            return self._rebuild(zones)
        # In most ticks the same entities have only moved, and their rows need only be picked and joined.
        changed, frames = [], []
        for zone in zones:
            players, props = self._baselines[zone.zone]
            players_now, props_now = zone.players.frame, zone.props.frame
            player_rows = b"" if players_now is players.frame else players.moved(players_now)
            prop_rows = b"" if props_now is props.frame else props.moved(props_now)
            if player_rows is None or prop_rows is None:
                return self._rebuild(zones)
            if player_rows or prop_rows:
                changed.append(Rows(zone.zone, player_rows, prop_rows))
            frames.append((players, players_now, props, props_now))
        for players, players_now, props, props_now in frames:
            players.frame, props.frame = players_now, props_now
        return Snapshot(tuple(changed), (), ()) if changed else None

    def _rebuild(self, zones: list[ZoneInterest]) -> Snapshot | None:
        """The slow way, which also finds who entered and who left."""
        if not self.is_crowded:  # among few, a newcomer need not wait for the next choice
            self.choose(zones)
        self._zones, before, self._appearances = zones, self._appearances, {}
        self._baselines = {it.zone: self._baselines.get(it.zone) or (_Baseline(), _Baseline()) for it in zones}
        self._followed = [
            pair for it in zones for pair in zip(self._baselines[it.zone], (it.players, it.props), strict=True)
        ]
        entered: list[Entered] = []

        def rows_of(baseline: _Baseline, entities: Entities) -> bytes:
            rows = baseline.advance(entities.frame, self._wanted)
            for id in baseline.ids:
                appearance = self._appearances[id] = entities[id].appearance
                if id not in before or (before[id] is not appearance and before[id] != appearance):
                    entered.append(Entered(id, entities[id].name, appearance))
            return rows

        rows = (Rows(it.zone, *map(rows_of, self._baselines[it.zone], (it.players, it.props))) for it in zones)
        changed = tuple(it for it in rows if it.players or it.props)
        left = tuple(before.keys() - self._appearances.keys())
        return Snapshot(changed, tuple(entered), left) if changed or left else None


def _nearest(crowds: list[tuple[Entities, ZoneInterest]], count: int) -> set[int]:
    if sum(len(entities) for entities, _ in crowds) <= count:
        return set[int]().union(*(entities for entities, _ in crowds))
    measured = [(*entities.distances(zone.point), zone.distance) for entities, zone in crowds]
    ids = np.concatenate([ids for ids, _, _ in measured])
    distances = np.concatenate([distances + farther for _, distances, farther in measured])
    return set(ids[distances.argpartition(count)[:count]].tolist())
