"""The sky of each zone that is held, by the server's clock."""

from collections import deque
from collections.abc import Callable, Mapping

from warpgarden_shared.protocol.notifications import Climate
from warpgarden_shared.zones.climate import Pace, Schedule, Sky

KEPT_TIMINGS = 6


class Skies:
    def __init__(self, pace: Pace, clock: Callable[[], float]) -> None:
        self.pace, self._clock = pace, clock
        self._ahead = 0.0  # seconds by which the server's clock is ahead of ours
        self._is_timed = False  # on this connection
        self._timings: deque[tuple[float, float]] = deque(maxlen=KEPT_TIMINGS)  # round trips, and what each told
        self._schedules: Mapping[str, Schedule] = {}

    def __getitem__(self, zone: str) -> Sky:
        schedule = self._schedules.get(zone)
        return schedule.sky(self.now(), self.pace) if schedule else Sky()

    def now(self) -> float:
        """The time on the server's clock."""
        return self._clock() + self._ahead

    def schedule(self, zone: str) -> Schedule | None:
        return self._schedules.get(zone)

    def start_over(self, pace: Pace) -> None:
        """The server's clock may have fallen behind meanwhile, as when its machine has slept."""
        self.pace, self._is_timed = pace, False
        self._timings.clear()

    def set_clock(self, time: float, round_trip: float) -> None:
        """Take the server's answer, which has just come. The quickest of the latest ones leaves the least doubt."""
        self._timings.append((round_trip, time + round_trip / 2 - self._clock()))
        self._ahead, self._is_timed = min(self._timings)[1], True

    def apply(self, notification: Climate) -> None:
        # A notification is only ever late, so the one that was least so tells the time best.
        ahead = notification.time - self._clock()
        self._ahead, self._is_timed = max(self._ahead, ahead) if self._is_timed else ahead, True
        self._schedules = {**self._schedules, notification.zone: notification.schedule}

    def keep_only(self, zones: Mapping[str, object]) -> None:
        self._schedules = {zone: schedule for zone, schedule in self._schedules.items() if zone in zones}
