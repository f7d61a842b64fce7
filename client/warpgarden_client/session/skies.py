"""The sky of each zone that is held, by the server's clock."""

import math
from collections.abc import Callable, Mapping

from warpgarden_shared.climate import Pace, Schedule, Sky
from warpgarden_shared.notices import Climate


class Skies:
    def __init__(self, pace: Pace, clock: Callable[[], float]) -> None:
        self.pace, self._clock = pace, clock
        self._ahead = -math.inf  # seconds by which the server's clock is ahead of ours
        self._schedules: Mapping[str, Schedule] = {}

    def __getitem__(self, zone: str) -> Sky:
        schedule = self._schedules.get(zone)
        return schedule.sky(self._clock() + self._ahead, self.pace) if schedule else Sky()

    def apply(self, notice: Climate) -> None:
        # A notice is only ever late, so the one that was least so tells the time best.
        self._ahead = max(self._ahead, notice.time - self._clock())
        self._schedules = {**self._schedules, notice.zone: Schedule.of(notice.schedule)}

    def keep_only(self, zones: Mapping[str, object]) -> None:
        self._schedules = {zone: schedule for zone, schedule in self._schedules.items() if zone in zones}
