"""Interest management: which entities' rows go into one client's snapshots."""

from collections.abc import Collection, Container
from typing import NamedTuple, cast

import numpy as np

from warpgarden_shared.core.baseline import Baseline, Baselines
from warpgarden_shared.core.state import BodyState
from warpgarden_shared.core.vectors import Vec3
from warpgarden_shared.gameplay.appearance import Appearance
from warpgarden_shared.geometry import Vec
from warpgarden_shared.protocol.notifications import Entered, Rows, Snapshot
from warpgarden_shared.protocol.snapshot import MAX_PLAYER_ROWS, MAX_PROP_ROWS

from ..zones.entities import Entities


class ZoneInterest(NamedTuple):
    """A zone that a client sees into, from a point of it that is `distance` from their own body."""

    zone: str
    players: Entities
    props: Entities
    point: Vec
    distance: float = 0.0
    exits: tuple[Vec3, ...] = ()  # in that zone, of the portals near the client's body


class Interest:
    def __init__(self, own: int | None, *, takes_moves: bool, blocked: Container[str] = ()) -> None:
        """A client that `takes_moves` also gets the players who are far from its own at half the rate.

        It is not told of the costumes of those whom it has `blocked`.
        """
        self.is_crowded = False  # whether there were more entities than a snapshot holds
        self._own, self._blocked = own, blocked
        self._wanted: set[int] = set()
        self._zones: list[ZoneInterest] | None = None  # of the latest snapshot, while its choice holds
        self.baselines = Baselines(takes_moves)
        self._ids: list[list[int]] = []  # for each baseline: of its players, and then of its props
        self._appearances: dict[int, object] = {}  # of every entity that the client knows

    @property
    def known(self) -> Collection[int]:
        """The ids of the entities that the client knows. It is replaced, and never changed."""
        return self._appearances

    def choose(self, zones: list[ZoneInterest]) -> None:
        """Choose the nearest players and props, those seen through portals included."""
        players = _nearest([(it.players, it) for it in zones], MAX_PLAYER_ROWS + (self._own is not None))
        props = _nearest([(it.props, it) for it in zones], MAX_PROP_ROWS)
        self.is_crowded = len(players) + len(props) < sum(len(it.players) + len(it.props) for it in zones)
        if (wanted := (players - {self._own}) | props) != self._wanted:
            self._wanted, self._zones = wanted, None

    def snapshot(self, zones: list[ZoneInterest], body: BodyState | None) -> Snapshot | None:
        """What has changed since the last one, however many ticks ago that was. The body is in the first zone."""
        entered, left = ((), ()) if zones is self._zones and not self.baselines.is_stale() else self._follow(zones)
        rows = tuple(map(Rows._make, self.baselines.changes(body) or ()))
        return Snapshot(rows, entered, left) if rows or left else None

    def _follow(self, zones: list[ZoneInterest]) -> tuple[tuple[Entered, ...], tuple[int, ...]]:
        """Take up the latest choice. Returns who entered and who left."""
        if not self.is_crowded:  # among few, a newcomer need not wait for the next choice
            self.choose(zones)
        known = {
            it.zone: dict(zip(ids, it.player_rows + it.prop_rows, strict=True))
            for it, ids in zip(self.baselines.zones, self._ids, strict=True)
        }
        before, entered = self._appearances, list[Entered]()
        self._zones, self._appearances, self._ids, self.baselines.zones = zones, {}, [], []
        for zone in zones:
            baseline = Baseline(zone.zone, list(zone.exits) or None, (zone.players.turnover, zone.props.turnover))
            rows = known.get(zone.zone, {})
            players, props = self._wanted & zone.players.keys(), self._wanted & zone.props.keys()
            baseline.players, baseline.props = [zone.players[id] for id in players], [zone.props[id] for id in props]
            for id, entity in zip(ids := [*players, *props], baseline.players + baseline.props, strict=True):
                appearance = entity.appearance
                if entity.name in self._blocked and isinstance(appearance, Appearance):
                    appearance = appearance._replace(costume=None)
                self._appearances[id] = appearance
                if id not in before or (before[id] is not appearance and before[id] != appearance):
                    entered.append(Entered(id, entity.name, cast(Appearance | None, appearance)))
                    rows.pop(id, None)  # a row must come with it
            baseline.has_props = bool(props)
            baseline.player_rows = [rows.get(id, b"") for id in players]
            baseline.prop_rows = [rows.get(id, b"") for id in props]
            self.baselines.zones.append(baseline)
            self._ids.append(ids)
        return tuple(entered), tuple(before.keys() - self._appearances.keys())


def _nearest(crowds: list[tuple[Entities, ZoneInterest]], count: int) -> set[int]:
    if sum(len(entities) for entities, _ in crowds) <= count:
        return set[int]().union(*(entities for entities, _ in crowds))
    measured = [(*entities.distances(zone.point), zone.distance) for entities, zone in crowds]
    ids = np.concatenate([ids for ids, _, _ in measured])
    distances = np.concatenate([distances + farther for _, distances, farther in measured])
    return set(ids[distances.argpartition(count)[:count]].tolist())
