"""Which owners have shut visitors, or visitors' portals, out of their places, or forbid saving them."""

from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.zones.player_zones import owner_of, room_name
from warpgarden_shared.zones.zone import Zone

from ..players.decisions import Decisions
from ..store.decisions import Decision
from ..store.players import PlayerStore


class Privacy:
    """It is all in memory, since it also decides about portals into zones that are not loaded."""

    def __init__(self, store: PlayerStore, decisions: Decisions) -> None:
        self.closed = store.flagged("closed")
        self.without_portals = store.flagged("no_portals")
        self.without_saving = store.flagged("no_saving")
        decisions.listeners.append(self._follow)

    def admits(self, zone: Zone, builder: Builder) -> bool:
        """The owner, those whom they trust, and admins are never visitors. A copy is entered only by playing."""
        if is_copy(zone.name):
            return False
        return owner_of(zone.name) not in self.closed or builder.may_build(zone)

    def check_admits(self, zone: Zone, builder: Builder) -> None:
        if not self.admits(zone, builder):
            raise Refused("forbidden", self.closed_message(zone))

    def closed_message(self, zone: Zone) -> str:
        what = "rooms" if room_name(zone.name) else "planet and home"
        return f"{owner_of(zone.name)} has closed their {what} to visitors."

    def check_may_fire(self, zone: Zone, name: str) -> None:
        if (owner := owner_of(zone.name)) in self.without_portals and name not in zone.builders:
            raise Refused("forbidden", f"{owner} allows no visitors' portals in {zone.name}.")

    def shuts(self, zone: str, other: str) -> bool:
        """Whether portals between two zones are shut."""
        owners = {owner_of(zone), owner_of(other)}
        return len(owners) > 1 and not owners.isdisjoint(self.closed)

    def _follow(self, decision: Decision) -> None:
        flagged = {"closed": self.closed, "no_portals": self.without_portals, "no_saving": self.without_saving}
        if (owners := flagged.get(decision.subject)) is not None:
            (owners.add if decision.holds else owners.discard)(decision.who)
