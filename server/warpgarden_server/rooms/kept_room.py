"""The keeper's part for resizing, renaming and deleting a room. Each takes its turn among the room's edits."""

from warpgarden_shared.building.decorating import room_in
from warpgarden_shared.building.rooms import keeps_its_place, resizing
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import NO_TURN, xyzw
from warpgarden_shared.text import counted
from warpgarden_shared.zones.player_zones import home_of, owner_of
from warpgarden_shared.zones.shape import Room
from warpgarden_shared.zones.zone import Edit, Zone

from ..building.time_budget import TimeBudget
from ..keeper_channel.changes import CoinsChanged, ItemsChanged, RoomGone, RoomResized
from ..keeper_channel.channel import Built
from ..keeper_channel.keeper_requests import DeleteRoom, RenameRoom, ResizeRoom, RoomRequest
from ..mechanisms.zone_mechanisms import ZoneMechanisms
from ..portals.shots import ZoneShots
from ..props.zone_props import ZoneProps
from ..store.players import LastPosition
from ..store.zones import ZoneStore
from ..workers import Workers
from ..zones.kept_zone import KeptZone
from ..zones.link_updates import LinkUpdates


class KeptRoom:
    def __init__(
        self,
        zone: KeptZone,
        shots: ZoneShots,
        props: ZoneProps,
        mechanisms: ZoneMechanisms,
        store: ZoneStore,
        links: LinkUpdates,
        workers: Workers,
    ) -> None:
        self._zone, self._shots, self._props, self._mechanisms = zone, shots, props, mechanisms
        self._store, self._links, self._workers = store, links, workers

    async def answer(self, request: RoomRequest) -> int | None:
        """As with an edit, nobody sees the change before it is on the disk."""
        with (live := await self._zone.open()).kept_loaded():
            async with self._zone.edit_lock:
                live.check_exists()
                match request:
                    case ResizeRoom(shape):
                        await self._resize(live.zone, room_in(live.zone).changed(size=shape.size))
                    case RenameRoom(new, by):
                        await self._mechanisms.save()
                        await self._workers.run(self._store.rooms.rename, live.name, new)
                        await self._end(RoomGone(new, by))
                    case DeleteRoom(confirmed, by):
                        return await self._delete(live.zone, confirmed, by)
        return None

    async def _resize(self, was: Zone, shape: Room) -> None:
        if shape != was.shape:
            edit, resized, edited = await self._workers.run(self._check_and_resize, was, shape)
            self._shots.close(lambda portal: not keeps_its_place(portal, shape))
            self._zone.publish(RoomResized(shape), resized)
            if edit.added:
                self._zone.publish(ItemsChanged(edit), edited)
            self._props.reshape(shape)

    def _check_and_resize(self, was: Zone, shape: Room) -> tuple[Edit, Built, Built]:
        edit = resizing(TimeBudget(self._workers, self._store.give_way).watch(was), shape)
        resized = Built.of(was.reshaped(shape))
        edited = Built.of(resized.zone.edited(edit)) if edit.added else resized
        self._store.rooms.resize(was.name, shape, edit.added)
        return edit, resized, edited

    async def _delete(self, zone: Zone, confirmed: bool, by: str) -> int:
        if zone.items and not confirmed:
            cause = f"{zone.name} holds {counted(len(zone.items), 'item')}, and deleting it cannot be undone."
            raise Refused("blocked", cause, f"To go ahead, type /deleteroom {zone.name} confirm")
        receipt = await self._workers.run(self._store.rooms.delete, zone.name, refuge_from(zone.name))
        await self._end(RoomGone(None, by))
        self._zone.publish(CoinsChanged(receipt.entry, receipt.balances))
        return sum(item.paid for item in zone.items.values() if item.owner)

    async def _end(self, gone: RoomGone) -> None:
        """Its gates and portals go first, or a node that sees through one would try to load the room again."""
        await self._links.refresh([self._zone.name])
        self._shots.close(lambda portal: True)
        self._zone.publish(gone)
        self._mechanisms.end()


def refuge_from(room: str) -> LastPosition:
    """Where players go whose room has been deleted: the middle of its owner's home."""
    return LastPosition(home_of(owner_of(room) or ""), (0.0, 0.0, 0.0), xyzw(NO_TURN), 0.0)
