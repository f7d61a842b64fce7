"""Linking gates: any two by hand, those that a layout remembers, and two zones at a word."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from warpgarden_shared.building.gates import gate_at, is_linkable
from warpgarden_shared.building.layout_import import LayoutLink
from warpgarden_shared.building.permissions import THE_WORLD, Builder, check_affords, costs
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import Pose
from warpgarden_shared.protocol.results import GateChoice
from warpgarden_shared.zones.player_zones import owner_of

from ..keeper_channel.channel import KeeperChannel
from ..keeper_channel.edit_requests import EditResult, PlaceGate
from ..store.players import PlayerStore
from ..store.zones import ZoneStore
from ..zones.link_updates import LinkUpdates
from ..zones.names import ZoneNames
from ..zones.registry import Zones

MAX_LISTED = 200


class GateLinks:
    def __init__(
        self,
        zones: Zones,
        names: ZoneNames,
        updates: LinkUpdates,
        channel: KeeperChannel,
        store: ZoneStore,
        players: PlayerStore,
    ) -> None:
        self._zones, self._names, self._updates, self._channel = zones, names, updates, channel
        self._store, self._players = store, players

    async def link(self, builder: Builder, gate: int, other: int) -> None:
        if gate == other:
            raise Refused("invalid", "A gate cannot lead to itself.", "Choose another.")
        zones = [await self._zone_of(builder, id) for id in (gate, other)]
        await asyncio.to_thread(self._store.link, gate, other, builder.name)
        await self._updates.refresh(zones)

    async def unlink(self, builder: Builder, gate: int) -> None:
        zone = await self._zone_of(builder, gate)
        await asyncio.to_thread(self._store.unlink, gate)
        await self._updates.refresh([zone])

    async def restore(self, zone: str, builder: Builder, links: Iterable[LayoutLink]) -> None:
        """Make a layout's links, where both gates are there and free, and the builder may change them."""
        for here, other_zone, there in links:
            with suppress(Refused), (near := await self._zones.open(zone)).kept_loaded():
                far = await self._zones.open(await self._names.resolve(other_zone))
                gate, other = gate_at(near.zone, here), gate_at(far.zone, there)
                if gate and other and not {gate.id, other.id} & {link.gate for link in (*near.links, *far.links)}:
                    await self.link(builder, gate.id, other.id)

    async def linkable(self, builder: Builder, here: str) -> list[GateChoice]:
        """The gates that someone may link, those that lead nowhere first."""
        kinds = [kind.name for kind in self._zones.catalogue if is_linkable(kind)]
        rooms = self._store.rooms

        def read() -> list[GateChoice]:
            owners = [builder.name, *self._players.trusting(builder.name)] if builder.name else []
            own = [zone for owner in owners for zone in rooms.all_places_of(owner)]
            return [
                GateChoice(id, zone, leads_to)
                for zone in dict.fromkeys([here, *own, *self._names.configured])
                for id, owner, leads_to in self._store.gates(zone, kinds)
                if builder.admin or zone in own or (owner == builder.name and not owner_of(zone))
            ]

        return sorted(await asyncio.to_thread(read), key=lambda gate: gate.leads_to is not None)[:MAX_LISTED]

    async def join_planets(self, ends: dict[str, Builder]) -> None:
        """Link two planets, each given with who builds on it, through a spare gate or else a new one."""
        places = {zone: PlaceGate(builder) for zone, builder in ends.items()}
        await self._join(places, THE_WORLD, "/link again")

    async def join_room(self, builder: Builder, room: str, here: str, feet: Pose) -> None:
        """Link a spare or new gate in a room to a new one before someone's feet in another zone."""
        await self._join({room: PlaceGate(builder), here: PlaceGate(builder, near=feet)}, builder, "Trying again")

    async def _join(self, ends: dict[str, PlaceGate], linker: Builder, retrying: str) -> None:
        spare = {zone: None if place.near else await self._spare_gate(zone) for zone, place in ends.items()}
        # Both are tried first, so that nobody is left with a gate that leads nowhere.
        trials = [
            await self._channel.ask(zone, place._replace(dry_run=True), EditResult)
            for zone, place in ends.items()
            if not spare[zone]
        ]
        owed = costs((), (item for trial in trials for item in trial.edit.added))
        check_affords(owed, await asyncio.to_thread(self._players.balances, owed))
        bought = []
        try:
            for zone, place in ends.items():
                if not spare[zone]:
                    spare[zone] = (await self._channel.ask(zone, place, EditResult)).edit.added[0].id
                    bought.append(zone)
            await self.link(linker, *(gate or 0 for gate in spare.values()))
        except Refused as refusal:
            if not bought:
                raise
            cause = f"A gate was bought on {' and on '.join(bought)}, but the link could not be finished."
            raise Refused(refusal.code, cause, f"{retrying} uses it, or says what is wrong.") from None

    async def _spare_gate(self, zone: str) -> int | None:
        """A zone's newest gate that leads nowhere."""
        live = await self._zones.open(zone)
        free = live.gate_openings.keys() - {link.gate for link in live.links}
        return max((id for id in free if is_linkable(live.zone.catalogue[live.zone.items[id].kind])), default=None)

    async def _zone_of(self, builder: Builder, gate: int) -> str:
        """The zone of a gate that the builder may link."""
        item = await asyncio.to_thread(self._store.item, gate)
        if item is None:
            raise Refused("not_found", f"There is no item {gate}.")
        zone = (await self._zones.open(item.zone)).zone
        kind = zone.catalogue[builder.take(zone, gate).kind]
        if kind.gate is None:
            raise Refused("invalid", f"A {item.kind} is no gate.")
        if not is_linkable(kind):
            raise Refused("forbidden", f"The {item.kind} always leads between a planet and its home.")
        return zone.name
