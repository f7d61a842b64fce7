"""pyglet's main loop, which here ends with whatever a handler raises.

Windows and macOS call handlers through ctypes, which prints an exception and goes on.
"""

from collections.abc import Callable
from typing import Any

import pyglet
from pyglet.window import BaseWindow


def run_main_loop(window: BaseWindow, frame_seconds: float) -> None:
    errors: list[BaseException] = []

    def keeping_errors(method: Callable[..., object]) -> Callable[..., object]:
        def call(*arguments: object) -> object:
            try:
                if not errors:
                    return method(*arguments)
            except BaseException as error:
                errors.append(error)
            pyglet.app.exit()  # each time, since pyglet forgets an exit that comes before its loop has started
            return 0

        return call

    # The window's events, what is scheduled, and the gamepads' events.
    entries: list[tuple[Any, str]] = [
        (window, "dispatch_event"),
        (pyglet.app.event_loop, "idle"),
        (pyglet.app.platform_event_loop, "dispatch_posted_events"),
    ]
    for owner, name in entries:
        setattr(owner, name, keeping_errors(getattr(owner, name)))
    try:
        pyglet.app.run(frame_seconds)
    finally:
        for owner, name in entries:
            delattr(owner, name)
    if errors:
        raise errors[0]
