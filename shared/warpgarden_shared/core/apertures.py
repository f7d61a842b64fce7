"""A portal's opening, as movement meets it. In its own axes X is to the right, Y is up, and Z is out of the wall."""

import math
from typing import Final, final

from .solids import Solid
from .surfaces import Surface
from .vectors import UP, Quat4, Vec3, about, levelled, smallest_rotation

HALF_WIDTH: Final = 1.0
HALF_HEIGHT: Final = 2.0
MOUTH_DEPTH: Final = 1.5  # metres before an opening in which it takes the place of the surface that it is on
RIM: Final = 1.5  # metres that the rim is wide and deep: more than a body in the mouth can reach


@final
class Transform:
    """A rotation, and then an offset. As a pose, the offset is its position."""

    __slots__ = ("offset", "rotation")

    def __init__(self, rotation: Quat4, offset: Vec3) -> None:
        self.rotation = rotation
        self.offset = offset

    def point(self, point: Vec3) -> Vec3:
        return self.rotation.turn(point) + self.offset

    def then(self, other: "Transform") -> "Transform":
        return Transform(other.rotation @ self.rotation, other.point(self.offset))

    def inverse(self) -> "Transform":
        back = self.rotation.conjugate()
        return Transform(back, back.turn(-self.offset))


@final
class FarEnd:
    """Where an open portal leads."""

    def __init__(self, zone: str, pose: Transform, normal: Vec3, warp: Transform) -> None:
        self.zone = zone
        self.pose = pose
        self.normal = normal
        self.warp = warp


@final
class Aperture:
    def __init__(
        self, surface: Surface, pose: Transform, normal: Vec3, rim: list[Solid], plinth: list[Solid], far: FarEnd | None
    ) -> None:
        self.surface = surface
        self.pose = pose
        self.normal = normal
        self.rim = rim  # four boxes behind the plane, which leave only the opening free
        self.plinth = plinth  # on curved ground: the flat lid, and a ramp up to each of its sides
        self.is_open = far is not None
        self._far = far

    @property
    def far(self) -> FarEnd:
        assert self._far is not None
        return self._far

    def local(self, point: Vec3) -> Vec3:
        return self.pose.rotation.conjugate().turn(point - self.pose.offset)

    def holds(self, point: Vec3, depth: float, inset: float) -> bool:
        """Whether a point is straight before the opening, and no farther than `depth`."""
        at = self.local(point)
        return -1e-6 <= at.z <= depth and _within(at, inset)

    def hides(self, solid: Solid) -> bool:
        """Whether a box is wholly behind the plane, where what goes through never meets it."""
        return (solid.centre - self.pose.offset).dot(self.normal) + solid.reach(self.normal) < 0.01

    def crossing(self, start: Vec3, end: Vec3, inset: float) -> float | None:
        """The share of the way from `start` to `end` at which it goes in through the opening."""
        before, after = self.local(start), self.local(end)
        if not (before.z >= -1e-6 and after.z < min(before.z, 0.0)):
            return None
        share = max(before.z, 0.0) / (before.z - after.z)
        return share if _within(before.mixed(after, share), inset) else None

    def carried(self, frame: Quat4, point: Vec3, beyond: Surface) -> Quat4:
        """A level frame that goes in at `point`, as it comes out: level again, by a turn that is the pair's own."""
        exit, warp = self.far.pose, self.far.warp
        up, far_up = warp.rotation.turn(self.surface.up(self.pose.offset)), beyond.up(exit.offset)
        # Upside down, every way to turn is as short. This one is undone by going back.
        flips = up.dot(far_up) < -0.99
        righting = about(exit.rotation.turn(UP), math.pi) if flips else smallest_rotation(up, far_up)
        turned_over = righting @ warp.rotation @ levelled(frame, self.surface.up(point))
        return levelled(turned_over, beyond.up(warp.point(point)))


def _within(local: Vec3, inset: float) -> bool:
    return abs(local.x) <= HALF_WIDTH - inset and abs(local.y) <= HALF_HEIGHT - inset
