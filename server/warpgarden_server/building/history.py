"""Undo, redo and rollback: finding entries in the journal, and asking their zones' keepers to take them back."""

import asyncio
import time
from collections import defaultdict

from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.building.undo import EditRecord
from warpgarden_shared.errors import Refused
from warpgarden_shared.text import counted
from warpgarden_shared.zones.zone import Edit

from ..keeper_channel.channel import KeeperChannel
from ..keeper_channel.edit_requests import EditResult, RollBack, TakeBack
from ..store.journal import JournalEntry, Stack
from ..store.zones import ZoneStore
from ..workers import Workers
from ..zones.names import ZoneNames
from ..zones.registry import Zones


class History:
    def __init__(
        self, zones: Zones, names: ZoneNames, store: ZoneStore, channel: KeeperChannel, workers: Workers
    ) -> None:
        self._zones, self._names, self._store, self._channel, self._workers = zones, names, store, channel, workers

    async def take_back(self, builder: Builder, stack: Stack) -> str:
        """Undo or redo."""
        entry = await self._workers.run(self._store.latest_edit, builder.name, stack)
        if entry is None:
            raise Refused("not_found", f"There is nothing to {stack}.")
        if self._names.exists(entry.zone) and builder.may_build((await self._zones.open(entry.zone)).zone):
            await self._drop_forbidden_links(builder, entry.record)
            if (await self._channel.ask(entry.zone, TakeBack(builder, entry), EditResult)).edit != Edit():
                return f"{stack.capitalize()}ne: {entry.record} in {entry.zone}."
            why = "Someone has changed what it did"
        else:
            why = f"You can no longer build in {entry.zone}"
        await asyncio.to_thread(self._store.skip_edit, entry)  # so that it does not hold up the edits before it
        raise Refused("blocked", f"Cannot {stack} {entry.record}.", f"{why}; {stack} again for the one before.")

    async def roll_back(self, moderator: Builder, name: str, minutes: float) -> str:
        """Take back a player's recent edits, as one edit of the moderator's in each zone."""
        by_zone: defaultdict[str, list[JournalEntry]] = defaultdict(list)
        for entry in await self._workers.run(self._store.edits_since, name, time.time() - minutes * 60):
            by_zone[entry.zone].append(entry)
        lines: list[str] = []
        for zone, entries in by_zone.items():
            try:
                edit = (await self._channel.ask(zone, RollBack(moderator, tuple(entries)), EditResult)).edit
            except Refused as refusal:
                if len(by_zone) == 1:
                    raise
                lines.append(f"{zone}: not rolled back. {refusal}")
            else:
                changed = counted(len({*edit.removed, *(item.id for item in edit.added)}), "item")
                lines.append(f"{zone}: {counted(len(entries), 'edit')} rolled back, {changed} changed.")
        return "\n".join(lines) or f"{name} has made no edits in the last {minutes:g} minutes."

    async def _drop_forbidden_links(self, builder: Builder, record: EditRecord) -> None:
        """A gate that comes back brings its link along, but only one that the builder could make now."""
        gates = {item.id for item in record.removed if self._zones.catalogue[item.kind].gate}
        for gate in gates - {item.id for item in record.added}:
            if other := await asyncio.to_thread(self._store.last_linked_to, gate):
                try:
                    builder.take((await self._zones.open(other.zone)).zone, other.id)
                except Refused as refusal:
                    if refusal.code == "storage":  # an outage says nothing of what they may do
                        raise
                    await asyncio.to_thread(self._store.unlink, gate)
