from itertools import pairwise
from random import Random

import pytest
from pytest import approx

from warpgarden_shared.zones.climate import Change, Pace, Schedule

PACE = Pace(day_seconds=1000, transition_seconds=40)
WEATHERS = ("clear", "cloudy", "rain", "snow")
MIDNIGHT = Schedule.steady(0, "clear").with_hour(0, 0, PACE)


@pytest.mark.parametrize(
    ("seconds", "night"), [(0, 1), (180, 1), (190, 0.75), (200, 0.5), (220, 0), (780, 0), (800, 0.5), (820, 1)]
)
def test_dawn_and_dusk_are_centred_on_their_hours_and_last_a_transition(seconds, night):
    sky = MIDNIGHT.sky(5000 + seconds, PACE)
    assert (sky.hour, sky.night) == approx((seconds / 1000, night))


def test_a_change_blends_around_its_time_flips_its_name_there_and_then_the_next_is_booked():
    schedule = MIDNIGHT._replace(changes=(Change(500, "snow"),))
    skies = [schedule.sky(time, PACE) for time in (480, 490, 499.99, 500, 520)]
    assert [sky.cloud for sky in skies] == [sky.snow for sky in skies] == approx([0, 0.25, 0.5, 0.5, 1], abs=1e-3)
    assert [sky.weather for sky in skies] == ["clear"] * 3 + ["snow"] * 2
    assert schedule.booked(499.99, PACE, Random(1)) == schedule
    _, following = schedule.booked(500, PACE, Random(1)).changes
    assert following.time > 540 and following.weather != "snow"


def test_an_order_in_the_middle_of_a_change_starts_at_once_from_where_that_is():
    schedule = MIDNIGHT.ordered("rain", 0, PACE).ordered("clear", 30, PACE)
    assert [schedule.sky(time, PACE).rain for time in (30, 50, 70)] == approx([0.75, 0.375, 0])
    assert [schedule.sky(time, PACE).weather for time in (30, 49, 50)] == ["rain", "rain", "clear"]


@pytest.mark.parametrize("seed", range(25))
def test_the_weights_stay_in_range_and_never_change_faster_than_a_transition_allows(seed):
    random = Random(seed)
    pace = Pace(day_seconds=random.choice([5, 60, 1200]), transition_seconds=random.choice([0.5, 8, 60]))
    now, step = random.uniform(0, 2e9), pace.transition_seconds / 7
    schedule, skies = MIDNIGHT.with_hour(random.random(), now, pace), []
    for count in range(1500):
        now += step * random.random()
        skies.append((now, schedule.sky(now, pace)))
        if count < 700 and random.random() < 0.08:
            schedule = schedule.ordered(random.choice(WEATHERS), now, pace)
        schedule = schedule.booked(now, pace, random)
        skies.append((now, schedule.sky(now, pace)))
        assert len(schedule.changes) <= 2 and schedule.changes[-1].time > now
    for (before, a), (after, b) in pairwise(skies):
        for weight in ("night", "cloud", "rain", "snow"):
            assert 0 <= getattr(b, weight) <= 1
            assert abs(getattr(b, weight) - getattr(a, weight)) <= (after - before) / pace.transition_seconds + 1e-5
    assert {sky.weather for _, sky in skies} == set(WEATHERS)
