"""Edits, from whoever asks to the disk and back to everyone who sees them."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from warpgarden_shared.building import undo
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.building.placement import Players
from warpgarden_shared.building.undo import EditRecord
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.notifications import Purse
from warpgarden_shared.text import counted
from warpgarden_shared.zones.zone import Edit, Zone

from ..players.player import Player
from ..portals.graph import PortalGraph
from ..portals.guns import Guns
from ..store.journal import JournalEntry, Stack
from ..store.zones import Database
from ..zones.live_zone import LiveZone
from ..zones.registry import Zones

Plan = Callable[[Zone, Players], Edit]


class Building:
    def __init__(
        self, zones: Zones, network: PortalGraph, guns: Guns, database: Database, connected: list[Player]
    ) -> None:
        self._zones, self._network, self._guns = zones, network, guns
        self._database, self._connected = database, connected
        self._counting = asyncio.Lock()

    async def edit(
        self,
        live: LiveZone,
        builder: Builder,
        verb: str,
        plan: Plan,
        reversing: JournalEntry | None = None,
        erasing: Sequence[JournalEntry] = (),
    ) -> Edit:
        """Make the edit that `plan` finds, off the tick's thread. Returns it with ids for its new items."""
        live.check_no_round()
        payers: list[str] = []

        def commit(zone: Zone, players: Players) -> Edit:
            if (edit := plan(zone, players)) == Edit():
                return edit
            receipt = self._database.commit(zone.name, builder, EditRecord.of(verb, zone, edit), reversing, erasing)
            payers.extend(receipt.balances)
            return edit._replace(added=receipt.added)

        def follow(was: Zone, edit: Edit) -> None:
            self._guns.after_edit(live, was, edit)
            self._network.update_around([live.name])

        gates = live.zone.gates
        edit = await live.edit(commit, afterwards=follow)
        if live.zone.gates != gates:
            await self._network.relink([live.name])
        for name in payers:
            await self._tell_balance(name)
        return edit

    async def take_back(self, builder: Builder, stack: Stack) -> str:
        """Undo or redo."""
        database = self._database
        entry = await asyncio.to_thread(database.latest_edit, builder.name, stack)
        if entry is None:
            raise Refused("not_found", f"There is nothing to {stack}.")
        if live := self._zones.loaded.get(entry.zone):
            live.check_no_round()  # here, where it is not taken for a right that is lost

        def plan(zone: Zone, players: Players) -> Edit:
            return undo.reverse(zone, builder, entry.record, database.changed_by_others(entry, builder.name), players)

        try:
            await self._drop_forbidden_links(builder, entry.record)
            edit = await self.edit(await self._zones.named(entry.zone), builder, entry.record.verb, plan, entry)
            why = "Someone has changed what it did" if edit == Edit() else None
        except Refused as refusal:
            if refusal.code not in ("forbidden", "not_found"):
                raise
            why = f"You can no longer build in {entry.zone}"
        if why:  # for good, so it must not hold up the edits before it
            await asyncio.to_thread(database.forget_edit, entry)
            raise Refused("blocked", f"Cannot {stack} {entry.record}.", f"{why}; {stack} again for the one before.")
        return f"{stack.capitalize()}ne: {entry.record} in {entry.zone}."

    async def roll_back(self, moderator: Builder, name: str, minutes: float) -> str:
        """Take back a player's recent edits, as one edit of the moderator's in each zone."""
        by_zone: defaultdict[str, list[JournalEntry]] = defaultdict(list)
        for entry in await asyncio.to_thread(self._database.edits_since, name, time.time() - minutes * 60):
            by_zone[entry.zone].append(entry)
        lines: list[str] = []
        for zone, entries in by_zone.items():
            try:
                live = await self._zones.named(zone)
                edit = await self.edit(live, moderator, "restore", partial(_rolled_back, entries), erasing=entries)
            except Refused as refusal:
                if not lines and len(by_zone) == 1:
                    raise
                lines.append(f"{zone}: not rolled back. {refusal}")
            else:
                changed = len({*edit.removed, *(item.id for item in edit.added)})
                lines.append(
                    f"{zone}: {counted(len(entries), 'edit')} rolled back, {counted(changed, 'item')} changed."
                )
        return "\n".join(lines) or f"{name} has made no edits in the last {minutes:g} minutes."

    async def _drop_forbidden_links(self, builder: Builder, record: EditRecord) -> None:
        """A gate that comes back brings its link along, but only one that the builder could make now."""
        gates = {item.id for item in record.removed if self._zones.catalogue[item.kind].gate}
        for gate in gates - {item.id for item in record.added}:
            if other := await asyncio.to_thread(self._database.last_linked_to, gate):
                try:
                    builder.take((await self._zones.named(other.zone)).zone, other.id)
                except Refused:
                    await asyncio.to_thread(self._database.unlink, gate)

    async def _tell_balance(self, name: str) -> None:
        # Read afresh and one at a time, since two zones may charge one player at once.
        async with self._counting:
            account = await asyncio.to_thread(self._database.roster.account, name)
            for player in self._connected:
                if account and player.name == name:
                    player.tell(Purse(account.coins or 0))


def _rolled_back(entries: list[JournalEntry], zone: Zone, players: Players) -> Edit:
    return undo.rolled_back(zone, (entry.record for entry in entries))
