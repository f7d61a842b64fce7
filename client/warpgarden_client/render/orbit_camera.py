"""The first- and third-person camera. It stays out of walls and follows the player through portals. No GL here.

The boom is the line from the player's eye back to the camera.
"""

import math

from pyglm import glm

from warpgarden_shared.gameplay.portal_gun import RANGE
from warpgarden_shared.geometry import FORWARD, Vec, aim_along, flattened, wrapped
from warpgarden_shared.movement.raycast import trace
from warpgarden_shared.zones.portals import HALF_HEIGHT, HALF_WIDTH, Opening

from ..session.viewpoint import Viewpoint
from .camera import Camera

WALL_MARGIN_METRES = 0.11  # less than the room that an eye always has around it
PLANE_MARGIN_METRES = 0.003  # a camera exactly in a portal's plane would see neither side of it
RIM_GAP_METRES = 0.25  # this close to a portal's plane, the camera is kept within the opening
MIN_BOOM_METRES, MAX_BOOM_METRES = 2.0, 14.0
BOOM_RISE = 0.185  # metres for each metre back, so that the crosshair clears the head
BOOM_SIDE_OFFSET = 0.4  # likewise while carrying, so that the body does not hide the prop
PULL_IN_SECONDS = 0.1  # time constant for shortening the boom at a portal that tips the player over
RETURN_SECONDS = 0.25  # time constant for easing back out once nothing holds the camera in


class OrbitCamera:
    def __init__(self) -> None:
        self.first_person = False
        self._wanted = 6.0
        self._distance = self._wanted
        self._aside = 0.0

    def zoom(self, notches: float) -> None:
        self._wanted = min(max(self._wanted * 0.88**notches, MIN_BOOM_METRES), MAX_BOOM_METRES)

    def follow(self, me: Viewpoint, seconds: float, *, aside: bool = False) -> Camera:
        """Advance by `seconds` and return this frame's camera. `aside` shifts it sideways to show a carried prop."""
        self._aside = _eased(self._aside, BOOM_SIDE_OFFSET * aside, seconds / RETURN_SECONDS)
        eye, boom = me.eye, me.rotation * self._boom(me)
        wanted = 0 if self.first_person else self._max_boom(me, boom)
        eased = _eased(
            self._distance, wanted, seconds / (RETURN_SECONDS if wanted == self._wanted else PULL_IN_SECONDS)
        )
        rim_limits = (_boom_limit_at_rim(it, eye.point, eye.warp.rotation * boom) for it in eye.zone.open_portals)
        end = trace(
            me.atlas, eye, boom * min([0 if self.first_person else eased, *rim_limits]), margin=WALL_MARGIN_METRES
        )
        self._distance = end.distance
        point = end.point
        for mouth in end.zone.mouths(point):
            point = point + mouth.normal * max(PLANE_MARGIN_METRES - mouth.local(point).z, 0)
        return Camera(end.zone.name, point, end.warp.rotation * me.rotation, end.frame(me.shown.frame, me.atlas), point)

    def aim(self, me: Viewpoint) -> tuple[float, float] | None:
        """The yaw and pitch from the player's eye to what is under the crosshair, or None if nothing is."""
        ahead = me.rotation * FORWARD
        across = flattened(me.rotation * self._boom(me), ahead)
        abreast = trace(me.atlas, me.eye, across * self._distance, margin=WALL_MARGIN_METRES)
        line = trace(me.atlas, abreast, ahead * RANGE)
        if line.hit is None and not line.passed:
            return None
        target = me.shown.eye + ahead * line.distance + across * (abreast.distance / (glm.length(across) or 1))
        yaw, pitch = aim_along(glm.conjugate(me.body.frame) * (target - me.body.eye), me.yaw)
        # Past straight up, the portal would lie the other way round than the player looks.
        return (me.yaw, pitch) if abs(pitch) > 75 and abs(wrapped(yaw - me.yaw)) > 90 else (yaw, pitch)

    def _boom(self, me: Viewpoint) -> Vec:
        """The boom's direction. It has no offset when looking straight up or down, so that two portals line up."""
        level = math.cos(math.radians(me.pitch))
        return glm.normalize(Vec(self._aside * level, BOOM_RISE * level, 1))

    def _max_boom(self, me: Viewpoint, boom: Vec) -> float:
        """The boom's length. It is short at a portal that tips the player over, or the camera would be upside down."""

        def tips(opening: Opening) -> bool:
            return opening.tips(me.atlas[opening.exit.zone].shape)

        if not me.body.grounded and any(map(tips, me.centre.zone.mouths(me.centre.point))):
            return min(self._wanted, MIN_BOOM_METRES / 2)
        passed = trace(me.atlas, me.eye._replace(passed=()), boom * self._wanted).passed
        if passed and tips(passed[0][0]):
            return max(glm.distance(me.eye.point, passed[0][1]) - 0.3, 0)
        return self._wanted


def _eased(value: float, wanted: float, time_constants: float) -> float:
    return wanted + (value - wanted) * math.exp(-time_constants)


def _boom_limit_at_rim(opening: Opening, eye: Vec, boom: Vec) -> float:
    """How long a boom may be near a portal.

    Where it passes close by the rim, on either side of the plane, it is drawn in. So the camera slips through the
    opening after the player, instead of jumping from one side of the wall to the other.
    """
    start, direction = opening.local(eye), glm.conjugate(opening.pose.rotation) * boom
    enter, leave = -math.inf, math.inf
    for axis, half in enumerate((HALF_WIDTH - 0.15, HALF_HEIGHT - 0.15)):
        slope = direction[axis] or 1e-12
        near, far = sorted(((-half - start[axis]) / slope, (half - start[axis]) / slope))
        enter, leave = max(enter, near), min(leave, far)
    if start.z < -1e-6 or enter > leave:
        return math.inf
    # Steep for a boom that lies along the wall, so that walking past a portal does not pull the camera in.
    steepness = 2 + 250 * (1 - abs(direction.z)) ** 4
    gaps = ((edge, abs(start.z + direction.z * edge)) for edge in (enter, leave) if edge > 0)
    return min((edge + steepness * max(gap - RIM_GAP_METRES, 0) ** 2 for edge, gap in gaps), default=math.inf)
