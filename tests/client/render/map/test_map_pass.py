import math
from itertools import pairwise

from pytest import approx

from tests.client.maps import LAB, at_metres, scene_of
from tests.client.pictures import differing
from tests.scenes import at, path, planet, with_item
from warpgarden_shared.geometry import Vec


def test_the_cone_is_lit_with_a_soft_end_and_a_wall_shades_it_and_is_outlined(from_above):
    picture = from_above(scene_of(LAB, at(LAB, 0, 0, 0)))
    lit, fading, far, behind, shaded = (
        at_metres(picture, *it)[0] for it in ((1, 3), (1, 8.3), (1, 10.5), (0, -3), (-4, 6))
    )
    assert lit - 10 > fading > far + 10 and (behind, shaded) == approx((far, far), abs=8)
    assert picture[80:85, 100].max(axis=0)[0] > 200


def test_a_planet_scrolls_over_both_poles_without_a_jump_or_a_spin(from_above):
    moon = with_item(planet(8), "table", (2, -7.75, 0))
    bodies = path(at(moon, 0, 8, 0), moon, 10.2, forward=1)
    projections = [scene_of(moon, body).map_camera.region.projection for body in bodies]
    # Whoever walks a great circle has its axis at their side all the way.
    assert all(projection.polar_of(Vec(8, 0, 0)) == approx((0, 4 * math.pi), abs=1e-6) for projection in projections)
    pictures = [from_above(scene_of(moon, body)) for body in bodies if body.position.y < -7.9]
    assert len(pictures) > 10 and max(differing(a, b) for a, b in pairwise(pictures)) < 0.01
