"""A session's calls that edit a zone."""

from collections.abc import Iterable
from typing import Literal

from warpgarden_shared.building.blueprints import Target
from warpgarden_shared.building.brushes import SculptTool
from warpgarden_shared.building.patterns import items_between
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import Vec
from warpgarden_shared.protocol import requests
from warpgarden_shared.zones.behaviours import Value
from warpgarden_shared.zones.terrain import GroundSurface
from warpgarden_shared.zones.zone import Item

from ..world.replica import described
from .base import Calls, checked_point

Ids = int | Iterable[int]


class BuildingCalls(Calls):
    async def place(
        self,
        kind: str,
        position: Iterable[float],
        turn: float = 0,
        *,
        snap: bool = False,
        tint: str | None = None,
        fit: bool = False,
    ) -> Item:
        """Stand a new item on the first surface at or below a point, or `snap` it to a neighbour or the grid."""
        return self._described(
            await self._server.request(requests.Place(kind, checked_point(position), float(turn), snap, tint, fit))
        )

    async def fill(
        self,
        kind: str,
        start: Iterable[float],
        end: Iterable[float],
        turn: float = 0,
        *,
        snap: bool = True,
        tint: str | None = None,
    ) -> list[int]:
        """Drag floors, a roof, walls, a fence or plants from one point to another, as one edit. Returns their ids."""
        return list(
            await self._server.request(
                requests.Fill(kind, checked_point(start), checked_point(end), float(turn), snap, tint)
            )
        )

    def items_between(self, start: Iterable[float], end: Iterable[float], turn: float = 0) -> list[int]:
        """The ids of the items over the rectangle of ground that has those two corners."""
        corner = Target(Vec(*checked_point(start)), float(turn))
        return [item.id for item in items_between(self.replica.zone, corner, Vec(*checked_point(end)))]

    async def move(self, id: Ids, position: Iterable[float], turn: float = 0, *, snap: bool = False) -> Item:
        """Seat an item anew, or several by the first, with what stands on them. `turn` is added to their own."""
        return self._described(
            await self._server.request(requests.Move(_ids(id), checked_point(position), float(turn), snap))
        )

    async def copy(self, id: Ids, position: Iterable[float], turn: float = 0, *, snap: bool = False) -> list[int]:
        return list(await self._server.request(requests.Copy(_ids(id), checked_point(position), float(turn), snap)))

    async def remove(self, id: Ids) -> None:
        await self._server.request(requests.Remove(_ids(id)))

    async def paint(self, id: Ids, tint: str | None) -> None:
        await self._server.request(requests.Paint(_ids(id), tint))

    async def configure(self, id: int, **settings: Value) -> Item:
        """Change some of an item's settings, as an edit."""
        for name, value in settings.items():
            if not isinstance(value, bool | int | float | str):
                raise Refused("invalid", f"The setting {name!r} cannot be {value!r:.40}.")
        return self._described(await self._server.request(requests.Configure(id, tuple(settings.items()))))

    async def wire(self, source: int, target: int) -> None:
        await self._server.request(requests.Wire(source, target))

    async def unwire(self, source: int, target: int) -> None:
        await self._server.request(requests.Unwire(source, target))

    async def sculpt(
        self,
        point: Iterable[float],
        tool: SculptTool,
        radius: float = 3,
        amount: float = 1,
        *,
        stroke: int = 0,
        altitude: float | None = None,
    ) -> None:
        """Raise, lower, flatten or smooth the ground. Calls in a row with one `stroke`, other than 0, are one undo."""
        await self._server.request(requests.Sculpt(checked_point(point), tool, radius, amount, stroke, altitude))

    async def paint_ground(
        self, point: Iterable[float], surface: GroundSurface, radius: float = 2, *, stroke: int = 0
    ) -> None:
        await self._server.request(requests.PaintGround(checked_point(point), surface, radius, stroke))

    async def set_planet(
        self, *, theme: str | None = None, radius: float | None = None, water: float | Literal["off"] | None = None
    ) -> None:
        """Change any of those, as one edit."""
        await self._server.request(requests.SetPlanet(theme, radius, water))

    async def decorate(
        self,
        *,
        wallpaper: str | None = None,
        floor: str | None = None,
        ceiling: str | None = None,
        wallpaper_colour: str | None = None,
        floor_colour: str | None = None,
        ceiling_colour: str | None = None,
    ) -> None:
        """Change any of those in my room, as one edit. The colour "default" is a pattern's own."""
        colours = wallpaper_colour, floor_colour, ceiling_colour
        await self._server.request(requests.Decorate(wallpaper, floor, ceiling, *colours))

    async def undo(self) -> str:
        return str(await self._server.request(requests.Undo()))

    async def redo(self) -> str:
        return str(await self._server.request(requests.Redo()))

    async def link(self, gate_id: int, other_gate_id: int) -> None:
        await self._server.request(requests.LinkGates(gate_id, other_gate_id))

    async def unlink(self, gate_id: int) -> None:
        await self._server.request(requests.Unlink(gate_id))

    def _described(self, item: Item) -> Item:
        zone = self.replica.atlas.get(item.zone)
        if zone and zone.catalogue[item.kind].is_crop:
            return item._replace(growth=self.replica.gardens.crop(zone, item).growth)
        return described(zone, item) if zone else item


def _ids(ids: Ids) -> tuple[int, ...]:
    return tuple(ids) if isinstance(ids, Iterable) else (ids,)
