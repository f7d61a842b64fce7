"""Turns held keys, mouse motion and a gamepad's sticks into the session's movement and aim."""

import math
from typing import Protocol

from ..session.world.controls import Controls, Keys
from ..settings.settings import Preferences

MOUSE_DEGREES_PER_PIXEL = 0.15
KEY_DEGREES_PER_SECOND = 130.0
STICK_DEGREES_PER_SECOND = 200.0
START_PITCH_DEGREES = -23.0
LEVELLING_SECONDS = 0.9

Stick = tuple[float, float]  # right and up, each from -1 to 1


class Steered(Protocol):
    """A camera that moves instead of the avatar. It shares the player's yaw."""

    def steer(self, pan: Stick, zoom: float, seconds: float, *, is_fast: bool) -> None: ...

    def tilt(self, degrees: float) -> None: ...


class MoveLook:
    def __init__(self, controls: Controls, preferences: Preferences) -> None:
        self._controls, self._preferences = controls, preferences
        self.steered: Steered | None = None
        self._held: dict[str, str] = {}  # the action of each key that is down
        self._walking: Stick = (0.0, 0.0)
        controls.aim(controls.yaw, START_PITCH_DEGREES)

    def is_held(self, action: str) -> bool:
        return action in self._held.values()

    def press(self, key: str, action: str) -> None:
        self._held[key] = action
        self._send_held_keys()

    def release(self, key: str) -> None:
        self._held.pop(key, None)
        self._send_held_keys()

    def release_all(self) -> None:
        self._held, self._walking = {}, (0.0, 0.0)
        self._send_held_keys()

    def move_mouse(self, dx: float, dy: float) -> None:
        self._look(dx * MOUSE_DEGREES_PER_PIXEL, dy * MOUSE_DEGREES_PER_PIXEL)

    def update(self, seconds: float, walking: Stick, looking: Stick) -> None:
        """Apply one frame of the sticks and of the keys that turn the view."""
        self._walking = walking
        self._send_held_keys()
        if self.steered:
            self.steered.steer(self._direction, self._axis("zoom_in", "zoom_out"), seconds, is_fast=self.is_held("run"))
        keys, stick = KEY_DEGREES_PER_SECOND * seconds, STICK_DEGREES_PER_SECOND * seconds * math.hypot(*looking)
        self._turn(self._axis("look_left", "look_right") * keys, self._axis("look_up", "look_down") * keys / 2)
        self._look(looking[0] * stick, looking[1] * stick / 2)

    def level_after_portal(self, now: float, seconds: float) -> None:
        """Ease the third-person camera back to a comfortable pitch after a portal has tipped it."""
        controls = self._controls
        if now < controls.tipped_at + LEVELLING_SECONDS and not self.steered:
            comfortable = min(max(controls.pitch, 2 * START_PITCH_DEGREES), START_PITCH_DEGREES / 2)
            share = 1 if self._preferences.settings.reduced_motion else 1 - math.exp(-4 * seconds / LEVELLING_SECONDS)
            self._turn(0, (comfortable - controls.pitch) * share)

    @property
    def _direction(self) -> Stick:
        right, forward = self._axis("right", "left"), self._axis("forward", "back")
        return (right, forward) if right or forward else self._walking

    def _send_held_keys(self) -> None:
        right, forward = self._direction
        self._controls.hold(Keys() if self.steered else Keys(forward, right, self.is_held("run"), self.is_held("jump")))

    def _axis(self, plus: str, minus: str) -> float:
        return self.is_held(plus) - self.is_held(minus)

    def _look(self, right: float, up: float) -> None:
        settings = self._preferences.settings
        self._turn(-right * settings.sensitivity, up * settings.sensitivity * (-1 if settings.invert_y else 1))

    def _turn(self, yaw: float, pitch: float) -> None:
        if self.steered:
            self.steered.tilt(pitch)
            pitch = 0
        if yaw or pitch:
            self._controls.turn(yaw, pitch)
