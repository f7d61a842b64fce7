"""What a step takes and gives: a body, and a movement command. Neither is changed once made."""

from typing import Final, final

from mypy_extensions import mypyc_attr

from .apertures import Transform
from .collision import HEIGHT
from .vectors import NO_TURN, UP, ZERO, Quat4, Vec3, wrapped

MAX_YAW: Final = 180.0
MAX_PITCH: Final = 90.0

_TO_CENTRE: Final = UP * (HEIGHT / 2)


@final
class Crossing:
    """How a body went through portals in one step."""

    __slots__ = ("turn", "warp")

    def __init__(self, warp: Transform, turn: Quat4) -> None:
        self.warp = warp
        self.turn = turn  # what became of a rotation that is given in the body's own frame, such as its aim


@final
@mypyc_attr(acyclic=True)
class BodyState:
    """The fields of a `Body`, which says what each means."""

    __slots__ = ("crossing", "facing", "frame", "grounded", "lean", "position", "velocity", "warps", "zone")

    def __init__(
        self,
        zone: str,
        position: Vec3,
        velocity: Vec3,
        frame: Quat4,
        facing: float,
        grounded: bool,
        lean: Quat4,
        warps: int,
        crossing: Crossing | None,
    ) -> None:
        self.zone = zone
        self.position = position
        self.velocity = velocity
        self.frame = frame
        self.facing = facing
        self.grounded = grounded
        self.lean = lean
        self.warps = warps
        self.crossing = crossing

    def up(self) -> Vec3:
        return self.frame.turn(UP)

    def centre(self) -> Vec3:
        return self.position + self.frame.turn(_TO_CENTRE)

    def is_at_rest(self) -> bool:
        """Whether a step with no key held would leave it as it is."""
        return self.grounded and self.velocity.equals(ZERO) and self.lean.equals(NO_TURN)

    def moved(self, position: Vec3, velocity: Vec3, frame: Quat4, grounded: bool) -> "BodyState":
        return BodyState(
            self.zone, position, velocity, frame, self.facing, grounded, self.lean, self.warps, self.crossing
        )

    def plain(self) -> tuple[object, ...]:
        """As a `Body` is sent."""
        at, velocity, frame, lean = self.position, self.velocity, self.frame, self.lean
        return (
            self.zone,
            (at.x, at.y, at.z),
            (velocity.x, velocity.y, velocity.z),
            (frame.x, frame.y, frame.z, frame.w),
            self.facing,
            self.grounded,
            (lean.x, lean.y, lean.z, lean.w),
            self.warps,
        )

    def equals(self, other: "BodyState") -> bool:
        return (
            self.position.equals(other.position)
            and self.velocity.equals(other.velocity)
            and self.frame.equals(other.frame)
            and self.lean.equals(other.lean)
            and self.facing == other.facing
            and self.grounded == other.grounded
            and self.warps == other.warps
            and self.zone == other.zone
        )


@final
@mypyc_attr(acyclic=True)
class Command:
    """The fields of a `MoveCommand`, after the number that its client gave it."""

    __slots__ = ("aiming", "forward", "jump", "number", "pitch", "right", "run", "yaw")

    def __init__(
        self, number: int, forward: float, right: float, yaw: float, pitch: float, run: bool, jump: bool, aiming: bool
    ) -> None:
        self.number = number
        self.forward = forward
        self.right = right
        self.yaw = yaw
        self.pitch = pitch
        self.run = run
        self.jump = jump
        self.aiming = aiming

    def held_still(self) -> "Command":
        """For one who may look about, but not move."""
        return Command(self.number, 0.0, 0.0, self.yaw, self.pitch, self.run, False, self.aiming)

    def stirs(self, body: BodyState) -> bool:
        """Whether a step with it would change a body."""
        if self.forward != 0 or self.right != 0 or self.jump or not body.is_at_rest():
            return True
        return self.aiming and abs(wrapped(self.yaw - body.facing)) > 1
