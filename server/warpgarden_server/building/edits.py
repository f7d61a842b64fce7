"""The keeper's part for edits. A zone's edits go one at a time: lock, check, commit, apply."""

from warpgarden_shared.building.undo import EditRecord
from warpgarden_shared.zones.zone import Edit, Zone

from ..portals.shots import ZoneShots, lost_portals
from ..store.journal import Receipt
from ..store.zones import ZoneStore
from ..workers import Workers
from ..zones.changes import CoinsChanged, ItemsChanged
from ..zones.channel import Built
from ..zones.keeper_requests import EditRequest, EditResult, PlaceGate, RollBack, TakeBack
from ..zones.kept_zone import KeptZone
from ..zones.links import LinkUpdates
from .edit_checks import checked


class ZoneEdits:
    def __init__(
        self, zone: KeptZone, shots: ZoneShots, store: ZoneStore, links: LinkUpdates, workers: Workers
    ) -> None:
        self._zone, self._shots, self._store, self._links, self._workers = zone, shots, store, links, workers

    async def edit(self, request: EditRequest) -> EditResult:
        """Nobody sees an edit before it is on the disk, so a crash loses none that was seen."""
        live = await self._zone.open()
        with live.kept_loaded():
            async with self._zone.edit_lock:
                live.round.check_allows_changes(live.name)
                was = live.zone
                verb, result = await self._workers.run(checked, request, was, live.feet(), self._store)
                if result.edit == Edit() or (isinstance(request, PlaceGate) and request.dry_run):
                    return result

                receipt, built = await self._workers.run(self._commit, request, verb, was, result.edit)

                edit = result.edit._replace(added=receipt.added)
                self._zone.publish(ItemsChanged(edit), built)
                self._zone.publish(CoinsChanged(receipt.entry, receipt.balances))
                lost = lost_portals(was, live.zone, edit)
                self._shots.close(lambda portal: portal.id in lost)
            if live.zone.gates != was.gates:
                await self._links.refresh([live.name])
        return result._replace(edit=edit)

    def _commit(self, request: EditRequest, verb: str, zone: Zone, edit: Edit) -> tuple[Receipt, Built]:
        """Store the items, the coins and the journal's entry in one transaction, and work out the new zone."""
        reversing = request.entry if isinstance(request, TakeBack) else None
        erasing = request.entries if isinstance(request, RollBack) else ()
        receipt = self._store.commit(zone.name, request.builder, EditRecord.of(verb, zone, edit), reversing, erasing)
        return receipt, Built.of(zone.edited(edit._replace(added=receipt.added)))
