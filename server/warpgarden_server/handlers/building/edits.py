"""The requests that edit a zone. Its keeper checks and commits each, in `building/edits.py`."""

from warpgarden_shared.building.blueprints import Target
from warpgarden_shared.geometry import Vec
from warpgarden_shared.protocol import requests
from warpgarden_shared.zones.behaviours import has_writing
from warpgarden_shared.zones.zone import Item

from ...building.history import History
from ...keeper_channel import edit_requests
from ...keeper_channel.channel import KeeperChannel
from ...keeper_channel.edit_requests import EditRequest, EditResult
from ...players.chat import ChatRoom
from ...players.player import Player
from ...zones.registry import Zones
from ..dispatch import handles


class EditHandlers:
    def __init__(self, zones: Zones, channel: KeeperChannel, history: History, chat: ChatRoom) -> None:
        self._zones, self._channel, self._history, self._chat = zones, channel, history, chat

    @handles(requests.Place)
    async def place(self, player: Player, request: requests.Place) -> Item:
        edit = edit_requests.PlaceItem(player.builder, request.kind, request.tint, target_of(request), request.fit)
        return (await self._edit(player, edit))[0]

    @handles(requests.Fill)
    async def fill(self, player: Player, request: requests.Fill) -> list[int]:
        start, end = target_of(request), Vec(*request.end)
        edit = edit_requests.FillItems(player.builder, request.kind, request.tint, start, end)
        return [item.id for item in await self._edit(player, edit)]

    @handles(requests.Move)
    async def move(self, player: Player, request: requests.Move) -> Item:
        moved = await self._edit(player, edit_requests.MoveItems(player.builder, request.items, target_of(request)))
        return next(item for item in moved if item.id == request.items[0])

    @handles(requests.Copy)
    async def copy(self, player: Player, request: requests.Copy) -> list[int]:
        copies = await self._edit(player, edit_requests.CopyItems(player.builder, request.items, target_of(request)))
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


def target_of(request: requests.Place | requests.Fill | requests.Move | requests.Copy | requests.Stamp) -> Target:
    return Target(Vec(*request.position), request.turn, request.snap)
