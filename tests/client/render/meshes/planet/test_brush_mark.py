import numpy as np
from pytest import approx

from tests.hills import ahead, rolling
from warpgarden_client.render.meshes.planet.brush_mark import LIFT_METRES, brush_mark_mesh
from warpgarden_client.render.meshes.planet.globe import globe_mesh
from warpgarden_shared.building.brushes import Dab
from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.player_zones import MEADOW
from warpgarden_shared.zones.shape import Planet


def test_the_ring_lies_on_hills_and_a_mark_that_is_allowed_rises_by_the_stroke():
    planet = rolling()
    dab = Dab(ahead(8, radius=planet.radius), "raise", 4, 1.5)
    for allowed, rise in ((False, 0), (True, 1.5)):
        points = np.unique(brush_mark_mesh(planet, dab, 0.05, allowed=allowed)[:, :3], axis=0)
        heights = [planet.height(Vec(*map(float, it))) - LIFT_METRES for it in points]
        assert (min(heights), max(heights)) == approx((0, rise), abs=0.05)


def test_a_globe_has_as_few_facets_at_any_radius_and_water_only_over_its_hollows():
    dry = len(globe_mesh(Planet(water=-0.4), MEADOW))
    assert len(globe_mesh(Planet(radius=200.0), MEADOW)) == dry
    sea = globe_mesh(planet := rolling(water=-0.5), MEADOW)[dry:, :3]
    assert 0 < len(sea) < dry and np.linalg.norm(sea, axis=1) == approx(planet.radius - 0.5)
