"""A zone's items as arrays, with what the cut-away needs to know of each."""

import math

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from warpgarden_shared.geometry import FORWARD, UP, Box, Vec, xyz
from warpgarden_shared.visibility.arrays import axes_of
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.catalogue import Kind
from warpgarden_shared.zones.zone import Item, Zone

from ...render.culling import Mask

STOREY_METRES = 3.2
STOREY_SLACK_METRES = 0.45  # what is this little below a storey's level belongs to it
MIN_WALL_METRES = 2.0  # a lower one, such as a railing, hides nothing
HUNG_METRES = 0.4  # over the foot of a wall; what is lower stands on the floor
TOUCH_METRES, GATE_TOUCH_METRES = 0.03, 0.5
ROOM_METRES = 8.0  # walls that are this close enclose a room, even with no floor
HOUSE_METRES = 5.0  # along the ground; pieces that are this close belong to one house

_ROWS_AT_ONCE = 256
_NO_HOST = 0


class ItemTable:
    """Each array has a row for each item. What takes rays is worked out when it is first asked for."""

    def __init__(self, zone: Zone) -> None:
        self.zone, self._items = zone, list(zone.items.values())
        items = self._items
        self.ids = np.array([it.id for it in items], np.int64)
        self.origins = np.array([it.position for it in items], float).reshape(-1, 3)
        axes = axes_of(np.array([it.rotation for it in items], float).reshape(-1, 4))
        self.ups, self.backs = axes[:, 1], axes[:, 2]
        self.heights = np.array([zone.shape.height(Vec(*it.position)) for it in items], float)
        traits = {name: _traits(zone.catalogue[name]) for name in {it.kind for it in items}}
        table = np.array([traits[it.kind] for it in items], np.bool).reshape(-1, 4)
        self.is_wall, self.is_structure, self.covers, is_gate = table.T
        heights = self._over_ground_floors() if zone.shape.is_uneven else self.heights
        self.storeys = np.maximum((heights + STOREY_SLACK_METRES) // STOREY_METRES, 0).astype(int) + 1
        self._may_hang = ~self.is_structure & (self.covers | is_gate | (self.heights > HUNG_METRES))
        self._walls = frozenset(self.ids[self.is_wall].tolist())
        self._faces = zone.shape.slabs
        self._hosts, self._has_host_row = np.zeros(len(items), np.int64), ~self._may_hang
        self._indoors, self._has_indoors_row = np.zeros((len(items), 2), np.bool), ~self.is_wall

    def among(self, ids: set[int]) -> Mask:
        return np.isin(self.ids, list(ids))

    def lowest_storey(self, ids: set[int]) -> int:
        """Of some items. The ground's is 1."""
        return int(min(self.storeys[self.among(ids)], default=1))

    def near(self, point: Vec, reach: float) -> Mask:
        offsets = self.origins - xyz(point)
        near: Mask = np.vecdot(offsets, offsets) < reach**2
        return near

    def sides(self, point: Vec) -> Floats:
        """How far a point is behind each item, or before it if negative."""
        sides: Floats = np.vecdot(xyz(point) - self.origins, self.backs)
        return sides

    def indoors(self, rows: Mask) -> NDArray[np.bool]:
        """For those of the rows that are walls, whether there is a room before each, and whether there is behind."""
        for row in (rows & ~self._has_indoors_row).nonzero()[0]:
            self._indoors[row], self._has_indoors_row[row] = self._rooms_beside(self._items[row]), True
        return self._indoors

    def hanging_on(self, cut: Mask, eye: Vec, rows: Mask) -> Mask:
        """Those of the rows that are on an item which is cut, or on a face of the room that the eye is outside."""
        for row in (rows & ~self._has_host_row).nonzero()[0]:
            self._hosts[row], self._has_host_row[row] = self._host_of(self._items[row]), True
        inside = self.zone.shape.confine(eye)
        faces = [~number for number, face in enumerate(self._faces) if _is_beyond(face, eye, inside)]
        return np.isin(self._hosts, [*self.ids[cut].tolist(), *faces]) & rows

    def _over_ground_floors(self) -> Floats:
        """Each item's height over the lowest piece near it, if that is less than over the ground.

        A ground floor may be high over a slope or a pond's bed.
        """
        heights, radii = self.heights.copy(), np.linalg.norm(self.origins, axis=1)
        ups, least = self.origins / radii[:, None], math.cos(HOUSE_METRES * self.zone.shape.curvature)
        (high,) = (heights + STOREY_SLACK_METRES >= STOREY_METRES).nonzero()
        for rows in np.array_split(high, len(high) // _ROWS_AT_ONCE + 1):
            is_near = ups[rows] @ ups[self.is_structure].T > least
            lowest = np.where(is_near, radii[self.is_structure], np.inf).min(axis=1, initial=np.inf)
            heights[rows] = np.where(lowest < np.inf, np.minimum(heights[rows], radii[rows] - lowest), heights[rows])
        return heights

    def _rooms_beside(self, wall: Item) -> list[bool]:
        zone, (base, rotation) = self.zone.as_built, wall.pose
        up, ways = rotation * UP, [rotation * FORWARD, rotation * -FORWARD]
        below = (zone.ray(base + way + up * 0.1, -up, 0.4) for way in ways)
        floors = [hit is not None and hit.item is not None for hit in below]
        if any(floors):
            return floors
        opposite = (zone.ray(base + way * 0.3 + up * 2.7, way, ROOM_METRES) for way in ways)
        return [hit is not None and hit.item in self._walls for hit in opposite]

    def _host_of(self, item: Item) -> int:
        """The id of the item that it hangs on or, for a room's face, the complement of that face's number."""
        kind, origin = self.zone.catalogue[item.kind], Vec(*item.position)
        bounds, gap = kind.bounds(item.pose), GATE_TOUCH_METRES if kind.gate else TOUCH_METRES
        faces = [(~number, face) for number, face in enumerate(self._faces)]
        boxes = [(it.item, it) for it in self.zone.near(origin) if it.item != item.id]
        if kind.covers:
            under = origin - item.pose.rotation * UP * TOUCH_METRES
            return next((host for host, box in boxes + faces if _is_in(box, under)), _NO_HOST)
        hung_on = [it for it in boxes if it[0] in self._walls and self._is_up(self.zone.items[it[0]], origin)]
        return next((host for host, box in hung_on + faces if _touches(bounds, box, gap)), _NO_HOST)

    @staticmethod
    def _is_up(wall: Item, point: Vec) -> bool:
        base, rotation = wall.pose
        return glm.dot(point - base, rotation * UP) > HUNG_METRES


def _traits(kind: Kind) -> tuple[bool, ...]:
    is_thin = kind.snap is not None and kind.snap.size[0] > 0 and kind.snap.size[1] == 0
    is_tall = max(it.at[1] + it.size[1] / 2 for it in kind.solids) >= MIN_WALL_METRES
    is_wall = kind.is_structure and is_thin and is_tall and kind.traits.passable != "always"
    return is_wall, kind.is_structure, kind.covers, kind.gate is not None


def _is_beyond(face: Box, eye: Vec, inside: Vec) -> bool:
    """Whether an eye has left a room by one of its faces. `inside` is the room's nearest point."""
    across = min(range(3), key=lambda axis: face.half[axis])
    return (eye[across] - inside[across]) * face.centre[across] > 0


def _is_in(box: Box, point: Vec) -> bool:
    return glm.distance(box.closest(point), point) < 1e-6


def _touches(bounds: Box, box: Box, gap: float) -> bool:
    way = box.closest(bounds.centre) - bounds.centre
    distance = glm.length(way)
    return distance < 1e-6 or distance < bounds.reach(way / distance) + gap
