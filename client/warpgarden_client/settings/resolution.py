"""Chooses the resolution scale of the "auto" quality, from how long frames take."""

import math
from collections.abc import Callable
from statistics import median

SCALES = (1.0, 0.8, 0.65, 0.5)  # of the window's width and height
SLOW_SECONDS = 1 / 28  # a little over 1/30, which vsync makes a common time
QUICK_SECONDS = 1 / 32  # what a frame must be expected to take at a higher scale
PERIOD_SECONDS = 1.5  # frames are judged by their median over this long, so that a hitch changes nothing
PAUSE_SECONDS = 2.0  # a longer gap is no frame: the window was minimised, or the machine slept
MIN_GAIN = 0.1  # the share of a frame's time that the lowest scale must save, to be worth its blur
RETRY_FACTOR = 1.5  # how much slower frames must get before scales that were not worth it are tried again
FIRST_WAIT_SECONDS, MAX_WAIT_SECONDS = 4.0, 240.0  # from a change of scale until it may rise
REGRET_SECONDS = 30.0  # a fall this soon after a rise doubles that wait


class ResolutionScale:
    """It falls a step while frames are slow, and rises a step when they would still be quick there."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._step = clock, 0
        self._frames: list[float] = []
        self._frame_at = self._changed_at = clock()
        self._rose_at, self._wait = -math.inf, FIRST_WAIT_SECONDS
        self._at_full = math.inf  # a frame's seconds before the scale began to fall, while it is still falling
        self._tolerated = 0.0  # a frame's seconds that no scale was found to help

    def next_frame(self) -> float:
        """Call it once a frame, for that frame's scale."""
        now = self._clock()
        seconds, self._frame_at = now - self._frame_at, now
        if seconds < PAUSE_SECONDS:
            self._frames.append(seconds)
        if len(self._frames) >= 3 and sum(self._frames) >= PERIOD_SECONDS:
            self._judge(median(self._frames), now)
            self._frames.clear()
        return SCALES[self._step]

    def _judge(self, seconds: float, now: float) -> None:
        if seconds <= SLOW_SECONDS:
            self._at_full, self._tolerated = math.inf, 0.0
            self._rise_if_quick(seconds, now)
        elif self._step == len(SCALES) - 1:
            if self._at_full * (1 - MIN_GAIN) < seconds:  # it is not the pixels that take the time
                self._step, self._tolerated = 0, seconds
            self._at_full = math.inf
        elif seconds > self._tolerated * RETRY_FACTOR:
            if self._step == 0:
                self._at_full = seconds
            if now - self._rose_at < REGRET_SECONDS:
                self._rose_at, self._wait = -math.inf, min(2 * self._wait, MAX_WAIT_SECONDS)
            self._step, self._changed_at = self._step + 1, now

    def _rise_if_quick(self, seconds: float, now: float) -> None:
        # At worst, the time grows as the number of pixels does. So a steady load never makes it fall back.
        more_pixels = (SCALES[self._step - 1] / SCALES[self._step]) ** 2
        if self._step and seconds * more_pixels < QUICK_SECONDS and now - self._changed_at >= self._wait:
            self._step, self._changed_at, self._rose_at = self._step - 1, now, now
