"""A player's body, as a value."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Final, NamedTuple

from pydantic import Field

from ..core.collision import has_floor
from ..core.state import BodyState, Crossing
from ..geometry import (
    NO_TURN,
    UP,
    ZERO,
    Pose,
    Quat,
    Vec,
    Warp,
    aim_of,
    aimed,
    from_core,
    levelled,
    quat_from_core,
    quat_to_core,
    to_core,
    turned,
)
from ..ranges import Count, Name, UnitQuat
from ..zones.zone import Zone
from .collision import EYE_HEIGHT, HEIGHT

_TO_CENTRE = UP * (HEIGHT / 2)


class Passage(NamedTuple):
    """How a body went through portals in one step."""

    warp: Warp
    turn: Quat  # what became of a rotation that is given in the body's own frame, such as its aim

    @staticmethod
    def of(crossing: Crossing) -> "Passage":
        warp = crossing.warp
        return Passage(Warp(quat_from_core(warp.rotation), from_core(warp.offset)), quat_from_core(crossing.turn))

    def aim(self, yaw: float, pitch: float) -> tuple[float, float, float]:
        """The yaw and pitch that look on along the same line, and the roll that the view is left with."""
        return aim_of(self.turn * aimed(yaw, pitch))

    def then(self, other: "Passage") -> "Passage":
        return Passage(self.warp.then(other.warp), other.turn * self.turn)


@dataclass(slots=True)  # Final rather than frozen, which would make one four times as slow to build
class Body:
    """A player's body. `position` is the feet. `frame` turns +Y to its up; yaw, pitch and `facing` are measured in it.

    It always collides upright. A portal that tips it over leaves a `lean`, which shows until it wears off.
    """

    zone: Final[Name]
    position: Final[Vec]  # the feet
    velocity: Final[Vec]
    frame: Final[UnitQuat]  # level, and carried along the ground without twisting, so that a pole is like anywhere else
    facing: Final[Annotated[float, Field(ge=-360, le=360)]]  # the avatar's yaw in that frame
    grounded: Final[bool]
    lean: Final[UnitQuat] = NO_TURN  # in that frame, about the centre
    warps: Final[Count] = 0
    passage: Final[Passage | None] = field(default=None, compare=False)  # of the step that led here

    @staticmethod
    def of(state: BodyState) -> "Body":
        return Body(
            state.zone,
            from_core(state.position),
            from_core(state.velocity),
            quat_from_core(state.frame),
            state.facing,
            state.grounded,
            quat_from_core(state.lean),
            state.warps,
            None if state.crossing is None else Passage.of(state.crossing),
        )

    @property
    def state(self) -> BodyState:
        """The core's form of it, without its passage."""
        return BodyState(
            self.zone,
            to_core(self.position),
            to_core(self.velocity),
            quat_to_core(self.frame),
            self.facing,
            self.grounded,
            quat_to_core(self.lean),
            self.warps,
            None,
        )

    @property
    def up(self) -> Vec:
        """Against gravity."""
        return self.frame * UP

    @property
    def centre(self) -> Vec:
        return self.position + self.frame * _TO_CENTRE

    @property
    def eye(self) -> Vec:
        return self.centre + self.frame * self.lean * UP * (EYE_HEIGHT - HEIGHT / 2)

    @property
    def pose(self) -> Pose:
        """The avatar's, by its centre."""
        return Pose(self.centre, self.frame * self.lean * turned(self.facing))

    @property
    def at_rest(self) -> bool:
        """Whether a step with no key held would leave it as it is."""
        return self.state.is_at_rest()


def standing(zone: Zone, feet: Vec, was: Body | None = None) -> Body:
    """A motionless body at `feet`, which falls if there is no floor. It keeps the bearings that it `was` with."""
    frame = levelled(was.frame, zone.shape.up(feet)) if was else zone.shape.upright(feet)
    return checked_footing(Body(zone.name, feet, ZERO, frame, was.facing if was else 0.0, grounded=True), zone)


def checked_footing(body: Body, zone: Zone) -> Body:
    """The same body, but airborne if it has no floor under it any more."""
    if body.grounded and not has_floor(zone.space, to_core(body.position), to_core(body.up)):
        return replace(body, grounded=False)
    return body
