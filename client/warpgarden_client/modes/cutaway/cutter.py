"""Makes each frame's cut-away, in which items fade out and in instead of popping."""

from warpgarden_shared.movement.raycast import Trace
from warpgarden_shared.zones.zone import Zone

from ...render.cameras.camera import Camera
from ...render.cameras.cutaway import NO_CUTAWAY, Cutaway
from . import rules
from .item_table import ItemTable
from .rules import Cut

FADE_SECONDS = 0.18
LINGER_SECONDS = 0.3  # in play, what has faded stays away this long, so that a grazed corner does not flicker


class Cutter:
    def __init__(self) -> None:
        self.cutaway = NO_CUTAWAY
        self._table: ItemTable | None = None
        self._gone: dict[int, float] = {}  # by item, in seconds: from 0, where it is whole, to past `FADE_SECONDS`

    def item_table(self, zone: Zone) -> ItemTable:
        was = self._table
        if was is None or was.zone.items is not zone.items or was.zone.shape is not zone.shape:
            was = self._table = ItemTable(zone)
        return was

    def for_building(self, zone: Zone, camera: Camera, storey: int | None, seconds: float) -> Cutaway:
        """What is cut casts no shadow, so that the sun lights the rooms."""
        cut = rules.for_building(self.item_table(zone), camera, storey)
        return self._faded(zone, cut, seconds, linger=0, casts_shadows=False)

    def for_playing(self, camera: Camera, seen: Trace, seconds: float) -> Cutaway:
        zone, blocking, cut = seen.zone, rules.blockers(camera, seen), Cut()
        if blocking or not zone.shape.contains(camera.eye):  # most frames have neither, and need no table of items
            cut = rules.for_playing(self.item_table(zone), camera, seen, blocking)
        return self._faded(zone, cut, seconds, linger=LINGER_SECONDS, casts_shadows=True)

    def _faded(self, zone: Zone, cut: Cut, seconds: float, *, linger: float, casts_shadows: bool) -> Cutaway:
        was, most = self.cutaway, FADE_SECONDS + linger
        if zone.name != was.zone:  # a player who arrives has seen nothing that could pop
            was, self._gone = NO_CUTAWAY, dict.fromkeys(cut.items, most)
        returning = {id: gone - seconds for id, gone in self._gone.items() if gone > seconds and id in zone.items}
        self._gone = returning | {id: min(self._gone.get(id, 0) + seconds, most) for id in cut.items}
        opacities = {id: max(1 - gone / FADE_SECONDS, 0) for id, gone in self._gone.items()}
        stubs = cut.walls | (was.stubs - cut.items).intersection(opacities)
        self.cutaway = Cutaway(zone.name, opacities, stubs, casts_shadows)
        return self.cutaway
