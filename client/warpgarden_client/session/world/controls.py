"""What a player is holding and where they look, gathered into one command a tick."""

import math
import threading
from typing import NamedTuple

from pyglm import glm

from warpgarden_shared.core.surfaces import ALIKE
from warpgarden_shared.geometry import FORWARD, UP, Vec, aimed, turned, wrapped
from warpgarden_shared.movement.body import Passage
from warpgarden_shared.movement.step import MAX_PITCH, MoveCommand

RIGHTING_SECONDS = 0.7  # for a view that a portal has rolled to come level again


class Keys(NamedTuple):
    forward: float = 0.0
    right: float = 0.0
    run: bool = False
    jump: bool = False


class Controls:
    """Set from any thread; read by the session's tick."""

    def __init__(self) -> None:
        self.lock = threading.RLock()  # a warp changes body and aim together; hold this to read or change either
        self.yaw = 0.0
        self.pitch = 0.0
        self.aiming = False
        self.bearing: float | None = None  # the yaw that the keys walk by, if not the aim
        self.tipped_at = -math.inf  # when a portal last turned the view up or down
        self._roll = (0.0, 0.0)  # degrees, and when
        self._held = Keys()
        self._jump_pressed = False

    def hold(self, keys: Keys) -> None:
        # A tap may begin and end between two ticks.
        self._jump_pressed = self._jump_pressed or (keys.jump and not self._held.jump)
        self._held = keys

    def aim(self, yaw: float, pitch: float) -> None:
        with self.lock:
            self.yaw, self.pitch = wrapped(yaw), min(max(pitch, -MAX_PITCH), MAX_PITCH)

    def turn(self, yaw: float, pitch: float) -> None:
        with self.lock:
            self.aim(self.yaw + yaw, self.pitch + pitch)

    def carry(self, passage: Passage, now: float) -> None:
        """Look on along the same line after a portal. Only the roll that it leaves is then taken away."""
        with self.lock:
            yaw, pitch, roll = passage.aim(self.yaw, self.pitch)
            self.aim(yaw, pitch)
            roll = wrapped(roll + self.roll(now))
            turn = passage.turn if passage.turn.w >= 0 else passage.turn * -1
            # From upside down, the view rolls back the same way round as the body does.
            if abs(roll) > 120 and roll * glm.dot(Vec(turn.x, turn.y, turn.z), aimed(yaw, pitch) * FORWARD) > 0:
                roll -= math.copysign(360, roll)
            self._roll = (roll, now)
            if (turn * UP).y < ALIKE:
                self.tipped_at = now

    def roll(self, now: float) -> float:
        degrees, since = self._roll
        return degrees * (1 - glm.smoothstep(0.0, RIGHTING_SECONDS, now - since))

    def command(self) -> MoveCommand:
        keys, jump = self._held, self._jump_pressed
        if jump:
            self._jump_pressed = False
        forward, right = keys[:2]
        if self.bearing is not None and (forward or right):
            way = turned(self.bearing - self.yaw) * Vec(right, 0, -forward)
            way = way / max(abs(way.x), abs(way.z), 1)
            forward, right = -way.z, way.x
        return MoveCommand(forward, right, self.yaw, self.pitch, keys.run, keys.jump or jump, self.aiming)
