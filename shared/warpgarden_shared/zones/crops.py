"""A crop's growth, as a pure function of the server's clock, its waterings and the zone's rain."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ..ranges import Count
from .catalogue import RIPE_STAGE, Kind
from .climate import Change, Dice, Pace, Schedule, Time, Weight

MAX_CROPS = 500  # in one zone
WET_DAYS = 1.0  # that the soil stays wet after a watering, or after the end of a rain
MAX_UNSEEN_CHANGES = 400  # of the weather, which last over a hundred days: by then the slowest crop is ripe


class Rain(NamedTuple):
    start: float
    end: float


class Crop(NamedTuple):
    """A crop's state at a `time` on the server's clock. It grows on from there for as long as its soil is wet."""

    item: int
    time: Time
    growth: Weight = 0.0
    wet_until: Time = 0.0
    tended: Count = 0  # how often it has been watered by hand or harvested

    @property
    def is_ripe(self) -> bool:
        return self.growth == 1

    @property
    def is_wet(self) -> bool:
        return self.wet_until > self.time

    def at(self, now: float, kind: Kind, rains: Iterable[Rain], pace: Pace) -> "Crop":
        """Its state at a later time. No second counts twice, however much it is watered."""
        now, wet_until = max(now, self.time), self.wet_until
        seconds = max(min(wet_until, now) - self.time, 0)
        for start, end in rains:
            if start <= now and end > self.time:
                dry_until = max(start, self.time, wet_until)
                wet_until = max(wet_until, min(end, now) + WET_DAYS * pace.day_seconds)
                seconds += max(min(wet_until, now) - dry_until, 0)
        growth = min(self.growth + seconds / (kind.crop.days * pace.day_seconds), 1.0)
        return Crop(self.item, now, growth, wet_until, self.tended)

    def watered(self, pace: Pace) -> "Crop":
        return self._replace(wet_until=self.time + WET_DAYS * pace.day_seconds, tended=self.tended + 1)

    def harvested(self, kind: Kind) -> "Crop":
        return Crop(self.item, self.time, kind.crop.regrows_from, 0.0, self.tended + 1)

    def replanted(self, now: float) -> "Crop":
        """As it was, with the time that it spent out of the ground left out."""
        return self._replace(time=now, wet_until=now + self.wet_until - self.time if self.is_wet else 0.0)

    def seconds_to_ripen(self, kind: Kind, pace: Pace) -> float:
        """If it is kept wet."""
        return (1 - self.growth) * kind.crop.days * pace.day_seconds


def stage_of(growth: float) -> int:
    """A stage for each quarter of the way, and a last one for when it is ripe."""
    return int(growth * RIPE_STAGE)


def rains_of(schedule: Schedule) -> list[Rain]:
    """In order. A schedule forgets its past, so a crop must be brought up to date whenever that is replaced."""
    changes = (Change(-math.inf, schedule.weather), *schedule.changes)
    ends = (*(it.time for it in schedule.changes), math.inf)
    return [Rain(it.time, end) for it, end in zip(changes, ends, strict=True) if it.weather == "rain"]


def rains_until(now: float, schedule: Schedule, pace: Pace, dice: Dice) -> list[Rain]:
    """Those of a zone that nobody has been in, whose weather has gone on changing after its schedule ended."""
    changes, latest = list(schedule.changes), schedule
    while changes and changes[-1].time < now and len(changes) < MAX_UNSEEN_CHANGES:
        latest = latest.booked(changes[-1].time, pace, dice)
        changes.append(latest.changes[-1])
    return [it for it in rains_of(schedule._replace(changes=tuple(changes))) if it.start <= now]
