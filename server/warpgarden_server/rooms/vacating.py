"""Emptying and unloading this node's copy of a room that has been renamed or deleted."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.zones.player_zones import room_name
from warpgarden_shared.zones.zone import Zone

from ..faults import report
from ..gameplay.teleports import Teleports
from ..keeper_channel.changes import RoomGone
from ..keeper_channel.channel import KeeperChannel, Published
from ..keeper_channel.prop_requests import RehomeProps
from ..messaging.nodes import Nodes
from ..players.chat import ChatRoom
from ..players.last_position import LastPositions
from ..players.registry import Players
from ..zones.link_updates import LinkUpdates
from ..zones.live_zone import LiveZone
from ..zones.registry import Event, Zones
from ..zones.spots import arrival
from .kept_room import refuge_from

RETRY_SECONDS = 0.25  # while there is nowhere to go, since the store or a node is away
WAIT_SECONDS = 5.0  # that whoever ended a room waits for its copies to be empty


class RoomEnding(NamedTuple):
    """The sender has begun, or has ceased, to rename or delete a room. Meanwhile no position in it is stored."""

    room: str
    has_begun: bool


class AwaitVacated(NamedTuple):
    """It is answered once that node has moved its players out, and unloaded its copy."""

    room: str


class Vacating:
    """It goes by the keeper's `RoomGone` alone, so it needs nothing more of the node that asked."""

    def __init__(
        self,
        zones: Zones,
        channel: KeeperChannel,
        links: LinkUpdates,
        players: Players,
        positions: LastPositions,
        teleports: Teleports,
        chat: ChatRoom,
        nodes: Nodes,
    ) -> None:
        self._zones, self._channel, self._links = zones, channel, links
        self._players, self._positions, self._teleports, self._chat = players, positions, teleports, chat
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._ending: set[tuple[str, int]] = set()  # rooms, each with the node that is ending it
        zones.listeners.append(self._follow)
        channel.subscribers.append(self._follow_any)
        nodes.on(RoomEnding, self._note_ending)
        nodes.serve(AwaitVacated, self._wait)
        nodes.on_gone.append(self._forget_node)

    def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()

    def _note_ending(self, ending: RoomEnding, sender: int) -> None:
        (self._ending.add if ending.has_begun else self._ending.discard)((ending.room, sender))
        self._hold_back()

    def _forget_node(self, node: int) -> None:
        self._ending = {it for it in self._ending if it[1] != node}
        self._hold_back()

    def _hold_back(self) -> None:
        self._positions.held_back = {*self._tasks, *(room for room, _ in self._ending)}

    async def _wait(self, request: AwaitVacated, sender: int) -> None:
        await self._channel.caught_up(request.room)
        if task := self._tasks.get(request.room):
            await asyncio.wait([task], timeout=WAIT_SECONDS)

    def _follow_any(self, published: Published) -> None:
        """Someone may have left the world from a room that this node has since unloaded."""
        if isinstance(published.change, RoomGone):
            self._relocate(published.zone, published.change.successor)

    def _follow(self, live: LiveZone, event: Event, was: Zone) -> None:
        if isinstance(event, RoomGone) and room_name(live.name) and live.name not in self._tasks:
            live.users += 1  # until it is unloaded here
            self._tasks[live.name] = asyncio.create_task(self._vacate(live, event))
            self._hold_back()

    async def _vacate(self, old: LiveZone, gone: RoomGone) -> None:
        try:
            is_keeper = self._channel.keeps(old.name)
            if gone.by is None:  # its last keeper may not have got that far
                await self._links.refresh([old.name])
            while self._players.in_zone(old.name):
                try:
                    await self._move_out(old, gone)
                except Refused:  # the store has logged why
                    await asyncio.sleep(RETRY_SECONDS)
            if is_keeper:
                self._channel.tell(None, RehomeProps(old.name, gone.successor))
            self._zones.unload(old)
            self._relocate(old.name, gone.successor)
        except Exception as failure:
            report("Vacating.vacate", failure, old.name)
        finally:
            old.users -= 1
            del self._tasks[old.name]
            self._hold_back()

    async def _move_out(self, old: LiveZone, gone: RoomGone) -> None:
        """A zone's name is in its items, its bodies and its portals, so a renamed room is loaded anew."""
        successor = None
        with suppress(Refused):  # it is renamed all the same, and its players can wait at the home
            if gone.successor and not (live := await self._zones.open(gone.successor)).is_gone:
                successor = live
        with (target := successor or await self._zones.open(refuge_from(old.name).zone)).kept_loaded():
            while inside := self._players.in_zone(old.name):
                player = inside[0]
                if successor and player.avatar:
                    body = replace(player.avatar.body, zone=successor.name)
                else:
                    body = await arrival(target)
                if player.present and player.zone == old.name:
                    self._teleports.send(player, body, keeps_aim=successor is not None)
                    if player.name != gone.by:
                        self._chat.tell(player, _news(old.name, gone, target.name))
                await asyncio.sleep(0)  # so that a crowd holds up no tick

    def _relocate(self, room: str, successor: str | None) -> None:
        self._positions.relocate(room, lambda it: it._replace(zone=successor) if successor else refuge_from(room))


def _news(room: str, gone: RoomGone, target: str) -> str:
    if gone.by is None:
        return f"{room} has been renamed or deleted, so you are in {target}."
    if gone.successor:
        return f"{gone.by} has renamed this room {room_name(gone.successor)}."
    return f"{gone.by} has deleted {room}, so you are in {target}."
