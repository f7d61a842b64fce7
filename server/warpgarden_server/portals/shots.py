"""The keeper's part for the portals that players have fired in a zone. They last while it is not loaded."""

from collections.abc import Callable

from warpgarden_shared.building.overlap import first_overlap
from warpgarden_shared.core.collision import KNEE
from warpgarden_shared.gameplay.ground_portals import ground_fault
from warpgarden_shared.movement.step import TICK_RATE
from warpgarden_shared.zones.portals import Opening, Portal
from warpgarden_shared.zones.shape import Shape
from warpgarden_shared.zones.zone import Edit, Zone

from ..keeper_channel.changes import ShotsChanged
from ..zones.kept_zone import KeptZone

CONFIRM_TICKS = 2 * TICK_RATE

GunEnds = Callable[[str], tuple[Portal, ...]]  # the portals that all guns have in a zone


class ZoneShots:
    def __init__(self, zone: KeptZone, gun_ends: GunEnds) -> None:
        self.portals = gun_ends(zone.name)
        self._zone, self._gun_ends = zone, gun_ends
        self._unconfirmed: dict[str, int] = {}  # by owner, the ticks until a shot that their gun lacks is taken back

    def add(self, portal: Portal) -> None:
        if live := self._zone.live:
            live.check_exists()
            live.round.check_allows_changes(live.name)
        others = (it for it in self.portals if (it.owner, it.slot) != (portal.owner, portal.slot))
        self._become((*others, portal))
        self._unconfirmed[portal.owner or ""] = CONFIRM_TICKS

    def relink(self, owner: str, portals: tuple[Portal, ...]) -> None:
        self._unconfirmed.pop(owner, None)
        wanted = {portal.id: portal for portal in portals}
        kept = [wanted.pop(it.id, it) for it in self.portals if it.owner != owner or it.id in wanted]
        self._become((*kept, *wanted.values()))

    def tick(self) -> None:
        """A shooter's node that never got the answer, or has gone, knows nothing of the shot."""
        for owner in list(self._unconfirmed):
            self._unconfirmed[owner] -= 1
            if not self._unconfirmed[owner]:
                self.relink(owner, tuple(it for it in self._gun_ends(self._zone.name) if it.owner == owner))

    def close_unhosted(self, zone: Zone) -> None:
        """The last keeper may have died between removing a wall and saying that its portal had closed."""
        self.close(lambda portal: portal.host is not None and portal.host not in zone.items)

    def close(self, which: Callable[[Portal], bool]) -> int:
        closed = tuple(filter(which, self.portals))
        self._become(tuple(it for it in self.portals if it not in closed), closed)
        return len(closed)

    def _become(self, portals: tuple[Portal, ...], closed: tuple[Portal, ...] = ()) -> None:
        if portals != self.portals:
            self.portals = portals
            self._zone.publish(ShotsChanged(portals, closed))


def lost_portals(was: Zone, zone: Zone, edit: Edit) -> set[int]:
    """The fired portals whose wall or ground an edit took or moved, and those that it blocked."""
    removed, added = set(edit.removed), {item.id for item in edit.added}

    def is_lost(opening: Opening) -> bool:
        host, space = opening.portal.host, opening.clearance
        if edit.reshaping and _is_off_its_ground(opening, was.shape, zone.shape):
            return True
        if host in removed and (host not in zone.items or zone.items[host].pose != was.items[host].pose):
            return True
        return first_overlap(space, (box for box in zone.around(space) if box.item in added)) is not None

    return {it.portal.id for it in zone.openings if it.portal.slot is not None and is_lost(it)}


def _is_off_its_ground(opening: Opening, was: Shape, shape: Shape) -> bool:
    if not shape.curvature:
        return False
    if opening.portal.host is None:
        return was.curvature != shape.curvature or ground_fault(shape, opening.pose) is not None
    return any(shape.height(it) < min(was.height(it), -KNEE) for it in opening.clearance.corners())
