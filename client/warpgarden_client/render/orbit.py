"""The player's camera: behind them or in their eyes, out of the walls, and through the portals. No GL here."""

import math

from pyglm import glm

from warpgarden_shared.geometry import FORWARD, Vec, aim_along
from warpgarden_shared.gun import RANGE
from warpgarden_shared.portals import HALF_HEIGHT, HALF_WIDTH, Opening
from warpgarden_shared.tracing import trace

from ..session.viewpoint import Viewpoint
from .camera import Camera

WALL_MARGIN = 0.11  # metres; less than the room that an eye always has around it
PLANE_MARGIN = 0.003  # a camera exactly in a portal's plane would see neither side of it
THREADING_GAP = 0.25  # metres from a portal's plane within which the camera is never beside the opening
MIN_ORBIT, MAX_ORBIT = 2.0, 14.0
BOOM = glm.normalize(Vec(0, 0.17, 1))  # from the eye to the camera: raised, so that the crosshair clears the head
RETURN_SECONDS = 0.25  # for the camera to ease back out once a wall no longer holds it in


class Orbit:
    def __init__(self) -> None:
        self.first_person = False
        self._wanted = 6.0
        self._distance = self._wanted

    def zoom(self, notches: float) -> None:
        self._wanted = min(max(self._wanted * 0.88**notches, MIN_ORBIT), MAX_ORBIT)

    def follow(self, me: Viewpoint, seconds: float) -> Camera:
        eye, boom = me.eye, me.rotation * BOOM
        eased = self._wanted + (self._distance - self._wanted) * math.exp(-seconds / RETURN_SECONDS)
        threaded = (_threading(it, eye.point, eye.warp.rotation * boom) for it in eye.zone.open_portals)
        end = trace(me.atlas, eye, boom * min([0 if self.first_person else eased, *threaded]), margin=WALL_MARGIN)
        self._distance = end.distance
        point = end.point
        for mouth in end.zone.mouths(point):
            point = point + mouth.normal * max(PLANE_MARGIN - mouth.local(point).z, 0)
        return Camera(end.zone.name, point, end.warp.rotation * me.rotation, end.frame(me.shown.frame, me.atlas), point)

    def aim(self, me: Viewpoint) -> tuple[float, float]:
        """The yaw and pitch at which the eye sees what the crosshair is on."""
        rise, ahead = me.rotation * Vec(0, BOOM.y * self._distance, 0), me.rotation * FORWARD
        abreast = trace(me.atlas, me.eye, rise, margin=WALL_MARGIN)
        target = me.shown.eye + ahead * trace(me.atlas, abreast, ahead * RANGE).distance
        if abreast.distance:
            target = target + glm.normalize(rise) * abreast.distance
        return aim_along(glm.conjugate(me.body.frame) * (target - me.body.eye), me.yaw)


def _threading(opening: Opening, eye: Vec, boom: Vec) -> float:
    """How long a boom may be near a portal.

    Where it passes close by the rim, on either side of the plane, it is drawn in. So the camera slips through the
    opening after the player, instead of jumping from one side of the wall to the other.
    """
    start, way = opening.local(eye), glm.conjugate(opening.pose.rotation) * boom
    enter, leave = -math.inf, math.inf
    for axis, half in enumerate((HALF_WIDTH - 0.15, HALF_HEIGHT - 0.15)):
        slope = way[axis] or 1e-12
        near, far = sorted(((-half - start[axis]) / slope, (half - start[axis]) / slope))
        enter, leave = max(enter, near), min(leave, far)
    if start.z < -1e-6 or enter > leave:
        return math.inf
    steepness = 2 + 250 * (1 - abs(way.z)) ** 4  # steep along a wall, so that walking past a portal pulls nothing in
    gaps = ((edge, abs(start.z + way.z * edge)) for edge in (enter, leave) if edge > 0)
    return min((edge + steepness * max(gap - THREADING_GAP, 0) ** 2 for edge, gap in gaps), default=math.inf)
