from dataclasses import replace

import numpy as np
from pytest import approx

from tests.scenes import planet
from warpgarden_client.render.gl.instances import INSTANCE_LAYOUT
from warpgarden_client.render.zone.wildlife import BIRD, BUTTERFLY, FIREFLY, FISH, abundances, creatures
from warpgarden_server.starting_zones.generation import planet_and_home
from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.climate import Sky


def homes(zone, species, middle, reach):
    rows = np.frombuffer(creatures(zone, species, Vec(*middle), reach), np.float32).reshape(-1, sum(INSTANCE_LAYOUT))
    return {tuple(it) for it in rows.tolist()}


def test_two_viewers_find_the_same_creatures_where_their_ranges_meet_on_a_planet_of_any_size():
    for radius in (5, 500):
        near = homes(planet(radius), FIREFLY, (radius, 0, 0), 10)
        assert near and near < homes(planet(radius), FIREFLY, (radius, 3, 1), 20)
        assert len(near) < 70


def test_fish_live_at_the_surface_of_a_pond_and_nowhere_else():
    zone = replace(planet(), shape=planet_and_home("ada")[0].shape)
    fish = [Vec(*it[:3]) for it in homes(zone, FISH, (0, 20, 0), 100)]
    assert fish and all(zone.shape.depth(it) > 0.3 for it in fish)
    assert [zone.shape.altitude(it) for it in fish] == approx([zone.shape.water] * len(fish), abs=1e-4)
    assert not homes(planet(), FISH, (0, 20, 0), 100)


def test_each_species_keeps_to_its_hour_and_its_weather():
    def out(**sky):
        return {species for species, share in abundances(Sky(**sky)).items() if share}

    assert (out(), out(night=1), out(rain=1)) == ({BIRD, BUTTERFLY, FISH}, {FIREFLY, FISH}, {BIRD, FISH})
