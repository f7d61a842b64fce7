"""pyglet's window on macOS, with the mends that need to see the system's own events."""

from typing import Any

from pyglet.window.cocoa import CocoaWindow, pyglet_view

from .cocoa_events import CocoaEvents, symbol_at, wheel_notches

_SCROLL_WHEEL = 22  # NSEventTypeScrollWheel
_view: Any = pyglet_view
_pyglets_symbol, _pyglets_delta = _view.getSymbol, _view.getMouseDelta


class MacWindow(CocoaEvents, CocoaWindow):
    pass


def _symbol(event: Any) -> int:
    return _pyglets_symbol(event) or symbol_at(event.keyCode())


def _delta(event: Any) -> tuple[float, float]:
    dx, dy = _pyglets_delta(event)
    is_wheel = event.type() == _SCROLL_WHEEL and not event.hasPreciseScrollingDeltas()
    return (dx, wheel_notches(dy) if is_wheel else dy)


# The view is an Objective-C class, which a window cannot swap for one of its own.
_view.getSymbol, _view.getMouseDelta = _symbol, _delta
