"""A loaded zone: who is in it or sees into it, and the changes that they must hear of."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from warpgarden_shared import rpc
from warpgarden_shared.body import Body, standing
from warpgarden_shared.collision import free_spot
from warpgarden_shared.geometry import Vec
from warpgarden_shared.placement import spawn_point
from warpgarden_shared.portals import Portal
from warpgarden_shared.protocol import CHUNK_ITEMS, Items
from warpgarden_shared.snapshot import pack_player
from warpgarden_shared.zone import Edit, Zone

from ..store.database import Database
from .interest import Figure, Figures

if TYPE_CHECKING:
    from .player import Player

Plan = Callable[[Zone, Mapping[str, Vec]], Edit]


class LiveZone:
    def __init__(self, zone: Zone, database: Database) -> None:
        self.name = zone.name
        self.zone = zone
        self.players: list[Player] = []
        self.viewers: list[Player] = []  # those who hold it: its players, and whoever is a portal away
        self.avatars, self.props = Figures(), Figures()
        self._database = database
        self._edit_lock = asyncio.Lock()
        self._edits_waiting = 0

    @property
    def idle(self) -> bool:
        return not (self.viewers or self.zone.openings or self._edits_waiting)

    def arrival(self) -> Body:
        """A body at the spawn point, or beside whoever stands on it."""
        return standing(self.zone, free_spot(self.zone, spawn_point(self.zone), avoid=self._feet().values()))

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
            row = avatar.row
            self.avatars.show(avatar.number, Figure(player.name, row.pose.position, pack_player(row, self.zone.shell)))

    def set_portals(self, portals: Iterable[Portal]) -> None:
        self._become(self.zone.with_portals(portals))

    async def edit(self, plan: Plan, afterwards: Callable[[LiveZone, Edit], None]) -> Edit:
        """Check an edit and commit it off the tick's thread, and only then apply and broadcast it."""
        self._edits_waiting += 1
        try:
            async with self._edit_lock:
                edit, edited = await asyncio.to_thread(self._commit, plan, self.zone, self._feet())
                if edit != Edit():
                    # Portals may have been fired meanwhile.
                    self._become(edited.with_portals(opening.portal for opening in self.zone.openings))
                    messages = chunks(self.name, edit)
                    for viewer in self.viewers:
                        viewer.send(*messages)
                        viewer.confirm()
                    afterwards(self, edit)
                return edit
        finally:
            self._edits_waiting -= 1

    def _commit(self, plan: Plan, zone: Zone, feet: Mapping[str, Vec]) -> tuple[Edit, Zone]:
        edit = plan(zone, feet)
        if edit == Edit():
            return edit, zone
        edit = self._database.commit(edit)
        return edit, zone.edited(edit)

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
        rpc.notification(Items(zone, () if start else edit.removed, edit.added[start : start + CHUNK_ITEMS]))
        for start in range(0, max(len(edit.added), 1), CHUNK_ITEMS)
    ]
