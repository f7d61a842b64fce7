"""One's own body and aim at one instant, as the window draws them."""

from dataclasses import dataclass
from functools import cached_property

from pydantic import ValidationError

from warpgarden_shared.errors import Refused, first_problem
from warpgarden_shared.geometry import XYZ, Quat, rolled, xyz
from warpgarden_shared.movement.body import Body
from warpgarden_shared.movement.raycast import Trace, gaze, to_eye, trace
from warpgarden_shared.visibility.line_of_sight import LineOfSight
from warpgarden_shared.visibility.view_cone import fans_of
from warpgarden_shared.zones.cone import Cone
from warpgarden_shared.zones.zone import Atlas

from .interpolation import Motion


@dataclass(frozen=True, eq=False)
class Viewpoint:
    atlas: Atlas
    body: Body  # after the latest step
    shown: Body  # partway through that step, in the same space: after a warp it may still be behind the exit
    yaw: float
    pitch: float
    roll: float = 0.0

    def is_like(self, other: "Viewpoint") -> bool:
        aim, other_aim = (self.yaw, self.pitch, self.roll), (other.yaw, other.pitch, other.roll)
        return (aim, self.shown, self.body, self.atlas) == (other_aim, other.shown, other.body, other.atlas)

    @cached_property
    def rotation(self) -> Quat:
        return gaze(self.shown, self.yaw, self.pitch) * rolled(self.roll)

    @cached_property
    def centre(self) -> Trace:
        """The line from the body to where it is shown, which goes back through any portal that it is yet to pass."""
        start = Trace(self.atlas[self.body.zone], self.body.centre)
        return trace(self.atlas, start, self.shown.centre - self.body.centre, solid=False)

    @cached_property
    def eye(self) -> Trace:
        return to_eye(self.atlas, self.shown, self.centre)

    @cached_property
    def motion(self) -> Motion:
        zone, warp, shown = self.centre.zone, self.centre.warp, self.shown
        return Motion(zone.name, warp.pose(shown.pose), warp.rotation * shown.velocity, shown.grounded)


def cone_outline(line_of_sight: LineOfSight, me: Viewpoint, angle: float, distance: float) -> list[XYZ]:
    try:
        cone = Cone(angle=angle, distance=distance)
    except ValidationError as error:
        raise Refused("invalid", f"view_cone: {first_problem(error)}.") from None
    own, *_ = line_of_sight.regions(me.atlas, me.atlas[me.body.zone], me.body.eye, me.body.frame, cone.distance)
    (fan,) = fans_of([own], me.yaw, cone.angle)
    rim = [own.projection.point(*ray) for ray in zip(fan.angles.tolist(), fan.far.tolist(), strict=True)]
    outline = rim[:-1] if cone.angle == 360 else [own.projection.origin, *rim]
    return [xyz(own.zone.shape.ground(point)) for point in outline]
