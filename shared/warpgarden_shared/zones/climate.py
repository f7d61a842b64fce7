"""A zone's hour and weather, as pure functions of the server's clock and the zone's schedule."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Annotated, Literal, NamedTuple, Protocol

from pydantic import Field

from ..config_model import ConfigModel

DAWN, NOON, DUSK = 0.2, 0.5, 0.8
SPELL_DAYS = (0.15, 0.35)  # that a weather lasts once it has set in; a clear one lasts twice as long

Weather = Literal["clear", "cloudy", "rain", "snow"]
Hour = Annotated[float, Field(strict=True, ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, le=1)]
Time = Annotated[float, Field(ge=-1e12, le=1e12)]  # seconds on the server's clock


class Dice(Protocol):
    """Chance is passed in, as the clock is."""

    def uniform(self, a: float, b: float) -> float: ...

    def choice(self, seq: tuple[Weather, ...]) -> Weather: ...


class Pace(ConfigModel):
    """How long a day takes, and a change of light or weather."""

    day_seconds: Annotated[float, Field(strict=True, ge=1, le=31_536_000)] = 1200.0
    transition_seconds: Annotated[float, Field(strict=True, ge=0.01, le=86_400)] = 60.0


class Weights(NamedTuple):
    """Each from 0 to 1."""

    cloud: Weight
    rain: Weight
    snow: Weight


_WEIGHTS: Mapping[Weather, Weights] = MappingProxyType(
    {"clear": Weights(0, 0, 0), "cloudy": Weights(1, 0, 0), "rain": Weights(1, 1, 0), "snow": Weights(1, 0, 1)}
)
_FOLLOWERS: Mapping[Weather, tuple[Weather, ...]] = MappingProxyType(
    {
        "clear": ("cloudy", "cloudy", "rain", "rain", "snow"),
        "cloudy": ("clear", "clear", "rain", "snow"),
        "rain": ("clear", "clear", "cloudy"),
        "snow": ("clear", "clear", "cloudy"),
    }
)


class Sky(NamedTuple):
    """A zone's climate at one instant. Every number is from 0 to 1."""

    hour: float = NOON
    night: float = 0.0
    cloud: float = 0.0
    weather: Weather = "clear"
    rain: float = 0.0
    snow: float = 0.0


class Change(NamedTuple):
    """The weather's name flips at this time, in the middle of a blend."""

    time: Time
    weather: Weather


class Schedule(NamedTuple):
    """`hour` is that of time 0, or of all time unless it `runs`. `weather` and `weights` hold before the changes."""

    hour: Hour
    runs: bool
    weather: Weather
    weights: Weights
    changes: Annotated[tuple[Change, ...], Field(max_length=16)] = ()

    @classmethod
    def steady(cls, hour: float, weather: Weather) -> "Schedule":
        return cls(hour, False, weather, _WEIGHTS[weather])

    def sky(self, now: float, pace: Pace) -> Sky:
        hour = (self.hour + now / pace.day_seconds * self.runs) % 1
        past_twilight = (abs(hour - NOON) - (DUSK - NOON)) * pace.day_seconds
        weather, weights = self.weather, self.weights
        for change in self.changes:
            share = _blended(now - change.time, pace)
            weights = Weights(*(a + (b - a) * share for a, b in zip(weights, _WEIGHTS[change.weather], strict=True)))
            weather = change.weather if now >= change.time else weather
        return Sky(hour, _blended(past_twilight, pace), weights.cloud, weather, weights.rain, weights.snow)

    def with_hour(self, hour: float, now: float, pace: Pace) -> "Schedule":
        """One whose day runs on from that hour."""
        return self._replace(hour=(hour - now / pace.day_seconds) % 1, runs=True)

    def held(self, hour: float) -> "Schedule":
        """One whose day stands still at that hour."""
        return self._replace(hour=hour % 1, runs=False)

    def ordered(self, weather: Weather, now: float, pace: Pace) -> "Schedule":
        """One that starts to blend at once, from wherever the weights are, so that nothing jumps."""
        sky, change = self.sky(now, pace), Change(now + pace.transition_seconds / 2, weather)
        return self._replace(weather=sky.weather, weights=Weights(sky.cloud, sky.rain, sky.snow), changes=(change,))

    def booked(self, now: float, pace: Pace, random: Dice) -> "Schedule":
        """One with a change still to come. It is booked at the midpoint of the last, to start after that has ended."""
        if self.changes and now < self.changes[-1].time:
            return self
        weather, weights = self.weather, self.weights
        for change in self.changes[:-1]:
            weather, weights = change.weather, _WEIGHTS[change.weather]
        latest = self.changes[-1].weather if self.changes else weather
        spell = random.uniform(*SPELL_DAYS) * pace.day_seconds * (2 if latest == "clear" else 1)
        change = Change(now + pace.transition_seconds + spell, random.choice(_FOLLOWERS[latest]))
        return self._replace(weather=weather, weights=weights, changes=(*self.changes[-1:], change))


def _blended(seconds_past_midpoint: float, pace: Pace) -> float:
    return min(max(0.5 + seconds_past_midpoint / pace.transition_seconds, 0.0), 1.0)
