import math
from random import Random

import pytest
from pytest import approx

from tests.scenes import CATALOGUE, placed, planet, room
from tests.worlds import refused
from warpgarden_shared.building.limits import check_limits
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.gameplay.gardening import Sales, promise, prompt
from warpgarden_shared.zones.catalogue import Catalogue
from warpgarden_shared.zones.climate import Pace, Schedule
from warpgarden_shared.zones.crops import MAX_CROPS, MAX_UNSEEN_CHANGES, Crop, Rain, rains_of, rains_until
from warpgarden_shared.zones.zone import Edit

PACE = Pace(day_seconds=100.0, transition_seconds=2.0)
APPLE, PEACH = CATALOGUE["apple_tree"], CATALOGUE["peach_tree"]  # of four days, and of six


@pytest.mark.parametrize("seed", range(20))
def test_a_crop_grows_by_the_seconds_in_which_its_soil_is_wet_however_often_that_is_worked_out(seed):
    random = Random(seed)
    edges = sorted(random.sample(range(-200, 900), 4))
    rains, waterings = [Rain(*edges[:2]), Rain(*edges[2:])], random.sample(range(800), 2)
    crop = Crop(1, 0.0)
    for time in sorted({*waterings, *random.sample(range(800), 5), 800}):
        crop = crop.at(time, PEACH, rains, PACE)
        crop = crop.watered(PACE) if time in waterings else crop
    wet = [(it, it + 100) for it in waterings] + [(start, end + 100) for start, end in rains if end > 0]
    seconds = sum(any(start <= it < end for start, end in wet) for it in range(800))
    assert crop.growth == approx(min(seconds / 600, 1))


def test_a_clock_that_has_gone_back_takes_no_growth_away():
    crop = Crop(1, 500.0, 0.4).watered(PACE)
    assert crop.at(100.0, APPLE, [Rain(-math.inf, math.inf)], PACE)[:3] == (1, 500.0, 0.4)


def test_a_year_of_unseen_weather_is_a_bounded_list_that_ripens_the_slowest_crop():
    schedule = Schedule.steady(0.5, "clear").booked(0, PACE, Random(0))
    rains = rains_until(3.2e7, schedule, PACE, Random(1))
    slowest = APPLE.model_copy(update={"crop": APPLE.crop.model_copy(update={"days": 30.0})})
    assert len(rains) < MAX_UNSEEN_CHANGES and Crop(1, 0.0).at(3.2e7, slowest, rains, PACE).is_ripe
    assert rains_until(3.2e7, Schedule.steady(0.5, "snow"), PACE, Random(1)) == []
    assert rains_of(Schedule.steady(0.5, "clear").ordered("rain", 10, PACE)) == [(11, math.inf)]


def test_the_market_takes_three_days_worth_at_once_and_then_a_days_worth_a_day():
    sales = Sales().plus(6000, "ada", 1e6, PACE)
    with refused("limit", "2,000 coins.*ada.*in 5 s"):
        sales.plus(100, "ada", 1e6, PACE)
    assert sales.plus(2000, "ada", 1e6 + 100, PACE).coins == 6000


def test_thirty_plants_of_any_built_in_crop_earn_between_one_and_two_thousand_a_day_and_of_trees_half_as_many():
    crops = [it for it in CATALOGUE if it.is_crop]
    for kind in crops:
        daily = kind.crop.pays / (kind.crop.days * (1 - kind.crop.regrows_from))
        assert 1000 <= daily * (15 if "tree" in kind.name else 30) <= 2000, kind.name
    assert len(crops) == 12


def test_crops_are_planted_only_in_a_planets_ground_and_only_so_many():
    with refused("blocked", "only on a planet"):
        placed(room(), "carrots", (5, 0, 5))
    for under in ("crate", "floor"):
        with refused("blocked", "only in the ground"):
            placed(placed(planet(), under, (20, 0, 0))[0], "carrots", (23, 0, 0))
    zone, carrots = placed(planet(), "carrots", (20, 0, 0))
    with refused("limit", "at most 500 crops"):
        check_limits(zone, Builder(None, True), Edit(added=(carrots._replace(id=0),) * MAX_CROPS))


def test_the_prompt_says_what_will_happen_and_when_it_will_be_ripe():
    zone, tree = placed(planet(), "apple_tree", (20, 0, 0))

    def words(crop, name="ada"):
        return prompt(zone, tree, crop, Builder(name, False, True), Pace())

    assert words(Crop(1, 0.0)) == "Water the apple tree: ripe in 1 h 20 min, if kept wet"
    assert words(Crop(1, 0.0, 0.875), "bob") == "Water ada's apple tree: ripe in 10 min"
    assert words(Crop(1, 0.0, 0.875, 700.0)) == "Apple tree, watered: ripe in 10 min"
    assert words(Crop(1, 0.0, 1.0)) == "Harvest the apple tree: 140 coins"
    assert words(Crop(1, 0.0, 1.0), "bob") == "Harvest ada's apple tree: 140 coins for them"
    assert promise(APPLE, Builder("ada", False, True), Pace()) == "Ripe in 1 h 20 min if kept wet · 140 coins a harvest"


@pytest.mark.parametrize(
    ("line", "cause"), [("crop.days = 2", "only a crop has"), ('behaviour = "crop"\ncrop.days = 0', r"crop\.days")]
)
def test_a_hosts_crop_is_checked(line, cause):
    text = f'name = "leeks"\nsolids = [{{ at = [0, 0, 0], size = [1, 1, 1] }}]\nparts = []\n{line}'
    with refused("invalid", f"leeks.toml.*{cause}"):
        Catalogue.from_toml({"leeks.toml": text.encode()})
