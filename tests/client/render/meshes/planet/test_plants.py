import math

import numpy as np

from tests.hills import ahead, shaped
from warpgarden_client.render.meshes.planet.plants import plants_meshes
from warpgarden_shared.geometry import Box, Vec, turned
from warpgarden_shared.zones.player_zones import MEADOW
from warpgarden_shared.zones.shape import Planet


def test_a_cell_has_the_same_plants_whichever_are_built_with_it():
    cells = {(0, 2, 0): [], (9, 9, 9): [], (-1, 2, 0): [], (0, 2, -1): []}
    together = plants_meshes(Planet(), MEADOW, cells)
    assert [len(mesh) > 100 for mesh in together] == [True, False, True, True]
    for cell, mesh in zip(cells, together, strict=True):
        assert np.allclose(mesh, plants_meshes(Planet(), MEADOW, {cell: []})[0], atol=1e-5)


def test_nothing_grows_under_a_box_and_the_rest_stays():
    box = Box(Vec(3, 19.5, 3), Vec(2.5, 1, 0.8), turned(30))
    bare, paved = (
        {tuple(it) for it in plants_meshes(Planet(), MEADOW, {(0, 2, 0): boxes})[0][:, :3].tolist()}
        for boxes in ([], [box])
    )
    gaps = {root: max(abs(box.local(Vec(*root))) - box.half) for root in bare}
    assert min(gaps.values()) < 0 < min(gaps[root] for root in paved)
    assert {root for root in bare if gaps[root] > 0.35} <= paved


def test_plants_stand_on_hills_and_keep_off_water_cliffs_and_bare_paints():
    hill, cliff, pond, sand = ahead(5, 5), ahead(5, -5), ahead(-5, 5), ahead(-5, -5)
    dabs = (hill, "raise", 5, 1.5), (cliff, "raise", 3, 6), (pond, "lower", 4, 2), (sand, "sand", 3)
    planet = shaped(*dabs, water=-0.3)
    meshes = plants_meshes(planet, MEADOW, {(x, 3, z): [] for x in (-1, 0) for z in (-1, 0)})
    roots = [Vec(*it) for it in np.unique(np.concatenate(meshes)[:, :3], axis=0).tolist()]
    assert all(-0.02 < planet.height(it) < 0 and not planet.depth(it) and not planet.is_steep(it) for it in roots)
    assert min(math.dist(it, sand) for it in roots) > 2.4
    assert any(math.dist(it, planet.ground(hill)) < 2 for it in roots)
