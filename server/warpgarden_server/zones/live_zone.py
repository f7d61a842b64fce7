"""A loaded zone: who is in it or sees into it, and the changes that they must hear of."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from warpgarden_shared.building.gates import GateLink, usable_gates
from warpgarden_shared.building.placement import Players, spawn_point
from warpgarden_shared.gameplay.hide_and_seek import not_during_round
from warpgarden_shared.geometry import XYZ, Vec
from warpgarden_shared.movement.body import Body, standing
from warpgarden_shared.movement.collision import free_spot
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.notifications import Builders, Items
from warpgarden_shared.protocol.requests import CHUNK_ITEMS
from warpgarden_shared.zones.climate import Schedule
from warpgarden_shared.zones.portals import Exit, Portal
from warpgarden_shared.zones.zone import Edit, Zone

from .entities import Entities, EntityState

if TYPE_CHECKING:
    from ..players.player import Player


class PortalRoute(NamedTuple):
    """A portal that leads to another zone."""

    zone: str
    entry: XYZ
    exit: XYZ | None  # unless that zone is yet to be loaded


class LiveZone:
    def __init__(self, zone: Zone, links: list[GateLink], schedule: Schedule) -> None:
        self.name = zone.name
        self.zone = zone
        self.links = links
        self.schedule = schedule
        self.gate_openings = usable_gates(zone)
        self.ways: list[PortalRoute] = []
        self.players: list[Player] = []
        self.viewers: list[Player] = []  # those who hold it: its players, and whoever is a portal away
        self.avatars, self.props = Entities(), Entities()
        self.unseen_ticks = 0
        self.in_round = False  # of hide-and-seek
        self._edit_lock = asyncio.Lock()
        self._edits_waiting = 0

    @property
    def in_use(self) -> bool:
        return bool(self.viewers or self._edits_waiting)

    def check_no_round(self) -> None:
        if self.in_round:
            raise not_during_round(self.name)

    def arrival(self) -> Body:
        """A body at the spawn point, or beside whoever stands on it or the portal that is there."""
        return standing(self.zone, free_spot(self.zone, spawn_point(self.zone), self._feet().values(), firm=True))

    def add(self, player: Player) -> None:
        self.players.append(player)
        player.zone = self
        self.show(player)

    def discard(self, player: Player) -> None:
        self.players.remove(player)
        if player.avatar:
            self.avatars.hide(player.avatar.number)

    def show(self, player: Player) -> None:
        """Pack a player's row, once for all who will get it."""
        if avatar := player.avatar:
            body, appearance = avatar.body, avatar.appearance
            self.avatars.show(
                avatar.number, EntityState(player.name, body.centre, avatar.row(self.zone.shape), appearance)
            )
            if player.shown_appearance is not appearance:
                if player.shown_appearance != appearance:
                    player.tell(appearance)
                player.shown_appearance = appearance

    def set_portals(self, portals: Iterable[Portal]) -> None:
        self._become(self.zone.with_portals(portals))
        leading = (opening.portal for opening in self.zone.openings)
        self.ways = [
            PortalRoute(it.leads_to, it.position, it.exit.position if it.exit else None)
            for it in leading
            if it.leads_to and it.leads_to != self.name
        ]

    def set_builders(self, builders: tuple[str, ...]) -> None:
        self.zone = replace(self.zone, builders=builders)
        self._broadcast([codec.notification(Builders(self.name, builders))])

    async def edit(self, commit: Callable[[Zone, Players], Edit], afterwards: Callable[[Zone, Edit], None]) -> Edit:
        """Have an edit checked and committed off the tick's thread, and only then apply and broadcast it."""

        def work(zone: Zone, players: Players) -> tuple[Edit, Zone, dict[int, Exit], list[bytes]]:
            edited = zone.edited(edit := commit(zone, players))
            return edit, edited, usable_gates(edited), chunks(self.name, edit)

        self._edits_waiting += 1
        try:
            async with self._edit_lock:
                edit, edited, gates, messages = await asyncio.to_thread(work, self.zone, self._feet())
                if edit != Edit():
                    was, self.gate_openings = self.zone, gates
                    self._become(was.with_items_of(edited))  # portals may have been fired meanwhile
                    self._broadcast(messages)
                    afterwards(was, edit)
                return edit
        finally:
            self._edits_waiting -= 1

    def _broadcast(self, messages: list[bytes]) -> None:
        for viewer in self.viewers:
            viewer.send(*messages)
            viewer.confirm()

    def _become(self, zone: Zone) -> None:
        was, self.zone = self.zone, zone
        for player in self.players:
            if player.avatar:
                player.avatar.unsettle(zone, was)
                self.show(player)

    def _feet(self) -> dict[str, Vec]:
        return {player.name: player.avatar.body.position for player in self.players if player.avatar}


def chunks(zone: str, edit: Edit) -> list[bytes]:
    """An edit as messages. All that it removes goes in the first, since a moved item comes back under its id."""
    return [
        codec.notification(Items(zone, () if start else edit.removed, edit.added[start : start + CHUNK_ITEMS]))
        for start in range(0, max(len(edit.added), 1), CHUNK_ITEMS)
    ]
