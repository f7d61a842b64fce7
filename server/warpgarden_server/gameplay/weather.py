"""The keeper's part for a zone's hour and weather, which are booked ahead and stored."""

import asyncio
import logging
from collections.abc import Callable
from random import Random

from warpgarden_shared.errors import Refused
from warpgarden_shared.zones.climate import NOON, Pace, Schedule, Weather
from warpgarden_shared.zones.player_zones import owner_of, seed_of

from ..clock import Clock
from ..keeper_channel.changes import ScheduleChanged
from ..store.zones import ZoneStore
from ..zones.kept_zone import KeptZone
from ..zones.live_zone import LiveZone

logger = logging.getLogger(__name__)

FIRST_HOURS = (0.3, 0.65)  # a zone is first seen by day


class ZoneWeather:
    def __init__(self, zone: KeptZone, pace: Pace, clock: Clock, store: ZoneStore) -> None:
        self._zone, self._pace, self._clock, self._store = zone, pace, clock, store
        self._changing = asyncio.Lock()
        self._booking: asyncio.Task[None] | None = None

    def read(self) -> Schedule:
        """The schedule as stored, with what world.toml fixes. Not for the tick's thread."""
        name, config, now = self._zone.name, self._zone.config, self._clock.now()
        stored = self._store.schedule(name)
        schedule = stored or Schedule.steady(Random(seed_of(name)).uniform(*FIRST_HOURS), "clear")
        if config.hour is not None:
            schedule = schedule._replace(hour=config.hour, runs=False)
        elif not schedule.runs and not (stored and owner_of(name)):  # an owner's hold lasts
            schedule = schedule.with_hour(schedule.hour, now, self._pace)
        if config.weather:
            schedule = Schedule.steady(NOON, config.weather)._replace(hour=schedule.hour, runs=schedule.runs)
        else:
            schedule = schedule.booked(now, self._pace, Random())
        if schedule != stored:
            self._store_if_possible(schedule)
        return schedule

    def tick(self, live: LiveZone) -> None:
        """Book the next change once the last has passed its midpoint."""
        changes = live.schedule.changes
        if changes and changes[-1].time <= self._clock.now() and (self._booking is None or self._booking.done()):
            ended, self._booking = self._booking, asyncio.create_task(self._book(live))
            if ended:
                ended.result()  # so that its fault, if it had one, is reported

    async def set_hour(self, hour: float) -> None:
        """An hour that is held stays so."""
        await self._change("hour", lambda it: self._with_hour(it, hour, is_held=not it.runs))

    async def hold_hour(self, is_held: bool) -> None:
        await self._change("hour", lambda it: self._with_hour(it, it.sky(self._clock.now(), self._pace).hour, is_held))

    def _with_hour(self, schedule: Schedule, hour: float, is_held: bool) -> Schedule:
        return schedule.held(hour) if is_held else schedule.with_hour(hour, self._clock.now(), self._pace)

    async def set_weather(self, weather: Weather) -> None:
        await self._change("weather", lambda schedule: schedule.ordered(weather, self._clock.now(), self._pace))

    async def _change(self, what: str, change: Callable[[Schedule], Schedule]) -> None:
        zone = self._zone
        if getattr(zone.config, what) is not None:
            raise Refused("forbidden", f"world.toml fixes the {what} of {zone.name}.", "The host can take that out.")
        with (live := await zone.open()).kept_loaded():
            async with self._changing:
                await asyncio.to_thread(self._store.set_schedule, zone.name, change(live.schedule))
                # Worked out again, so that the sky does not jump by the time that the disk took.
                zone.publish(ScheduleChanged(change(live.schedule)))

    async def _book(self, live: LiveZone) -> None:
        with live.kept_loaded():
            async with self._changing:
                schedule = live.schedule.booked(self._clock.now(), self._pace, Random())
                self._zone.publish(ScheduleChanged(schedule))
                await asyncio.to_thread(self._store_if_possible, schedule)

    def _store_if_possible(self, schedule: Schedule) -> None:
        """Nobody asked for this change, so the weather goes on even if it cannot be stored."""
        try:
            self._store.set_schedule(self._zone.name, schedule)
        except Refused as refusal:
            logger.warning("Cannot store the weather of %s: %s", self._zone.name, refusal)
