"""The first- and third-person camera. It follows the player through portals. No GL here.

The boom is the line from the player's eye back to the camera.
"""

import math

from pyglm import glm

from warpgarden_shared.gameplay.portal_gun import RANGE
from warpgarden_shared.geometry import FORWARD, Vec, aim_along, flattened, wrapped
from warpgarden_shared.movement.raycast import Trace, trace
from warpgarden_shared.zones.portals import HALF_HEIGHT, HALF_WIDTH, Opening

from ...session.world.viewpoint import Viewpoint
from .boom import MARGIN_METRES, extended
from .camera import Camera
from .cutaway import NO_CUTAWAY, Cutaway

PLANE_MARGIN_METRES = 0.003  # a camera exactly in a portal's plane would see neither side of it
RIM_GAP_METRES = 0.25  # this close to a portal's plane, the camera is kept within the opening
RIM_INSET_METRES = 0.15  # and this far inside its rim
BESIDE_RIM_STEEPNESS = 8.0  # metres of boom through a wall, for each square metre that it misses a portal by
MIN_BOOM_METRES, MAX_BOOM_METRES = 2.0, 14.0
BOOM_RISE = 0.185  # metres for each metre back, so that the crosshair clears the head
BOOM_SIDE_OFFSET = 0.4  # likewise while carrying, so that the body does not hide the prop
PULL_IN_SECONDS = 0.1  # time constant for shortening the boom at a portal that tips the player over
RETURN_SECONDS = 0.25  # time constant for easing back out once nothing holds the camera in
AT_REST_GAP = 1e-5  # in metres or degrees, far too little to see


class OrbitCamera:
    def __init__(self) -> None:
        self.first_person = False
        self._wanted = 6.0
        self._distance = self._wanted
        self._aside = 0.0
        self._end: Trace | None = None  # of the latest boom

    def zoom(self, notches: float) -> None:
        self._wanted = min(max(self._wanted * 0.88**notches, MIN_BOOM_METRES), MAX_BOOM_METRES)

    def follow(self, me: Viewpoint, seconds: float, *, aside: bool = False) -> Camera:
        """Advance by `seconds` and return this frame's camera. `aside` shifts it sideways to show a carried prop."""
        self._aside = eased(self._aside, BOOM_SIDE_OFFSET * aside, seconds / RETURN_SECONDS)
        eye, boom = me.eye, me.rotation * self._boom(me)
        wanted = 0 if self.first_person else self._max_boom(me, boom)
        length = eased(
            self._distance, wanted, seconds / (RETURN_SECONDS if wanted == self._wanted else PULL_IN_SECONDS)
        )
        rim_limits = (
            limit(opening, eye.point, eye.warp.rotation * boom)
            for opening in eye.zone.open_portals
            for limit in (_boom_limit_at_rim, _boom_limit_beside)
        )
        end = self._end = extended(me.atlas, eye, boom * min([0 if self.first_person else length, *rim_limits]))
        self._distance = end.distance
        point = end.point
        for mouth in end.zone.mouths(point):
            point = point + mouth.normal * max(PLANE_MARGIN_METRES - mouth.local(point).z, 0)
        return Camera(end.zone.name, point, end.warp.rotation * me.rotation, end.frame(me.shown.frame, me.atlas), point)

    def seen(self, me: Viewpoint) -> Trace:
        """What the latest camera must have a clear view of: the eye, or the portal that the boom came out of."""
        end = self._end
        if end is None or len(end.passed) == len(me.eye.passed):
            return me.eye._replace(passed=())
        opening, entry = end.passed[-1]
        return end._replace(point=opening.warp.point(entry))

    def unwarped(self, me: Viewpoint) -> Camera:
        """Where the latest camera would be if no portal lay between it and the body."""
        eye = me.shown.eye + me.rotation * self._boom(me) * self._distance
        return Camera(me.body.zone, eye, me.rotation, me.shown.frame, eye)

    def aim(self, me: Viewpoint, cutaway: Cutaway = NO_CUTAWAY) -> tuple[float, float] | None:
        """The yaw and pitch from the player's eye to what is under the crosshair, or None if nothing is."""
        ahead = me.rotation * FORWARD
        across = flattened(me.rotation * self._boom(me), ahead)
        abreast = trace(me.atlas, me.eye, across * self._distance, solid=False)
        atlas = cutaway.applied(me.atlas)
        line = trace(atlas, abreast._replace(zone=atlas[abreast.zone.name]), ahead * RANGE)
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


def eased(value: float, wanted: float, time_constants: float) -> float:
    """Exponential easing that ends on its target, so that a camera comes to rest and its views can be cached."""
    gap = (value - wanted) * math.exp(-time_constants)
    return wanted + gap if abs(gap) > AT_REST_GAP else wanted


def _boom_limit_at_rim(opening: Opening, eye: Vec, boom: Vec) -> float:
    """How long a boom may be near a portal.

    Where it passes close by the rim, on either side of the plane, it is drawn in. So the camera slips through the
    opening after the player, instead of jumping from one side of the wall to the other.
    """
    start, direction = opening.local(eye), glm.conjugate(opening.pose.rotation) * boom
    enter, leave = -math.inf, math.inf
    for axis, half in enumerate((HALF_WIDTH - RIM_INSET_METRES, HALF_HEIGHT - RIM_INSET_METRES)):
        slope = direction[axis] or 1e-12
        near, far = sorted(((-half - start[axis]) / slope, (half - start[axis]) / slope))
        enter, leave = max(enter, near), min(leave, far)
    if start.z < -1e-6 or enter > leave:
        return math.inf
    # Steep for a boom that lies along the wall, so that walking past a portal does not pull the camera in.
    steepness = 2 + 250 * (1 - abs(direction.z)) ** 4
    gaps = ((edge, abs(start.z + direction.z * edge)) for edge in (enter, leave) if edge > 0)
    return min((edge + steepness * max(gap - RIM_GAP_METRES, 0) ** 2 for edge, gap in gaps), default=math.inf)


def _boom_limit_beside(opening: Opening, eye: Vec, boom: Vec) -> float:
    """How long a boom may be that goes through the wall beside a portal.

    The nearer it comes to the opening, the less it reaches beyond the wall. So the camera is at the wall by the time
    that it must change from one side of the portal to the other.
    """
    start, direction = opening.local(eye), glm.conjugate(opening.pose.rotation) * boom
    if start.z < -1e-6 or direction.z > -1e-6:
        return math.inf
    distance = start.z / -direction.z
    crossing = start + direction * distance
    beside = max(abs(crossing.x) - HALF_WIDTH, abs(crossing.y) - HALF_HEIGHT) + RIM_INSET_METRES
    if beside <= 0:
        return math.inf
    return max(distance - MARGIN_METRES, 0) + BESIDE_RIM_STEEPNESS * max(beside - RIM_GAP_METRES, 0) ** 2
