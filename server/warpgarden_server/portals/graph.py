"""Which portals each loaded zone has, of guns and gates alike, and which of them are open."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from warpgarden_shared.building.gates import GATE_COLOUR
from warpgarden_shared.protocol.notifications import Portals
from warpgarden_shared.zones.player_zones import owner_of
from warpgarden_shared.zones.portals import Portal

from ..players.player import Player
from ..zones.live_zone import LiveZone
from ..zones.registry import Zones


class PortalGraph:
    """A portal is open while both its zones are loaded. So seeing into one zone never loads those beyond it."""

    def __init__(self, zones: Zones, closed: set[str]) -> None:
        self._zones = zones
        self._closed = closed  # the owners who let no visitors in
        self._shots: defaultdict[str, dict[int, Portal]] = defaultdict(dict)  # by zone, loaded or not
        zones.watchers.append(lambda live: self.update([live.name, *self._neighbours(live)]))

    def shots_in(self, zone: str) -> list[Portal]:
        return list(self._shots.get(zone, {}).values())

    def replace_shots(self, before: list[Portal], after: list[Portal]) -> None:
        for portal in before:
            del self._shots[portal.zone][portal.id]
            if not self._shots[portal.zone]:
                del self._shots[portal.zone]
        for portal in after:
            self._shots[portal.zone][portal.id] = portal
        self.update(portal.zone for portal in (*before, *after))

    async def relink(self, names: list[str]) -> None:
        """Follow a change to the stored links of some zones."""
        earlier = [link.zone for name in names if name in self._zones for link in self._zones.loaded[name].links]
        await self._zones.read_links(names)
        self.update_around([*names, *earlier])

    def update_around(self, names: Iterable[str]) -> None:
        lives = [self._zones.loaded[name] for name in names if name in self._zones.loaded]
        self.update(name for live in lives for name in (live.name, *self._neighbours(live)))

    def update(self, names: Iterable[str]) -> None:
        """Work out the portals of some zones anew, and tell everyone who can see a difference."""
        news: dict[Player, tuple[list[int], list[Portal]]] = {}
        rerouted: list[Player] = []
        for live in filter(None, map(self._zones.loaded.get, dict.fromkeys(names))):
            before, ways = {opening.portal.id: opening.portal for opening in live.zone.openings}, live.ways
            now = {portal.id: self._admitted(portal) for portal in (*self.shots_in(live.name), *self._gates(live))}
            if now != before:
                live.set_portals(now.values())
                rerouted += live.players if live.ways != ways else ()
                gone, new = before.keys() - now.keys(), [it for id, it in now.items() if it != before.get(id)]
                for viewer in live.viewers:
                    removed, added = news.setdefault(viewer, ([], []))
                    removed += gone
                    added += new
        # Only now, when both ends of every pair agree.
        for viewer, (removed, added) in news.items():
            viewer.tell(Portals(tuple(removed), tuple(added)))
        for player in rerouted:
            player.view.update(self._zones)
        for viewer in news:
            viewer.confirm()

    def _gates(self, live: LiveZone) -> Iterator[Portal]:
        for link in live.links:
            if opening := live.gate_openings.get(link.gate):
                gate, far = live.zone.items[link.gate], self._zones.loaded.get(link.zone)
                exit = far.gate_openings.get(link.other) if far else None
                yield Portal(-gate.id, gate.owner, None, gate.tint or GATE_COLOUR, *opening, gate.id, exit, link.zone)

    def _admitted(self, portal: Portal) -> Portal:
        if portal.leads_to is None:
            return portal
        owners = {owner_of(portal.zone), owner_of(portal.leads_to)}
        if len(owners) > 1 and owners & self._closed:
            return portal._replace(exit=None, leads_to=None)
        return portal if portal.leads_to in self._zones.loaded else portal._replace(exit=None)

    def _neighbours(self, live: LiveZone) -> set[str]:
        portals = (*self.shots_in(live.name), *(opening.portal for opening in live.zone.openings))
        return {link.zone for link in live.links} | {portal.leads_to for portal in portals if portal.leads_to}
