"""The map's camera. It looks straight down on the player, who is in the middle of the screen. No GL here."""

import math
from typing import NamedTuple

from warpgarden_shared.geometry import UP, Hit
from warpgarden_shared.movement.raycast import Trace
from warpgarden_shared.visibility.line_of_sight import SightRegion
from warpgarden_shared.zones.zone import Atlas

HEADROOM_METRES = 0.5  # what starts higher than this over the eye is overhead, and is drawn faintly


class MapCamera(NamedTuple):
    region: SightRegion
    bearing: float  # the yaw that is up on the screen
    span: float  # metres from the bottom of the screen to its top

    def map_to_screen(self, size: tuple[int, int]) -> tuple[float, ...]:
        """The 2 by 2 matrix from metres on the map to screen coordinates that run from -1 to 1."""
        cos, sin = (2 * it(math.radians(self.bearing)) / self.span for it in (math.cos, math.sin))
        return (cos * size[1] / size[0], -sin, sin * size[1] / size[0], cos)

    def pixel(self, angle: float, metres: float, size: tuple[int, int]) -> tuple[float, float]:
        """The pixel of a point that is given by its angle, in radians, and its distance from the player."""
        angle, away = angle - math.radians(self.bearing), metres * size[1] / self.span
        return (size[0] / 2 + away * math.cos(angle), size[1] / 2 + away * math.sin(angle))

    def polar(self, x: float, y: float, size: tuple[int, int]) -> tuple[float, float]:
        """The inverse of `pixel`."""
        x, y = x - size[0] / 2, y - size[1] / 2
        return math.atan2(y, x) + math.radians(self.bearing), math.hypot(x, y) * self.span / size[1]

    def pick(self, atlas: Atlas, x: float, y: float, size: tuple[int, int]) -> Trace:
        """Trace down at a pixel to the highest thing that is not overhead."""
        zone, (angle, metres) = atlas[self.region.zone.name], self.polar(x, y, size)
        there = self.region.projection.moved(angle, metres)
        ground = zone.shape.ground(there.origin)
        if not zone.shape.contains(ground) or metres * there.curvature > math.pi:
            return Trace(zone, ground)
        up, height = there.frame * UP, self.region.level + HEADROOM_METRES
        start = ground + up * height
        if tall := next((box for box in zone.near(start) if max(abs(box.local(start)) - box.half) <= 0), None):
            return Trace(zone, start - up * HEADROOM_METRES, hit=Hit(0, up, tall.item))
        hit = zone.ray(start, -up, height + 1)
        return Trace(zone, start - up * hit.distance if hit else start, hit=hit)
