"""Joining gates: any two by hand, those that a layout remembers, and two friends' planets at a word."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from warpgarden_shared.building import placement
from warpgarden_shared.building.gates import gate_at
from warpgarden_shared.building.permissions import Builder, check_affords, costs
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import XYZ
from warpgarden_shared.zones.player_zones import home_of, owner_of, planet_of
from warpgarden_shared.zones.zone import Edit, Item, Zone

from ..portals.graph import PortalGraph
from ..store.zones import Database
from ..zones.live_zone import LiveZone
from ..zones.registry import Zones
from .edits import Building

MAX_LISTED = 200


class Linking:
    def __init__(self, zones: Zones, network: PortalGraph, building: Building, database: Database) -> None:
        self._zones, self._network, self._building, self._database = zones, network, building, database

    async def link(self, builder: Builder, gate: int, other: int) -> None:
        if gate == other:
            raise Refused("invalid", "A gate cannot lead to itself.", "Choose another.")
        zones = [await self._zone_of(builder, id) for id in (gate, other)]
        await asyncio.to_thread(self._database.link, gate, other, builder.name)
        await self._network.relink(zones)

    async def unlink(self, builder: Builder, gate: int) -> None:
        zone = await self._zone_of(builder, gate)
        await asyncio.to_thread(self._database.unlink, gate)
        await self._network.relink([zone])

    async def restore(self, live: LiveZone, builder: Builder, links: Iterable[tuple[XYZ, str, XYZ]]) -> None:
        """Make a layout's links, where both gates are there and free, and the builder may change them."""
        for here, zone, there in links:
            with suppress(Refused):
                far = await self._zones.open(zone)
                gate, other = gate_at(live.zone, here), gate_at(far.zone, there)
                if gate and other and not {gate.id, other.id} & {link.gate for link in (*live.links, *far.links)}:
                    await self.link(builder, gate.id, other.id)

    async def linkable(self, builder: Builder, here: str) -> list[tuple[int, str, str | None]]:
        """The gates that someone may link: the id and zone of each, and where it leads."""
        kinds = [kind.name for kind in self._zones.catalogue if kind.gate and not kind.fixture]

        def read() -> list[tuple[int, str, str | None]]:
            owners = [builder.name, *self._database.roster.trusting(builder.name)] if builder.name else []
            own = [zone for owner in owners for zone in (planet_of(owner), home_of(owner))]
            return [
                (id, zone, leads_to)
                for zone in dict.fromkeys([here, *own, *self._zones.names])
                for id, owner, leads_to in self._database.gates(zone, kinds)
                if builder.admin or zone in own or (owner == builder.name and not owner_of(zone))
            ]

        return sorted(await asyncio.to_thread(read), key=lambda gate: gate[2] is not None)[:MAX_LISTED]

    async def join_planets(self, first: tuple[str, Builder], second: tuple[str, Builder]) -> None:
        """Link two planets, each given with who builds on it."""
        ends = [(await self._zones.open(name), builder) for name, builder in (first, second)]
        # Both are tried first, so that nobody is left with a gate that leads nowhere.
        bought = [it for end, who in ends if not _spare_gate(end) for it in _new_gate(who, end.zone, {}).added]
        for name, cost in costs((), bought).items():
            account = await asyncio.to_thread(self._database.roster.account, name)
            check_affords(name, cost, (account and account.coins) or 0)
        gate, other = [
            _spare_gate(end) or (await self._building.edit(end, who, "place", partial(_new_gate, who))).added[0]
            for end, who in ends
        ]
        await self.link(Builder(None, admin=True), gate.id, other.id)

    async def _zone_of(self, builder: Builder, gate: int) -> str:
        """The zone of a gate that the builder may link."""
        item = await asyncio.to_thread(self._database.item, gate)
        if item is None:
            raise Refused("not_found", f"There is no item {gate}.")
        zone = (await self._zones.named(item.zone)).zone
        kind = zone.catalogue[builder.take(zone, gate).kind]
        if kind.gate is None:
            raise Refused("invalid", f"A {item.kind} is no gate.")
        if kind.fixture:
            raise Refused("forbidden", f"The {item.kind} always leads between a planet and its home.")
        return zone.name


def _spare_gate(live: LiveZone) -> Item | None:
    """A zone's newest gate that leads nowhere."""
    free = live.gate_openings.keys() - {link.gate for link in live.links}
    return max((live.zone.items[id] for id in free if live.zone.items[id].kind == "gate"), default=None)


def _new_gate(builder: Builder, zone: Zone, players: placement.Players) -> Edit:
    builder.check_may_build(zone)
    if edit := placement.near_arrival(placement.new(zone, "gate"), builder, players):
        return edit
    raise Refused(
        "blocked", f"There is no room for a gate near where players arrive on {zone.name}.", "Place one first."
    )
