"""The requests that edit a zone. Its keeper checks and commits each, in `building/edits.py`."""

from warpgarden_shared.building.blueprints import Target
from warpgarden_shared.building.gates import GateLink
from warpgarden_shared.building.layout_file import Layout, LayoutEntry
from warpgarden_shared.building.layout_import import LoadReport, dropped_wires, lost_wires
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import Vec
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.results import GateChoice
from warpgarden_shared.zones.behaviours import has_writing
from warpgarden_shared.zones.reshaping import Reshaping
from warpgarden_shared.zones.shape import AnyShape
from warpgarden_shared.zones.zone import MAX_ITEMS, Item

from ...audit import AuditLog
from ...building.gate_links import GateLinks
from ...building.history import History
from ...keeper_channel import edit_requests
from ...keeper_channel.channel import KeeperChannel
from ...keeper_channel.edit_requests import EditRequest, EditResult
from ...players.chat import ChatRoom
from ...players.player import Player
from ...players.registry import Players
from ...zones.registry import Zones
from ..dispatch import handles
from .saving import SavingHandlers


class EditHandlers:
    def __init__(self, zones: Zones, channel: KeeperChannel, history: History, chat: ChatRoom) -> None:
        self._zones, self._channel, self._history, self._chat = zones, channel, history, chat

    @handles(requests.Place)
    async def place(self, player: Player, request: requests.Place) -> Item:
        edit = edit_requests.PlaceItem(player.builder, request.kind, request.tint, _target(request), request.fit)
        return (await self._edit(player, edit))[0]

    @handles(requests.Fill)
    async def fill(self, player: Player, request: requests.Fill) -> list[int]:
        start, end = _target(request), Vec(*request.end)
        edit = edit_requests.FillItems(player.builder, request.kind, request.tint, start, end)
        return [item.id for item in await self._edit(player, edit)]

    @handles(requests.Move)
    async def move(self, player: Player, request: requests.Move) -> Item:
        moved = await self._edit(player, edit_requests.MoveItems(player.builder, request.items, _target(request)))
        return next(item for item in moved if item.id == request.items[0])

    @handles(requests.Copy)
    async def copy(self, player: Player, request: requests.Copy) -> list[int]:
        copies = await self._edit(player, edit_requests.CopyItems(player.builder, request.items, _target(request)))
        return [item.id for item in copies]

    @handles(requests.Remove)
    async def remove(self, player: Player, request: requests.Remove) -> None:
        await self._edit(player, edit_requests.RemoveItems(player.builder, request.items))

    @handles(requests.Paint)
    async def paint(self, player: Player, request: requests.Paint) -> None:
        await self._edit(player, edit_requests.PaintItems(player.builder, request.items, request.tint))

    @handles(requests.Configure)
    async def configure(self, player: Player, request: requests.Configure) -> Item:
        if has_writing(request.settings):
            self._chat.check_may_speak(player)
        zone = player.zone
        changed = await self._edit(player, edit_requests.ConfigureItem(player.builder, *request))
        return changed[0] if changed else player.builder.take((await self._zones.open(zone)).zone, request.item)

    @handles(requests.Wire)
    async def wire(self, player: Player, request: requests.Wire) -> None:
        await self._edit(player, edit_requests.WireItems(player.builder, *request, is_wired=True))

    @handles(requests.Unwire)
    async def unwire(self, player: Player, request: requests.Unwire) -> None:
        await self._edit(player, edit_requests.WireItems(player.builder, *request, is_wired=False))

    @handles(requests.Undo)
    async def undo(self, player: Player, request: requests.Undo) -> str:
        return await self._history.take_back(player.builder, "undo")

    @handles(requests.Redo)
    async def redo(self, player: Player, request: requests.Redo) -> str:
        return await self._history.take_back(player.builder, "redo")

    async def _edit(self, player: Player, request: EditRequest) -> tuple[Item, ...]:
        """Returns the items that it added or changed."""
        return (await self._channel.ask(player.zone, request, EditResult)).edit.added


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
        stamp = edit_requests.StampLayout(player.builder, self.take_upload(player, request.surface), _target(request))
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


class GateHandlers:
    def __init__(self, zones: Zones, links: GateLinks, saving: SavingHandlers) -> None:
        self._zones, self._links, self._saving = zones, links, saving

    @handles(requests.LinkGates)
    async def link(self, player: Player, request: requests.LinkGates) -> None:
        await self._links.link(player.builder, request.gate, request.other)

    @handles(requests.Unlink)
    async def unlink(self, player: Player, request: requests.Unlink) -> None:
        await self._links.unlink(player.builder, request.gate)

    @handles(requests.Links)
    async def links(self, player: Player, request: requests.Links) -> tuple[GateLink, ...]:
        await self._saving.check_may_save(player, zone := player.zone)  # every released client asks this to save
        return (await self._zones.open(zone)).links

    @handles(requests.Gates)
    async def gates(self, player: Player, request: requests.Gates) -> list[GateChoice]:
        return await self._links.linkable(player.builder, player.zone)


def _target(request: requests.Place | requests.Fill | requests.Move | requests.Copy | requests.Stamp) -> Target:
    return Target(Vec(*request.position), request.turn, request.snap)
