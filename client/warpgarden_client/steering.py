"""From held keys and mouse motion to the session's controls."""

import math

from pyglet.window import key

from .session.controls import Controls, Keys

MOUSE_DEGREES_PER_PIXEL = 0.15
KEY_DEGREES_PER_SECOND = 130.0
STARTING_PITCH = -23.0
SETTLE_SECONDS = 0.9


class Steering:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._held: set[int] = set()
        controls.aim(controls.yaw, STARTING_PITCH)

    def holds(self, *symbols: int) -> bool:
        return not self._held.isdisjoint(symbols)

    def press(self, symbol: int) -> None:
        self._hold(self._held | {symbol})

    def release(self, symbol: int) -> None:
        self._hold(self._held - {symbol})

    def release_all(self) -> None:
        self._hold(set())

    def move_mouse(self, dx: float, dy: float) -> None:
        self._turn(-dx * MOUSE_DEGREES_PER_PIXEL, dy * MOUSE_DEGREES_PER_PIXEL)

    def update(self, seconds: float) -> None:
        """Turn by the arrow keys, for where the mouse cannot be captured."""
        degrees = KEY_DEGREES_PER_SECOND * seconds
        self._turn(self._axis(key.LEFT, key.RIGHT) * degrees, self._axis(key.UP, key.DOWN) * degrees / 2)

    def settle(self, now: float, seconds: float) -> None:
        """After a portal that tipped the view, bring a camera that follows from behind back over the shoulder."""
        controls = self._controls
        if now < controls.tipped_at + SETTLE_SECONDS:
            comfortable = min(max(controls.pitch, 2 * STARTING_PITCH), STARTING_PITCH / 2)
            self._turn(0, (comfortable - controls.pitch) * (1 - math.exp(-4 * seconds / SETTLE_SECONDS)))

    def _hold(self, held: set[int]) -> None:
        self._held = held
        run = self.holds(key.LSHIFT, key.RSHIFT)
        self._controls.hold(Keys(self._axis(key.W, key.S), self._axis(key.D, key.A), run, key.SPACE in held))

    def _axis(self, plus: int, minus: int) -> int:
        return (plus in self._held) - (minus in self._held)

    def _turn(self, yaw: float, pitch: float) -> None:
        if yaw or pitch:
            self._controls.turn(yaw, pitch)
