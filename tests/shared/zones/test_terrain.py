from itertools import product
from random import Random

import numpy as np
import pytest
from pyglm import glm
from pytest import approx

from tests.hills import ahead, anywhere, rolling, shaped
from warpgarden_shared.building.brushes import Dab, dabbed
from warpgarden_shared.geometry import UP, Vec, xyz
from warpgarden_shared.protocol import records
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.reshaping import Reshaped
from warpgarden_shared.zones.shape import Planet


def assert_seamless(planet):
    directions = terrain.directions(planet.across, np.arange(len(planet.patches))).reshape(-1, 3)
    _, first, same = np.unique(directions.round(9) + 0.0, axis=0, return_index=True, return_inverse=True)
    assert len(first) == 6 * (16 * planet.across) ** 2 + 2  # the corners of a closed grid
    corners = planet.corners.ravel()
    assert (corners == corners[first][same.ravel()]).all()


def test_an_untouched_planet_is_stored_and_sent_as_its_radius_alone():
    assert records.unpack(records.pack(Planet(radius=30.0))) == {"kind": "planet", "radius": 30.0}
    assert shaped((ahead(5), "raise", 3, 1), (ahead(5), "lower", 3, 1)) == Planet(radius=30.0)


@pytest.mark.parametrize("radius", [8.0, 30.0, 200.0])
def test_a_brush_moves_its_centre_by_the_amount_and_nothing_beyond_its_radius(radius):
    for point in map(glm.normalize, (UP, Vec(1, 1, 1), Vec(-1, 0.2, 1), Vec(0.31, -0.7, 0.2))):
        planet = shaped((point, "raise", 4, 1.5), radius=radius)
        assert planet.ground_altitude(point) == approx(1.5, abs=0.02)
        aside = glm.angleAxis(6 / radius, glm.normalize(glm.cross(point, Vec(3, 1, 2)))) * point
        assert planet.ground_altitude(aside) == 0


def test_hills_and_hollows_stop_at_a_third_of_the_radius():
    planet = shaped((UP, "raise", 8, 50), (-UP, "lower", 8, 50))
    assert planet.relief == approx((-10, 10))
    assert xyz(planet.home) == approx((0, 40, 0))


def test_no_brush_leaves_a_seam_at_the_cubes_edges_or_corners():
    planet, random = Planet(radius=20.0), Random(1)
    for point in product((-1, 0, 1), repeat=3):
        for tool in ("raise", random.choice(("flatten", "smooth", "lower")), random.choice(terrain.SURFACES)):
            planet = dabbed(planet, Dab(Vec(*point) + anywhere(random) * 0.05, tool, random.uniform(2, 9), 0.8))
    assert_seamless(planet)
    assert_seamless(planet.resized(41.0))


def test_the_core_and_the_arrays_agree_with_the_corners_and_with_each_other():
    planet, random = rolling(), Random(2)
    corners = planet.ground_points(np.arange(len(planet.patches))).reshape(-1, 3)[::37]
    assert [planet.height(Vec(*it)) for it in corners] == approx([0] * len(corners), abs=1e-9)
    points = [anywhere(random) for _ in range(300)]
    assert planet.ground_altitudes(np.array(list(map(xyz, points)))) == approx(
        list(map(planet.ground_altitude, points))
    )


def test_every_triangle_faces_outward():
    planet = Planet(radius=10.0)
    for patch in range(6):
        a, b, c = planet.ground_points(np.array([patch])).reshape(-1, 3)[terrain.triangles(1, patch).T]
        assert (np.vecdot(np.cross(b - a, c - a), a) > 0).all()


def test_flattening_levels_the_middle_and_smoothing_rounds_a_peak():
    hill = shaped((ahead(0), "raise", 9, 4))
    flat = dabbed(hill, Dab(ahead(4), "flatten", 5))
    around = [flat.ground_altitude(ahead(4 + x, z)) for x, z in product((-1, 0, 1), repeat=2)]
    assert around == approx([hill.ground_altitude(ahead(4))] * 9, abs=0.01)
    peak = shaped((ahead(0), "raise", 2, 3))
    smooth = dabbed(peak, Dab(ahead(0), "smooth", 4))
    assert smooth.ground_altitude(UP) < 2.2 and smooth.ground_altitude(ahead(2)) > peak.ground_altitude(ahead(2))


def test_a_ray_stops_at_the_first_ground_that_a_fine_search_finds():
    planet, random, hits = rolling(steepness=0.5), Random(3), 0
    for _ in range(40):
        origin = planet.ground(anywhere(random)) * 1.05
        direction = glm.normalize(anywhere(random))
        heights = [planet.height(origin + direction * (it / 20)) for it in range(1200)]
        if -0.05 < min(heights) < 0:  # it may pass a crest that it only grazes
            continue
        hit, expected = planet.ray(origin, direction), next((at / 20 for at, it in enumerate(heights) if it < 0), None)
        assert (hit and hit.distance) == (expected and approx(expected, abs=0.051))
        hits += hit is not None
    assert 10 < hits < 35


def test_hills_and_water_grow_with_the_radius():
    small = shaped((ahead(10), "raise", 9, 3), water=-0.5)
    large = small.resized(60.0)
    assert (large.ground_altitude(ahead(10)), large.water) == approx((6, -1), abs=0.05)


def test_taking_back_a_stroke_leaves_a_later_one_on_top_of_it():
    bare, first = Planet(radius=30.0), shaped((ahead(0), "raise", 6, 2), (ahead(0), "sand", 3))
    later = [(ahead(3), "raise", 4, 1), (ahead(3), "stone", 2)]
    both = dabbed(dabbed(first, Dab(*later[0])), Dab(*later[1]))
    assert Reshaped.between(bare, first).taken_back(both) == shaped(*later)


@pytest.mark.parametrize(("radius", "most"), [(30.0, 50_000), (200.0, 1_000_000)])
def test_a_planet_that_is_sculpted_all_over_is_small_on_the_wire(radius, most):
    planet = Planet(radius=radius, terrain=(b"\x08" * terrain.PATCH_BYTES,) * terrain.patch_count(radius))
    assert len(records.pack(planet)) < most
    assert terrain.cell_metres(radius) == approx(1, abs=0.25)
