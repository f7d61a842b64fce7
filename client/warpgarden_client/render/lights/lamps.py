"""The point lights of a zone's items and portals, and the choice of those that light a view. No GL here."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from warpgarden_shared.geometry import Vec, xyz
from warpgarden_shared.zones.catalogue import Kind
from warpgarden_shared.zones.zone import Item, Zone

from ..gl.instances import Instances, halo_instances
from ..meshes.mesh import linear

VISIBLE_METRES = 45.0  # lamps farther than this are left out
STRENGTH, PORTAL_LIGHT_METRES = 3.0, 4.5
MAX_HALOS = 100


class ChosenLamps(NamedTuple):
    uniforms: dict[str, object]
    halos: Instances  # of the glow around each lamp


class Lamps:
    """Each row is a lamp: position (3), colour (3), range, halo radius, and whether it flickers."""

    def __init__(self, items_by_kind: Iterable[tuple[Kind, list[Item]]]) -> None:
        lit = [(kind, items) for kind, items in items_by_kind if kind.lights]
        rows = [
            (*xyz(position + rotation * Vec(*it.at)), *linear(it.colour), it.reach, it.halo, it.flickers)
            for kind, items in lit
            for it in kind.lights
            for position, rotation in (item.pose for item in items)
        ]
        self._of_items = self._rows = np.array(rows).reshape(-1, 9)
        self._of_portals = self._of_items[:0]
        owners = [(item.id, kind.traits) for kind, items in lit for _ in kind.lights for item in items]
        self._ids = np.array([id for id, _ in owners], np.int64)
        self._is_lit = self._rests_lit = np.array([it.rests_on or not it.has_state for _, it in owners], np.bool)
        self._switched = frozenset(id for id, it in owners if it.has_state)
        self._flipped: frozenset[int] | None = None

    def switch(self, zone: Zone) -> None:
        """Leave out the lamps of the items that are off."""
        if (flipped := self._switched & zone.flipped) != self._flipped:
            self._flipped, self._is_lit = flipped, self._rests_lit ^ np.isin(self._ids, list(flipped))
            self._rows = np.concatenate((self._of_items[self._is_lit], self._of_portals))

    def add_portals(self, zone: Zone) -> None:
        lights = [(it.pose.position + it.normal * 0.7, 0.3 * Vec(*linear(it.portal.colour))) for it in zone.openings]
        rows = [(*position, *colour, PORTAL_LIGHT_METRES, 0, False) for position, colour in lights]
        self._of_portals = np.array(rows).reshape(-1, 9)
        self._rows = np.concatenate((self._of_items[self._is_lit], self._of_portals))

    def choose(
        self, eye: Vec, focus: Vec, max_count: int, strength: float, time: float, cut: frozenset[int] = frozenset()
    ) -> ChosenLamps | None:
        """Choose the lamps nearest to `focus`. The farthest fade, so that none pops as another takes its place."""
        distances = np.linalg.norm(self._rows[:, :3] - xyz(focus), axis=1)
        order = np.argsort(distances)[:MAX_HALOS]
        if not len(order := order[distances[order] < VISIBLE_METRES]):
            return None
        rows, distances = self._rows[order], distances[order]
        flicker = 1 + 0.07 * rows[:, 8] * (np.sin(11 * time + rows[:, 0]) + math.sin(17 * time))
        colours = rows[:, 3:6] * (strength * flicker)[:, None]
        limit = distances[max_count] if len(rows) > max_count else VISIBLE_METRES
        fades = np.clip((limit - distances[:max_count]) / 4, 0, 1)
        positions = np.column_stack((rows[:max_count, :3] - xyz(eye), rows[:max_count, 6] ** -2))
        uniforms: dict[str, object] = {
            "lamp_count": len(fades),
            "lamp_positions": positions.ravel().tolist(),
            "lamp_colours": (colours[:max_count] * fades[:, None] * STRENGTH).ravel().tolist(),
        }
        glows = 0.75 * colours * np.clip((VISIBLE_METRES - distances) / 10, 0, 1)[:, None]
        has_halo = rows[:, 7] > 0
        if cut:  # a lamp that is cut away would leave its glow hanging in the air
            has_halo &= ~np.isin(order, np.isin(self._ids[self._is_lit], list(cut)).nonzero()[0])
        return ChosenLamps(uniforms, halo_instances(rows[has_halo, :3], glows[has_halo], rows[has_halo, 7]))
