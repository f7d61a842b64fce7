"""Movement commands and speeds as they are declared, and the core's step for a `Body`."""

from dataclasses import replace
from typing import Annotated, NamedTuple

from pydantic import Field, StrictBool

from ..config_model import ConfigModel
from ..core import step as core
from ..core.state import MAX_PITCH, MAX_YAW, Command
from ..core.step import SPEED_CAP, TICK, TICK_RATE, StepWorld
from ..core.step_validation import BURST_STEPS
from ..zones.zone import Atlas
from .body import Body

__all__ = ["BURST_STEPS", "MAX_PITCH", "SPEED_CAP", "TICK", "TICK_RATE"]

Speed = Annotated[float, Field(strict=True, gt=0, le=SPEED_CAP)]
Axis = Annotated[float, Field(strict=True, ge=-1, le=1)]
Yaw = Annotated[float, Field(strict=True, ge=-MAX_YAW, le=MAX_YAW)]
Pitch = Annotated[float, Field(strict=True, ge=-MAX_PITCH, le=MAX_PITCH)]


class Speeds(ConfigModel):
    """A world's walking and running speed, in m/s."""

    walk: Speed = 5.0
    run: Speed = 15.0


class MoveCommand(NamedTuple):
    """What a player holds during one step. Yaw and pitch are relative to the body's own frame."""

    forward: Axis = 0.0
    right: Axis = 0.0
    yaw: Yaw = 0.0
    pitch: Pitch = 0.0
    run: StrictBool = False
    jump: StrictBool = False
    aiming: StrictBool = False  # the avatar faces along the yaw, instead of where it goes

    @staticmethod
    def of(it: Command) -> "MoveCommand":
        return MoveCommand(it.forward, it.right, it.yaw, it.pitch, it.run, it.jump, it.aiming)

    def numbered(self, number: int) -> Command:
        """The core's form of it."""
        return Command(number, *self)

    def stirs(self, body: Body) -> bool:
        """Whether a step with it would change a body."""
        return self.numbered(0).stirs(body.state)


def step_world(atlas: Atlas, speeds: Speeds) -> StepWorld:
    return StepWorld(lambda name: atlas[name].space, speeds.walk, speeds.run)


def step(body: Body, command: MoveCommand, atlas: Atlas, speeds: Speeds) -> Body:
    """Advance a body by one tick."""
    before = body.state
    after = core.step(before, command.numbered(0), atlas[body.zone].space, step_world(atlas, speeds))
    if after is before:
        return body if body.passage is None else replace(body, passage=None)
    return Body.of(after)
