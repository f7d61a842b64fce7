"""A loaded zone: who is in it, its share of the tick, and its edits."""

import asyncio
from collections.abc import Callable, Mapping

from warpgarden_shared import rpc
from warpgarden_shared.collision import free_spot, is_free
from warpgarden_shared.geometry import Vec
from warpgarden_shared.movement import Body, Speeds, checked_footing, standing
from warpgarden_shared.placement import spawn_point
from warpgarden_shared.protocol import CHUNK_ITEMS, Enter, Items
from warpgarden_shared.snapshot import pack_row
from warpgarden_shared.zone import Edit, Zone

from ..store.database import Database
from .avatar import Avatar
from .interest import Crowd, Figure, Interest
from .player import Player

INTEREST_TICKS = 5  # between choices of who is nearest

Plan = Callable[[Zone, Mapping[str, Vec]], Edit]


class LiveZone:
    def __init__(self, zone: Zone, database: Database) -> None:
        self.name = zone.name
        self.zone = zone
        self.players: list[Player] = []
        self._database = database
        self._figures: dict[int, Figure] = {}
        self._ticks = 0
        self._edit_lock = asyncio.Lock()
        self._edits_waiting = 0

    @property
    def idle(self) -> bool:
        return not self.players and not self._edits_waiting

    def arrival(self) -> Body:
        """A body at the spawn point, or beside whoever stands on it."""
        taken = (figure.position for figure in self._figures.values())
        return standing(self.zone, free_spot(self.zone, spawn_point(self.zone), avoid=taken))

    def add(self, player: Player) -> None:
        """Take a player in, and send them all that is here."""
        zone = self.zone
        self.players.append(player)
        player.zone, player.arriving, player.interest = self, True, Interest()
        player.tell(Enter(zone.name, zone.shell.model_dump(), zone.open_to_all))
        for chunk in _chunks(Edit(added=tuple(zone.items.values()))):
            player.outbox.send(chunk)
        if player.avatar:
            self.announce(player, player.avatar)
        self._choose_interest([player])
        if snapshot := player.interest.snapshot(self._figures):
            player.tell(snapshot)

    def discard(self, player: Player) -> None:
        self.players.remove(player)
        if player.avatar:
            del self._figures[player.avatar.number]

    def announce(self, player: Player, avatar: Avatar) -> None:
        """Make known a body that the server has overruled."""
        player.tell(avatar.report())
        self._show(player, avatar)

    def tick(self, speeds: Speeds) -> None:
        for player in self.players:
            if avatar := player.avatar:
                before = avatar.body
                if report := avatar.tick(self.zone, speeds):
                    player.tell(report)
                if avatar.body is not before:
                    self._show(player, avatar)
        self._ticks += 1
        if self._ticks % INTEREST_TICKS == 0:
            self._choose_interest(self.players)
        for player in self.players:
            outbox = player.outbox
            outbox.tick()
            player.arriving = player.arriving and not outbox.drained
            if not (player.arriving or outbox.congested) and (snapshot := player.interest.snapshot(self._figures)):
                outbox.send_ahead(rpc.notification(snapshot))

    async def edit(self, plan: Plan) -> Edit:
        """Check an edit and commit it off the tick's thread, and only then apply and broadcast it."""
        self._edits_waiting += 1
        try:
            async with self._edit_lock:
                feet = {figure.name: figure.position for figure in self._figures.values()}
                edit, self.zone = await asyncio.to_thread(self._commit, plan, feet)
                if edit != Edit():
                    self._broadcast(edit)
                return edit
        finally:
            self._edits_waiting -= 1

    def _commit(self, plan: Plan, feet: Mapping[str, Vec]) -> tuple[Edit, Zone]:
        edit = plan(self.zone, feet)
        if edit == Edit():
            return edit, self.zone
        edit = self._database.commit(edit)
        return edit, self.zone.edited(edit)

    def _broadcast(self, edit: Edit) -> None:
        chunks = _chunks(edit)
        for player in self.players:
            for chunk in chunks:
                player.outbox.send(chunk)
            if player.avatar:
                self._unsettle(player, player.avatar)

    def _unsettle(self, player: Player, avatar: Avatar) -> None:
        """Dig out a body that an edit has buried, or drop one whose floor it took."""
        body = avatar.body
        if not is_free(self.zone, body.position):
            avatar.put(standing(self.zone, free_spot(self.zone, body.position), body))
        elif (falling := checked_footing(body, self.zone)) is not body:
            avatar.put(falling, teleport=False)
        else:
            return
        self.announce(player, avatar)

    def _show(self, player: Player, avatar: Avatar) -> None:
        row = pack_row(avatar.row, self.zone.shell)
        self._figures[avatar.number] = Figure(player.name, avatar.body.position, row)

    def _choose_interest(self, players: list[Player]) -> None:
        crowd = Crowd(self._figures)
        for player in players:
            avatar = player.avatar
            point = avatar.body.position if avatar else self.zone.shell.home
            player.interest.wanted = crowd.nearest(point, but=avatar.number if avatar else None)


def _chunks(edit: Edit) -> list[bytes]:
    """An edit as messages. All that it removes goes in the first, since a moved item comes back under its id."""
    starts = range(0, max(len(edit.added), 1), CHUNK_ITEMS)
    return [
        rpc.notification(
            Items(
                () if start else edit.removed,
                edit.added[start : start + CHUNK_ITEMS],
                more=start != starts[-1],
            )
        )
        for start in starts
    ]
