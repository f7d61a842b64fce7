import importlib
import sys

import pytest
from pytest import approx

from warpgarden_client.input.move_look import MoveLook
from warpgarden_client.session.world.controls import Controls
from warpgarden_client.settings.settings import Preferences, Settings


@pytest.fixture
def pad(context):
    """pyglet's own controller, on a device whose controls the test moves."""
    if sys.platform == "linux":
        importlib.import_module("pyglet.window.xlib")  # which pyglet.input takes for granted, even offscreen
    from pyglet.input import base, controller

    from warpgarden_client.input.gamepad import Gamepads

    controls = {name: base.AbsoluteAxis(name, -100, 100) for name in ("x", "y", "rx", "ry")}
    controls |= {"z": base.AbsoluteAxis("z", 0, 100), "a": base.Button("a")}
    device = base.Device(None, "test")
    device.get_controls = lambda: list(controls.values())
    mapping = controller._parse_mapping("0,test,leftx:a0,lefty:a1,rightx:a2,righty:a3,righttrigger:a4,a:b0,")
    changes = []
    gamepads = Gamepads(lambda *change: changes.append(change))
    gamepads.on_connect(plugged := base.Controller(device, mapping))
    yield gamepads, controls, changes
    plugged.close()


def test_the_sticks_walk_and_look_past_a_dead_zone(pad):
    gamepads, sticks, _ = pad
    move_look = MoveLook(controls := Controls(), Preferences(Settings()))
    sticks["x"].value = 10
    assert gamepads.walking == (0, 0)
    sticks["x"].value, sticks["y"].value, sticks["rx"].value = 0, -100, 100  # up is negative
    move_look.update(0.1, gamepads.walking, gamepads.looking)
    assert controls.command()[:3] == approx((1, 0, -20))


def test_a_trigger_fires_once_for_each_pull_and_unplugging_lets_go(pad):
    gamepads, controls, changes = pad
    for value in (30, 70, 55, 90, 10):
        controls["z"].value = value
    controls["a"].value = True
    gamepads.on_disconnect(None)
    assert changes == [("righttrigger", True), ("righttrigger", False), ("a", True), ("a", False)]
