"""Which portals each loaded zone has, of guns and gates alike, and which of them are open."""

from collections.abc import Iterable, Iterator

from warpgarden_shared.building.gates import GATE_COLOUR
from warpgarden_shared.zones.portals import Portal
from warpgarden_shared.zones.zone import Zone

from ..keeper_channel.changes import ItemsChanged, KindsChanged, LinksChanged, RoomResized, ShotsChanged
from ..places.privacy import Privacy
from ..zones.live_zone import LiveZone
from ..zones.registry import Event, Loaded, PortalsUpdated, Unloaded, Zones


class PortalGraph:
    """A portal is open while both its zones are loaded. So seeing into one zone never loads those beyond it."""

    def __init__(self, zones: Zones, privacy: Privacy) -> None:
        self._zones, self._privacy = zones, privacy
        zones.listeners.append(self._follow)

    def update(self, names: Iterable[str]) -> None:
        """Work out the portals of some zones anew."""
        for live in filter(None, map(self._zones.find, dict.fromkeys(names))):
            was = live.zone
            before = {opening.portal.id: opening.portal for opening in was.openings}
            now = {portal.id: self._opened(portal) for portal in (*live.shots, *self._gates(live))}
            if now != before:
                live.set_portals(now.values())
                added = tuple(portal for id, portal in now.items() if portal != before.get(id))
                self._zones.announce(live, PortalsUpdated(tuple(before.keys() - now.keys()), added), was)

    def _follow(self, live: LiveZone, event: Event, was: Zone) -> None:
        match event:
            case ShotsChanged() | LinksChanged():
                self.update([live.name])
            case ItemsChanged() | KindsChanged() | RoomResized():  # a gate may have moved, and with it another's exit
                self.update([live.name, *(link.zone for link in live.links)])
            case Loaded() | Unloaded():
                beyond = (portal.leads_to for portal in live.shots if portal.leads_to)
                self.update([live.name, *beyond, *(link.zone for link in live.links)])

    def _gates(self, live: LiveZone) -> Iterator[Portal]:
        for link in live.links:
            if opening := live.gate_openings.get(link.gate):
                gate, far = live.zone.items[link.gate], self._zones.find(link.zone)
                exit = far.gate_openings.get(link.other) if far else None
                yield Portal(-gate.id, gate.owner, None, gate.tint or GATE_COLOUR, *opening, gate.id, exit, link.zone)

    def _opened(self, portal: Portal) -> Portal:
        if portal.leads_to is None:
            return portal
        if self._privacy.shuts(portal.zone, portal.leads_to):
            return portal._replace(exit=None, leads_to=None)
        return portal if self._zones.find(portal.leads_to) else portal._replace(exit=None)
