"""Interest management: which entities' rows go into one client's snapshots."""

from typing import NamedTuple, cast

import numpy as np

from warpgarden_shared.core.baseline import Baseline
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


class _Followed:
    """One zone, and what the client was last told of it."""

    __slots__ = ("changes", "exits", "name", "player_baseline", "players", "prop_baseline", "props", "turnover")

    def __init__(self, zone: ZoneInterest, was: "_Followed | None") -> None:
        self.name, self.players, self.props, self.exits = zone.zone, zone.players, zone.props, list(zone.exits)
        self.player_baseline: Baseline = was.player_baseline if was else Baseline()
        self.prop_baseline: Baseline = was.prop_baseline if was else Baseline()
        self.turnover = zone.players.turnover + zone.props.turnover
        self.changes = -1  # the count of them that the client is up to date with


class Interest:
    def __init__(self, own: int | None) -> None:
        self.is_crowded = False  # whether there were more entities than a snapshot holds
        self._own = own
        self._wanted: set[int] = set()
        self._zones: list[ZoneInterest] | None = None  # of the latest snapshot, while its choice holds
        self._followed: list[_Followed] = []
        self._appearances: dict[int, object] = {}  # of every entity that the client knows
        self._is_odd = False  # whose turn it is, of the far players

    def choose(self, zones: list[ZoneInterest]) -> None:
        """Choose the nearest players and props, those seen through portals included."""
        players = _nearest([(it.players, it) for it in zones], MAX_PLAYER_ROWS + (self._own is not None))
        props = _nearest([(it.props, it) for it in zones], MAX_PROP_ROWS)
        self.is_crowded = len(players) + len(props) < sum(len(it.players) + len(it.props) for it in zones)
        if (wanted := (players - {self._own}) | props) != self._wanted:
            self._wanted, self._zones = wanted, None

    def is_current(self, zones: list[ZoneInterest]) -> bool:
        """Whether nothing has changed since the last snapshot."""
        for it in self._followed:
            if it.players.changes + it.props.changes != it.changes:
                return False
        return zones is self._zones

    def snapshot(self, zones: list[ZoneInterest], viewer: Vec3 | None, *, moves: bool) -> Snapshot | None:
        """What has changed since the last one, however many ticks ago that was. The viewer is in the first zone.

        A client that takes `moves` is told less often of the players who are far from its viewer, if it has one.
        """
        entered: tuple[Entered, ...] = ()
        left: tuple[int, ...] = ()
        for it in self._followed:
            if it.players.turnover + it.props.turnover != it.turnover:
                self._zones = None
        if zones is not self._zones:
            entered, left = self._follow(zones)
        self._is_odd = not self._is_odd
        # Far players need not wait for their turn if the snapshot would be empty without them.
        rows = self._rows(viewer, moves) or self._rows(None, moves)
        return Snapshot(rows, entered, left) if rows or left else None

    def _rows(self, viewer: Vec3 | None, takes_moves: bool) -> tuple[Rows, ...]:
        rows: tuple[Rows, ...] = ()
        for it in self._followed:
            if (changes := it.players.changes + it.props.changes) == it.changes:
                continue
            if takes_moves:
                near = viewer and ([viewer, *it.exits] if it is self._followed[0] else it.exits)
                players, moves = it.player_baseline.changes(it.players, near, self._is_odd)
            else:
                players, moves = it.player_baseline.rows(it.players), b""
            props = it.prop_baseline.rows(it.props) if it.props else b""
            if not it.player_baseline.is_behind:
                it.changes = changes
            if players or props or moves:
                rows += (Rows(it.name, players, props, moves),)
        return rows

    def _follow(self, zones: list[ZoneInterest]) -> tuple[tuple[Entered, ...], tuple[int, ...]]:
        """Take up the latest choice. Returns who entered and who left."""
        if not self.is_crowded:  # among few, a newcomer need not wait for the next choice
            self.choose(zones)
        was, before = {it.name: it for it in self._followed}, self._appearances
        self._zones, self._appearances = zones, {}
        self._followed = [_Followed(it, was.get(it.zone)) for it in zones]
        entered: list[Entered] = []
        for it in self._followed:
            for baseline, entities in ((it.player_baseline, it.players), (it.prop_baseline, it.props)):
                ids, fresh = self._wanted & entities.keys(), set()
                for id in ids:
                    appearance = self._appearances[id] = entities[id].appearance
                    if id not in before or (before[id] is not appearance and before[id] != appearance):
                        entered.append(Entered(id, entities[id].name, cast(Appearance | None, appearance)))
                        fresh.add(id)
                baseline.follow(ids, fresh)
        return tuple(entered), tuple(before.keys() - self._appearances.keys())


def _nearest(crowds: list[tuple[Entities, ZoneInterest]], count: int) -> set[int]:
    if sum(len(entities) for entities, _ in crowds) <= count:
        return set[int]().union(*(entities for entities, _ in crowds))
    measured = [(*entities.distances(zone.point), zone.distance) for entities, zone in crowds]
    ids = np.concatenate([ids for ids, _, _ in measured])
    distances = np.concatenate([distances + farther for _, distances, farther in measured])
    return set(ids[distances.argpartition(count)[:count]].tolist())
