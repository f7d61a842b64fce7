import numpy as np

from warpgarden_client.render.meshes.plants import plants_meshes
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
