"""The builder's camera, which orbits a point over the ground and pans apart from the avatar. No GL here."""

import math

from pyglm import glm

from warpgarden_shared.geometry import FORWARD, NO_TURN, ZERO, Vec, aimed, levelled, turned
from warpgarden_shared.zones.shape import Shape

from ...session.world.viewpoint import Viewpoint
from .camera import Camera, over_ground
from .orbit_camera import eased

START_PITCH_DEGREES, MIN_PITCH_DEGREES, MAX_PITCH_DEGREES = -50.0, -89.0, -8.0
START_METRES, MIN_METRES, MAX_METRES = 12.0, 3.0, 45.0  # from the pivot
AHEAD_METRES = 2.0  # the pivot starts this far before the avatar, so that a gamepad's cursor is on free ground
CLEARANCE_METRES = 0.8  # that it keeps over the ground and the water
ZOOM_SECONDS, CLIMB_SECONDS = 0.08, 0.25  # time constants


class BuildCamera:
    """Its yaw is the player's own, in a frame that it carries along the ground. So no place is a pole."""

    def __init__(self) -> None:
        self.lift = 0.0  # how far over the ground, or the water, the pivot belongs
        self._pivot, self._frame = ZERO, NO_TURN
        self._pitch = START_PITCH_DEGREES
        self._wanted = self._distance = START_METRES
        self._panned = ZERO  # since the last frame: in metres, with -Z ahead

    def centre_on(self, me: Viewpoint) -> None:
        """Look down on the avatar. A close zoom is kept, since that is how a room is furnished."""
        self._pitch, self._wanted = START_PITCH_DEGREES, min(self._wanted, START_METRES)
        self._distance = self._wanted
        body, shape = me.body, me.atlas[me.body.zone].shape
        self._frame, self._panned = body.frame, ZERO
        self.lift = max(shape.height(body.position) - shape.depth(body.position), 0)
        ahead = body.position + body.frame * turned(me.yaw) * FORWARD * AHEAD_METRES
        self._pivot = shape.ground(shape.confine(ahead)) + shape.up(ahead) * (self.lift + shape.depth(ahead))

    def tilt(self, degrees: float) -> None:
        self._pitch = min(max(self._pitch + degrees, MIN_PITCH_DEGREES), MAX_PITCH_DEGREES)

    def zoom(self, notches: float) -> None:
        self._wanted = min(max(self._wanted * 0.88**notches, MIN_METRES), MAX_METRES)

    def pan(self, right: float, forward: float) -> None:
        """Both are shares of the distance to the pivot, so that the picture moves alike at any zoom."""
        self._panned = self._panned + Vec(right, 0, -forward) * self._distance

    def drag(self, right: float, up: float, field_of_view: float) -> None:
        """Pull the ground across the screen, by shares of its height."""
        span = 2 * math.tan(math.radians(field_of_view / 2))
        self.pan(-right * span, -up * span / max(math.sin(math.radians(-self._pitch)), 0.4))

    def follow(self, me: Viewpoint, seconds: float) -> Camera:
        """Advance by `seconds` and return this frame's camera."""
        zone = me.atlas[me.body.zone]
        shape, step, self._panned = zone.shape, self._frame * turned(me.yaw) * self._panned, ZERO
        pivot = _moved(shape, self._pivot, step)
        up, height = shape.up(pivot), shape.height(pivot)
        self._pivot = pivot + up * (eased(height, self.lift + shape.depth(pivot), seconds / CLIMB_SECONDS) - height)
        self._frame = levelled(self._frame, up)
        self._distance = eased(self._distance, self._wanted, seconds / ZOOM_SECONDS)
        rotation = self._frame * aimed(me.yaw, self._pitch)
        eye = self._pivot - rotation * FORWARD * self._distance
        raised = over_ground(shape, eye, CLEARANCE_METRES + shape.depth(eye))
        if raised != eye:  # a hill is in the way, so it looks down from there
            rotation = Camera.looking(zone.name, raised, self._pivot, self._frame).rotation
        return Camera(zone.name, raised, rotation, self._frame, raised, focus=self._pivot)


def _moved(shape: Shape, point: Vec, step: Vec) -> Vec:
    """A point after a level step: round a planet, or up to a room's wall."""
    if not shape.curvature:
        inside = shape.confine(point + step)
        return Vec(inside.x, point.y, inside.z)
    if not (metres := glm.length(step)):
        return point
    return glm.angleAxis(metres / glm.length(point), glm.normalize(glm.cross(point, step))) * point
