"""The keeper's part for edits. A zone's edits go one at a time: lock, check, commit, apply."""

from collections.abc import Callable

from warpgarden_shared.building.limits import check_density
from warpgarden_shared.building.placement import PlayerFeet
from warpgarden_shared.building.undo import EditRecord
from warpgarden_shared.zones.shape import Shape
from warpgarden_shared.zones.zone import Edit, Zone

from ..keeper_channel.changes import CoinsChanged, ItemsChanged
from ..keeper_channel.channel import Built
from ..keeper_channel.edit_requests import DabGround, EditRequest, EditResult, PlaceGate, RollBack, TakeBack
from ..portals.shots import ZoneShots, lost_portals
from ..store.journal import JournalEntry, Receipt
from ..store.zones import ZoneStore
from ..workers import Workers
from ..zones.kept_zone import KeptZone
from ..zones.link_updates import LinkUpdates
from .edit_checks import checked
from .time_budget import TimeBudget


class ZoneEdits:
    def __init__(
        self,
        zone: KeptZone,
        shots: ZoneShots,
        store: ZoneStore,
        links: LinkUpdates,
        workers: Workers,
        on_reshaped: Callable[[Shape], None],
    ) -> None:
        self._on_reshaped = on_reshaped
        self._zone, self._shots, self._store, self._links, self._workers = zone, shots, store, links, workers

    async def edit(self, request: EditRequest) -> EditResult:
        """Nobody sees an edit before it is on the disk, so a crash loses none that was seen."""
        live = await self._zone.open()
        with live.kept_loaded():
            async with self._zone.edit_lock:
                live.check_exists()
                live.round.check_allows_changes(live.name)
                was = live.zone
                result, outcome = await self._workers.run(self._check_and_commit, request, was, live.feet())
                if outcome is None:
                    return result
                receipt, built = outcome
                self._zone.publish(ItemsChanged(result.edit), built)
                self._zone.publish(CoinsChanged(receipt.entry, receipt.balances))
                if result.edit.reshaping:
                    self._on_reshaped(live.zone.shape)
                lost = lost_portals(was, live.zone, result.edit)
                self._shots.close(lambda portal: portal.id in lost)
            if live.zone.gates != was.gates:
                await self._links.refresh([live.name])
        return result

    async def refit(self) -> None:
        """It takes its turn among the edits, so each of those is checked and applied under one catalogue."""
        if (live := self._zone.live) is None:
            return
        with live.kept_loaded():
            async with self._zone.edit_lock:
                was = live.zone
                change, built = await self._workers.run(live.built.refitting, self._zone.atlas.catalogue)
                if live is self._zone.live:  # a room may have been renamed or deleted
                    self._zone.publish(change, built)
                    lost = lost_portals(was, live.zone, in_place(live.zone, change.items))
                    self._shots.close(lambda portal: portal.id in lost)

    def _check_and_commit(
        self, request: EditRequest, was: Zone, players: PlayerFeet
    ) -> tuple[EditResult, tuple[Receipt, Built] | None]:
        """On a worker's thread. All that can refuse comes before the commit, which is one transaction."""
        zone = TimeBudget(self._workers, self._store.give_way).watch(was)
        verb, result = checked(request, zone, players, self._store)
        if result.edit == Edit() or (isinstance(request, PlaceGate) and request.dry_run):
            return result, None
        with self._store.numbered(result.edit) as edit:
            built = Built.of(zone.edited(edit))
            if not (request.builder.admin and isinstance(request, TakeBack | RollBack)):  # which only put back
                check_density(built.zone, zone)
            reversing = request.entry if isinstance(request, TakeBack) else None
            erasing = request.entries if isinstance(request, RollBack) else ()
            record, stroke = EditRecord.of(verb, zone, edit), None
            if isinstance(request, DabGround) and request.stroke:
                record = record._replace(stroke=request.stroke)
                stroke = self._stroke_with(record, request, was)
            receipt = self._store.commit(was.name, request.builder, record, reversing, erasing, stroke)
        return result._replace(edit=edit), (receipt, built)

    def _stroke_with(self, dab: EditRecord, request: DabGround, was: Zone) -> JournalEntry | None:
        """The builder's latest entry with a dab added, if that entry is of the same stroke."""
        entry = self._store.latest_edit(request.builder.name, "undo")
        if entry is None or (entry.zone, entry.record.stroke) != (was.name, dab.stroke):
            return None
        return entry._replace(record=dab.after(entry.record, was))


def in_place(zone: Zone, ids: tuple[int, ...]) -> Edit:
    """The edit that takes some items out, and puts them back as they are."""
    return Edit(ids, tuple(zone.items[id] for id in ids))
