"""The client's copy of the world, kept up by the server's notices.

Every public attribute is replaced rather than changed, so the window's thread may read them at any time.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from warpgarden_shared.catalogue import Catalogue
from warpgarden_shared.geometry import XYZ, xyz
from warpgarden_shared.movement import Speeds
from warpgarden_shared.protocol import Chat, Enter, Items, Own, Role, Snapshot
from warpgarden_shared.shell import SHELL, Room
from warpgarden_shared.snapshot import unpack_rows
from warpgarden_shared.zone import Edit, Item, Zone

from .interpolation import Motion, Track
from .prediction import Prediction

KEPT_CHAT_LINES = 200


@dataclass(frozen=True)
class Other:
    """Another player."""

    name: str
    zone: str
    _track: Track
    _clock: Callable[[], float]

    @property
    def motion(self) -> Motion:
        return self._track.at(self._clock())

    @property
    def position(self) -> XYZ:
        return xyz(self.motion.pose.position)


class Replica:
    def __init__(self, catalogue: Catalogue, speeds: Speeds, clock: Callable[[], float]) -> None:
        self.zone = Zone("", Room(), catalogue)  # nowhere, until the first zone has come
        self.prediction: Prediction | None = None
        self.players: Mapping[str, Other] = {}
        self.admin = False
        self.chat: tuple[tuple[int, Chat], ...] = ()  # the latest lines, numbered from 1
        self._speeds = speeds
        self._clock = clock
        self._coming = self.zone  # the zone with the chunks so far
        self._tracks: dict[int, tuple[str, Track]] = {}

    def apply(self, notice: object) -> None:
        match notice:
            case Snapshot():
                self._apply_snapshot(notice)
            case Own():
                self._apply_own(notice)
            case Enter(name, shell, open_to_all):
                self._coming = Zone(name, SHELL.validate_python(shell), self.zone.catalogue, open_to_all)
                self.players, self._tracks = {}, {}
            case Items(removed, added, more):
                self._coming = self._coming.edited(Edit(removed, tuple(Item(*row) for row in added)))
                # A new zone is shown together with our body in it, which comes next.
                if not more and (self._coming.name == self.zone.name or self.prediction is None):
                    self.zone = self._coming
            case Chat():
                number = self.chat[-1][0] + 1 if self.chat else 1
                self.chat = (*self.chat, (number, notice))[-KEPT_CHAT_LINES:]
            case Role(admin):
                self.admin = admin

    def _apply_own(self, own: Own) -> None:
        if self.prediction is None:
            self.prediction = Prediction(own, self._speeds)
        else:
            self.prediction.reconcile(own, self._coming, self._clock())
        self.zone = self._coming

    def _apply_snapshot(self, snapshot: Snapshot) -> None:
        now, entered = self._clock(), dict(snapshot.entered)
        for number in snapshot.left:
            del self._tracks[number]
        for row in unpack_rows(snapshot.rows, self.zone.shell):
            if row.number in entered:
                self._tracks[row.number] = entered[row.number], Track(row, now)
            else:
                self._tracks[row.number][1].add(row, now)
        if entered or snapshot.left:
            zone = self.zone.name
            self.players = {name: Other(name, zone, track, self._clock) for name, track in self._tracks.values()}
