"""The requests that upload a layout, and load or stamp it."""

from warpgarden_shared.building.layout_file import Layout, LayoutEntry
from warpgarden_shared.building.layout_import import LoadReport, dropped_wires, lost_wires
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import requests
from warpgarden_shared.zones.behaviours import has_writing
from warpgarden_shared.zones.reshaping import Reshaping
from warpgarden_shared.zones.shape import AnyShape
from warpgarden_shared.zones.zone import MAX_ITEMS

from ...audit import AuditLog
from ...building.gate_links import GateLinks
from ...keeper_channel import edit_requests
from ...keeper_channel.channel import KeeperChannel
from ...keeper_channel.edit_requests import EditResult
from ...players.chat import ChatRoom
from ...players.player import Player
from ...players.registry import Players
from ..dispatch import handles
from .edits import target_of


class LayoutHandlers:
    """A layout is uploaded in chunks, and then loaded or stamped."""

    def __init__(
        self, players: Players, chat: ChatRoom, channel: KeeperChannel, links: GateLinks, audit: AuditLog
    ) -> None:
        self._chat, self._channel, self._links, self._audit = chat, channel, links, audit
        self._uploads: dict[Player, list[LayoutEntry]] = {}
        self._terrains: dict[Player, dict[int, bytes]] = {}
        players.on_leave.append(lambda player: self._uploads.pop(player, None))
        players.on_leave.append(lambda player: self._terrains.pop(player, None))

    @handles(requests.Upload)
    async def upload(self, player: Player, request: requests.Upload) -> None:
        entries = [] if request.offset == 0 else self._uploads.get(player)
        if entries is None or request.offset != len(entries):
            raise Refused("invalid", "That chunk does not follow the last one.", "Start again from offset 0.")
        if request.offset + len(request.entries) > MAX_ITEMS:
            del self._uploads[player]
            raise Refused("limit", f"A layout has at most {MAX_ITEMS:,} items.")
        entries += request.entries
        self._uploads[player] = entries
        self._terrains[player] = {}

    @handles(requests.UploadTerrain)
    async def upload_terrain(self, player: Player, request: requests.UploadTerrain) -> None:
        if player not in self._uploads:
            raise Refused("invalid", "Upload a layout's entries first.")
        self._terrains[player].update(request.patches)

    @handles(requests.Load)
    async def load(self, player: Player, request: requests.Load) -> LoadReport | None:
        zone, builder, layout = player.zone, player.builder, self.take_upload(player, request.surface)
        if request.zone != zone:
            raise Refused("invalid", f"You are no longer in {request.zone}.")
        load = edit_requests.LoadLayout(builder, layout, request.merge, request.dry_run)
        result = await self._channel.ask(zone, load, EditResult)
        if player.admin and not request.dry_run:
            self._audit.write(f"{player.name} loaded a layout in {zone}")
        await self._links.restore(zone, builder, result.links)
        return result.report

    @handles(requests.Stamp)
    async def stamp(self, player: Player, request: requests.Stamp) -> list[int]:
        stamp = edit_requests.StampLayout(player.builder, self.take_upload(player, request.surface), target_of(request))
        added = (await self._channel.ask(player.zone, stamp, EditResult)).edit.added
        if (note := dropped_wires(lost_wires(stamp.layout.entries))) and player.present:
            self._chat.tell(player, note)
        return [item.id for item in added]

    def take_upload(self, player: Player, surface: AnyShape | None) -> Layout:
        entries = self._uploads.pop(player, None)
        if entries is None:  # never taken for an empty layout, which would clear the zone
            raise Refused("invalid", "Upload a layout first.")
        if any(has_writing(it.settings) for it in entries):
            self._chat.check_may_speak(player)
        if (patches := self._terrains.pop(player, None)) and surface:
            if not (ground := Reshaping(surface, tuple(patches.items()))).fits(surface):
                raise Refused("invalid", f"That terrain has patches that a {surface} does not.")
            surface = ground.applied(None)
        return Layout(surface, tuple(entries))
