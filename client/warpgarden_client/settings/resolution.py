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
RETRY_FACTOR = 1.25  # how much slower than at that scale frames must then be, for it to be tried again
LIGHTER = 0.75  # once frames take this share of what they did after a fall, a rise is worth a try
FIRST_WAIT_SECONDS, MAX_WAIT_SECONDS = 4.0, 240.0  # from a change of scale until it may rise
REGRET_SECONDS = 30.0  # a fall this soon after a rise doubles that wait


class ResolutionScale:
    """It falls a step while frames are slow, and rises a step when they are sure or likely to be quick there."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._step = clock, 0
        self._frames: list[float] = []
        self._frame_at = self._changed_at = clock()
        self._rose_at, self._wait = -math.inf, FIRST_WAIT_SECONDS
        self._at_full = math.inf  # a frame's seconds before the scale began to fall, while it is still falling
        self._after_fall: dict[int, float] = {}  # by step, a frame's seconds just after the scale last fell to it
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
        self._after_fall.setdefault(self._step, seconds)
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
            self._after_fall.pop(self._step, None)

    def _rise_if_quick(self, seconds: float, now: float) -> None:
        if not self._step or now - self._changed_at < self._wait:
            return
        # At worst, the time grows as the number of pixels does. A steady load passes neither test, if it had to fall.
        is_sure = seconds * (SCALES[self._step - 1] / SCALES[self._step]) ** 2 < QUICK_SECONDS
        if is_sure or seconds < LIGHTER * min(self._after_fall[self._step], SLOW_SECONDS):
            self._step, self._changed_at, self._rose_at = self._step - 1, now, now
