"""The slash commands that take a player somewhere: /visit, /meet, /home, /unstuck and /tp."""

import math
import time
from contextlib import suppress
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import is_copy, original_of
from warpgarden_shared.geometry import Vec
from warpgarden_shared.movement.body import standing
from warpgarden_shared.zones.player_zones import home_of

from ...gameplay.meetings import Meetings, beside
from ...gameplay.teleports import Teleports
from ...messaging.nodes import Nodes
from ...places.privacy import Privacy
from ...players.player import Player
from ...players.registry import Players
from ...players.roster import Roster
from ...zones.names import ZoneNames
from ...zones.registry import Zones
from ...zones.spots import arrival, find_spot
from .arguments import owner, vector

STILL_STUCK_SECONDS = 30.0


class Teleport(NamedTuple):
    name: str
    zone: str
    point: Vec


class TravelCommands:
    def __init__(
        self,
        players: Players,
        roster: Roster,
        meetings: Meetings,
        zones: Zones,
        names: ZoneNames,
        privacy: Privacy,
        teleports: Teleports,
        nodes: Nodes,
    ) -> None:
        self._players, self._roster, self._meetings, self._nodes = players, roster, meetings, nodes
        self._zones, self._names, self._privacy, self._teleports = zones, names, privacy, teleports
        nodes.serve(Teleport, self._teleport_own)
        self._unstuck_at: dict[Player, float] = {}
        players.on_leave.append(lambda player: self._unstuck_at.pop(player, None))

    async def visit(self, player: Player, zone: str) -> str:
        live = await self._zones.open(await self._names.resolve(zone))
        body = await arrival(live)
        self._privacy.check_admits(live.zone, player.builder)
        self._teleports.send(player, body)
        return f"You are in {live.name}."

    async def meet(self, player: Player, name: str) -> str:
        other = await self._meetings.locate(name, player.name)
        if player.avatar and other.name == player.name:
            raise Refused("invalid", "That is you.", "Name someone else.")
        if is_copy(other.body.zone):
            course = original_of(other.body.zone)
            raise Refused(
                "forbidden", f"{other.name} is playing a course.", f"/play {course} {other.name} asks them in."
            )
        live = await self._zones.open(other.body.zone)
        if not (other.may_be_approached(live) and other.body.grounded):
            return await self.visit(player, live.name)
        body = await beside(live, other.body, other.yaw + 180, live.feet().values())
        self._privacy.check_admits(live.zone, player.builder)
        self._teleports.send(player, body)
        return f"You are with {other.name} in {live.name}."

    async def home(self, player: Player) -> str:
        return await self.visit(player, home_of(owner(player)))

    async def unstuck(self, player: Player) -> str:
        """It needs no disk and no rights. Someone may have walled in the point of arrival, so it has a second step."""
        now = time.monotonic()
        again, self._unstuck_at[player] = now < self._unstuck_at.get(player, -math.inf) + STILL_STUCK_SECONDS, now
        live = await self._zones.open(player.zone)
        with live.kept_loaded():
            body = await arrival(live)
            if again and player.avatar and math.dist(player.avatar.body.position, body.position) < 5:
                with suppress(Refused):
                    at_home = live.name == home_of(player.name)
                    return await self.visit(player, self._names.spawn if at_home else home_of(player.name))
        if player.zone == live.name:  # or they were sent elsewhere meanwhile
            self._teleports.send(player, body)
        return f"You are where players arrive in {player.zone}. If you are still stuck, do that again."

    async def teleport(self, player: Player, name: str, typed: str, *coordinates: str) -> str:
        point, zone = vector(coordinates), await self._names.resolve(typed)
        return await self._nodes.call(self._roster.named(name).node, Teleport(name, zone, point), str)

    async def _teleport_own(self, request: Teleport, sender: int) -> str:
        live, point = await self._zones.open(request.zone), request.point
        target, zone, shape = self._players.named(request.name), live.zone, live.zone.shape
        if not shape.contains(point if shape.height(point) > 0 else shape.ground(point)):
            raise Refused("invalid", f"That point is outside {zone.name}, a {shape}.")
        was = target.require_avatar().body if target.zone == zone.name else None
        self._teleports.send(target, standing(zone, await find_spot(live, point), was), keeps_aim=True)
        return f"{target.name} is in {zone.name}."
