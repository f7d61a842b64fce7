"""The players and props that the server tells of, kept up by its snapshots."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import get_args

from warpgarden_shared.gameplay.appearance import Appearance, Costume
from warpgarden_shared.gameplay.head_turns import PACKED, HeadTurn
from warpgarden_shared.gameplay.outfits import unpacked
from warpgarden_shared.gameplay.props import PropKind
from warpgarden_shared.geometry import XYZ, XYZW, xyz, xyzw
from warpgarden_shared.movement.collision import HEIGHT
from warpgarden_shared.protocol.codec import Malformed
from warpgarden_shared.protocol.notifications import Snapshot
from warpgarden_shared.protocol.snapshot import LatestRows, unpack_players, unpack_props
from warpgarden_shared.zones.shape import Shape
from warpgarden_shared.zones.zone import Atlas

from .consistency import MAX_ENTITIES, check_count, held
from .interpolation import Motion, Track


@dataclass(frozen=True)
class _Tracked:
    track: Track = field(repr=False)
    _clock: Callable[[], float] = field(repr=False)

    @property
    def motion(self) -> Motion:
        return self.track.at(self._clock())

    @property
    def zone(self) -> str:
        return self.motion.zone


@dataclass(frozen=True)
class RemotePlayer(_Tracked):
    """Another player."""

    name: str
    appearance: Appearance
    _shapes: Mapping[str, Shape] = field(repr=False)

    @property
    def outfit(self) -> dict[str, str]:
        return unpacked(self.appearance.look, self.appearance.outfit)._asdict()

    @property
    def wearing(self) -> dict[str, str]:
        return (self.appearance.costume or Costume()).named

    @property
    def position(self) -> XYZ:
        """The feet."""
        zone, (centre, _), _, _ = self.motion
        return xyz(centre - self._shapes[zone].up(centre) * (HEIGHT / 2))


@dataclass(frozen=True)
class Prop(_Tracked):
    id: int
    kind: str

    @property
    def position(self) -> XYZ:
        """The centre."""
        return xyz(self.motion.pose.position)

    @property
    def rotation(self) -> XYZW:
        return xyzw(self.motion.pose.rotation)


class Entities:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.players: Mapping[str, RemotePlayer] = {}
        self.props: Mapping[int, Prop] = {}
        self.heads: Mapping[str, HeadTurn] = {}  # of the players whose heads are turned
        self._clock = clock
        self._by_id: dict[int, RemotePlayer | Prop] = {}
        self._latest = LatestRows()
        self._shapes: dict[str, Shape] = {}  # also of zones let go, where someone may be shown a little longer

    def turn_heads(self, rows: bytes) -> None:
        if len(rows) % PACKED.size:
            raise Malformed(f"{len(rows)} bytes are no whole number of heads of {PACKED.size}")
        turns = ((self._by_id.get(id), HeadTurn(yaw, pitch)) for id, yaw, pitch in PACKED.iter_unpack(rows))
        self.heads = {it.name: turn for it, turn in turns if isinstance(it, RemotePlayer)}

    def apply(self, snapshot: Snapshot, atlas: Atlas) -> None:
        clock, now = self._clock, self._clock()
        entered = {it.id: it for it in snapshot.entered}
        for id in snapshot.left:
            self._by_id.pop(id, None)
        if snapshot.left:
            self._latest.forget(set(snapshot.left))
        for zone, players, props, moves in snapshot.rows:
            shape = self._shapes[zone] = held(atlas, zone).shape
            players = self._latest.whole(zone, players, moves, lambda id: id in self._by_id or id in entered)
            for row in (*unpack_players(players, shape), *unpack_props(props, shape)):
                known = self._by_id.get(row.id)
                if known:
                    known.track.add(zone, row, now, atlas)
                if row.id not in entered:
                    continue
                _, name, appearance = entered[row.id]
                if appearance is None:
                    kind = name if name in get_args(PropKind) else "cube"  # a later version may have more
                    self._by_id[row.id] = Prop(Track(zone, row, now, upright=False), clock, row.id, kind)
                else:
                    track = known.track if known else Track(zone, row, now)
                    self._by_id[row.id] = RemotePlayer(track, clock, name, appearance, self._shapes)
        if entered or snapshot.left:
            check_count(self._by_id, MAX_ENTITIES, "players and props")
            self.players = {it.name: it for it in self._by_id.values() if isinstance(it, RemotePlayer)}
            self.props = {it.id: it for it in self._by_id.values() if isinstance(it, Prop)}
