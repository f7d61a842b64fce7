"""The requests and the slash commands about a player's rooms."""

import math

from warpgarden_shared.building.rooms import DEFAULT_SIZE, MAX_ROOMS, checked_name, checked_shape
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import Pose, turned
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.results import RoomSummary
from warpgarden_shared.text import counted, number_of
from warpgarden_shared.zones.player_zones import owner_of, room_of
from warpgarden_shared.zones.shape import Room

from ..building.gate_links import GateLinks
from ..places.privacy import Privacy
from ..players.accounts import Accounts
from ..players.chat import ChatRoom
from ..players.player import Player
from ..rooms.rooms import Rooms
from ..zones.names import ZoneNames
from ..zones.registry import Zones
from .dispatch import handles
from .slash.arguments import owner
from .slash.travel import TravelCommands

SAME_SPOT = 10.0  # metres within which a gate to a room makes a second one pointless


class RoomHandlers:
    """A command names a room as its owner does, or in full as `room:OWNER/NAME`, which lets admins act on any."""

    def __init__(
        self,
        rooms: Rooms,
        zones: Zones,
        names: ZoneNames,
        accounts: Accounts,
        privacy: Privacy,
        links: GateLinks,
        travel: TravelCommands,
        chat: ChatRoom,
    ) -> None:
        self._rooms, self._zones, self._names, self._accounts = rooms, zones, names, accounts
        self._privacy, self._links, self._travel, self._chat = privacy, links, travel, chat

    @handles(requests.Rooms)
    async def summaries(self, player: Player, request: requests.Rooms) -> tuple[RoomSummary, ...]:
        return await self._rooms.summaries(owner(player))

    @handles(requests.MakeRoom)
    async def make(self, player: Player, request: requests.MakeRoom) -> str:
        self._chat.check_may_speak(player)  # others read a room's name
        room = room_of(owner(player), checked_name(request.name))
        await self._rooms.make(room, checked_shape(request.size))
        return room

    async def room(self, player: Player, typed: str, *sides: str) -> str:
        meant, shape = await self._meant(player, typed), _shape(sides)
        if (room := await self._rooms.find(*meant)) is None:
            self._chat.check_may_speak(player)
            await self._rooms.make(room := room_of(*meant), shape)
            return f"You have made a {shape} m. {await self._travel.visit(player, room)}"
        if not sides:
            return await self._travel.visit(player, room)
        await self._rooms.resize(room, shape)
        return f"{room} is now a {shape} m."

    async def rooms(self, player: Player, name: str | None = None) -> str:
        whose = (await self._accounts.named(name)).name if name else owner(player)
        if whose != player.name and not player.admin:
            raise Refused("forbidden", f"Only {whose} and admins may list {whose}'s rooms.")
        rooms = await self._rooms.summaries(whose)
        if not rooms:
            return "You have no rooms. /room NAME makes one." if whose == player.name else f"{whose} has no rooms."
        lines = (f"{it.zone} is a {Room(size=it.size)} m, with {counted(it.items, 'item')}." for it in rooms)
        return "\n".join([*lines, f"That is {len(rooms)} of {MAX_ROOMS}."])

    async def rename(self, player: Player, typed: str, name: str) -> str:
        self._chat.check_may_speak(player)
        room = await self._existing(player, typed)
        new = room_of(owner_of(room) or "", checked_name(name))
        if new == room:
            return f"{room} has that name already."
        await self._rooms.rename(player, room, new)
        return f"{room} is now {new}."

    async def delete(self, player: Player, typed: str, word: str | None = None) -> str:
        if word and word.lower() != "confirm":
            raise Refused("invalid", "Usage: /deleteroom NAME [confirm]")
        room = await self._existing(player, typed)
        coins = await self._rooms.delete(player, room, confirmed=bool(word))
        paid = f" Those who bought its items have their {counted(coins, 'coin')} back." if coins else ""
        return f"{room} is deleted.{paid}"

    async def gate(self, player: Player, typed: str) -> str:
        room, avatar = await self._existing(player, typed), player.require_avatar()
        body, here = avatar.body, self._zones.live(player.zone)
        if here.name == room:
            raise Refused("invalid", "You are in that room.", "Stand where the other gate should be.")
        player.builder.check_may_build(here.zone)
        gates = (here.zone.items.get(link.gate) for link in here.links if link.zone == room)
        if any(gate and math.dist(gate.position, body.position) < SAME_SPOT for gate in gates):
            raise Refused("blocked", f"A gate beside you leads to {room} already.")
        feet = Pose(body.position, body.frame * turned(avatar.aim[0]))
        await self._links.join_room(player.builder, room, here.name, feet)
        shut = " It stays shut while either place is closed." if self._privacy.shuts(here.name, room) else ""
        return f"The new gate leads to {room}.{shut}"

    async def _meant(self, player: Player, typed: str) -> tuple[str, str]:
        """A room's owner and name."""
        whose, name = await self._names.parse_room(typed) or (owner(player), checked_name(typed))
        if whose != player.name and not player.admin:
            raise Refused("forbidden", f"That room is {whose}'s.", f"/visit {room_of(whose, name)} takes you there.")
        return whose, name

    async def _existing(self, player: Player, typed: str) -> str:
        whose, name = await self._meant(player, typed)
        if (room := await self._rooms.find(whose, name)) is None:
            raise Refused("not_found", f"{whose} has no room called {name}.", "/rooms lists them.")
        return room


def _shape(sides: tuple[str, ...]) -> Room:
    for word in sides:
        if math.isnan(number_of(word)):
            raise Refused("invalid", f"{word!r} is no number of metres.", "Give a width, height and depth, as 16 6 16.")
    width, height, depth = map(number_of, sides) if sides else DEFAULT_SIZE
    return checked_shape((width, height, depth))
