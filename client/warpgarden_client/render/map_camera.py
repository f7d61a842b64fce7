"""The camera of the 2D view: straight over the player, who is in the middle of the picture. No GL here."""

import math
from typing import NamedTuple

from warpgarden_shared.geometry import UP, Hit
from warpgarden_shared.movement.raycast import Trace
from warpgarden_shared.visibility.line_of_sight import SightRegion
from warpgarden_shared.zones.zone import Atlas

HEADROOM_METRES = 0.5  # metres over the eye; what starts higher is overhead, and is only hinted at


class MapCamera(NamedTuple):
    region: SightRegion
    bearing: float  # the yaw that is up on the screen
    span: float  # metres from the picture's bottom to its top

    def map_to_screen(self, size: tuple[int, int]) -> tuple[float, ...]:
        """The matrix from metres in the projection to a screen that runs from -1 to 1."""
        cos, sin = (2 * it(math.radians(self.bearing)) / self.span for it in (math.cos, math.sin))
        return (cos * size[1] / size[0], -sin, sin * size[1] / size[0], cos)

    def pixel(self, angle: float, metres: float, size: tuple[int, int]) -> tuple[float, float]:
        angle, away = angle - math.radians(self.bearing), metres * size[1] / self.span
        return (size[0] / 2 + away * math.cos(angle), size[1] / 2 + away * math.sin(angle))

    def polar(self, x: float, y: float, size: tuple[int, int]) -> tuple[float, float]:
        x, y = x - size[0] / 2, y - size[1] / 2
        return math.atan2(y, x) + math.radians(self.bearing), math.hypot(x, y) * self.span / size[1]

    def pick(self, atlas: Atlas, x: float, y: float, size: tuple[int, int]) -> Trace:
        """The highest thing at a pixel that is not overhead."""
        zone, (angle, metres) = atlas[self.region.zone.name], self.polar(x, y, size)
        there = self.region.projection.moved(angle, metres)
        if not zone.shape.contains(there.origin) or metres * there.curvature > math.pi:
            return Trace(zone, there.origin)
        up, height = there.frame * UP, self.region.level + HEADROOM_METRES
        start = there.origin + up * height
        if tall := next((box for box in zone.near(start) if max(abs(box.local(start)) - box.half) <= 0), None):
            return Trace(zone, start - up * HEADROOM_METRES, hit=Hit(0, up, tall.item))
        hit = zone.ray(start, -up, height + 1)
        return Trace(zone, start - up * hit.distance if hit else start, hit=hit)
