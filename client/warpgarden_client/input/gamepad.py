"""Reads every connected gamepad as one pair of sticks and one set of buttons."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pyglet
from pyglet.input import Controller

from .move_look import Stick

DEAD_ZONE = 0.18  # share of a stick's travel that is ignored
TRIGGER_DOWN, TRIGGER_UP = 0.6, 0.4  # shares of a trigger's travel; the gap stops a half pull from repeating


class Gamepads:
    """pyglet's event handlers for controllers. `on_button` gets a button's name and whether it is now down."""

    def __init__(self, on_button: Callable[[str, bool], None]) -> None:
        self.walking: Stick = (0.0, 0.0)
        self.looking: Stick = (0.0, 0.0)
        self._on_button = on_button
        self._down: set[str] = set()
        self._manager: Any = None

    def watch(self) -> None:
        """Open the gamepads that are connected now, and those that are plugged in later."""
        with suppress(Exception):  # no input devices at all, or one that pyglet cannot read; the keyboard still works
            self._manager = pyglet.input.ControllerManager()
            self._manager.push_handlers(on_connect=self.on_connect, on_disconnect=self.on_disconnect)
            for controller in self._manager.get_controllers():
                self.on_connect(controller)

    def on_connect(self, controller: Controller) -> None:
        with suppress(OSError, pyglet.input.base.DeviceException):
            controller.open()
            controller.push_handlers(self)

    def on_disconnect(self, controller: Controller) -> None:
        self.walking = self.looking = (0.0, 0.0)
        for button in list(self._down):
            self._set(button, False)

    def on_stick_motion(self, controller: Controller, stick: str, vector: Stick) -> None:
        length = math.hypot(*vector)
        gain = min((length - DEAD_ZONE) / (1 - DEAD_ZONE), 1) / length if length > DEAD_ZONE else 0.0
        x, y = (min(max(it * gain, -1.0), 1.0) for it in vector)
        if stick == "leftstick":
            self.walking = (x, y)
        else:
            self.looking = (x, y)

    def on_trigger_motion(self, controller: Controller, trigger: str, value: float) -> None:
        self._set(trigger, value > (TRIGGER_UP if trigger in self._down else TRIGGER_DOWN))

    def on_dpad_motion(self, controller: Controller, vector: Stick) -> None:
        for button, amount in (("right", vector[0]), ("left", -vector[0]), ("up", vector[1]), ("down", -vector[1])):
            self._set(button, amount > 0)

    def on_button_press(self, controller: Controller, button: str) -> None:
        self._set(button, True)

    def on_button_release(self, controller: Controller, button: str) -> None:
        self._set(button, False)

    def _set(self, button: str, is_down: bool) -> None:
        if is_down != (button in self._down):
            self._down ^= {button}
            self._on_button(button, is_down)
