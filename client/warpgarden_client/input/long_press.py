"""Tells a tap of a gamepad's button from a hold, so that one button can do two things."""

HOLD_SECONDS = 0.25


class LongPress:
    def __init__(self) -> None:
        self._down_at: float | None = None  # until it has come up, or has become a hold

    def press(self, now: float) -> None:
        self._down_at = now

    def becomes_hold(self, now: float) -> bool:
        """Ask in each frame. It is true once for a hold."""
        if is_hold := self._down_at is not None and now >= self._down_at + HOLD_SECONDS:
            self._down_at = None
        return is_hold

    def release(self) -> bool:
        """Return whether it was a tap."""
        was_tap, self._down_at = self._down_at is not None, None
        return was_tap
