from collections import Counter

import numpy as np
import pytest

from tests.hills import ahead, rolling, shaped
from warpgarden_client.render.meshes.planet.terrain import terrain_meshes
from warpgarden_client.render.meshes.planet.terrain_bounds import block_bounds, blocks_across
from warpgarden_shared.building.brushes import Dab, dabbed
from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.player_zones import MEADOW

PAINTS = (
    (Vec(1, 1, 1), "sand", 5),
    (Vec(1, 1, 0.6), "stone", 3),
    (Vec(-1, 0, 1), "soil", 4),
    (Vec(0, 1, 0), "snow", 2),
)


@pytest.fixture(scope="module")
def planet():
    """Its paints lie over a corner of the cube, an edge, and the borders between patches."""
    planet = rolling(radius=20.0, water=-0.5)
    for paint in PAINTS:
        planet = dabbed(planet, Dab(*paint))
    return planet


def whole(planet, **options):
    return terrain_meshes(planet, MEADOW, np.arange(len(planet.patches)), **options)


def colour_at(mesh, point):
    triangles = mesh.reshape(-1, 3, mesh.shape[1])
    return triangles[np.linalg.norm(triangles[..., :3].mean(axis=1) - point, axis=1).argmin(), :, 6:9].mean(axis=0)


def test_the_ground_is_drawn_where_the_rules_have_it_and_faces_up(planet):
    triangles = whole(planet).ground.vertices[:, :3].reshape(-1, 3, 3).astype(float)
    middles = triangles.mean(axis=1)
    assert max(abs(planet.height(Vec(*it))) for it in middles[::7].tolist()) < 0.05  # a facet's sag
    assert np.vecdot(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]), middles).min() > 0


def test_patches_that_are_built_one_by_one_leave_no_seam(planet):
    meshes = [terrain_meshes(planet, MEADOW, np.array([it])).ground.vertices for it in range(len(planet.patches))]
    _, corners = np.unique(np.concatenate(meshes)[:, :3] + 0.0, axis=0, return_inverse=True)
    edges = Counter(edge for a, b, c in corners.reshape(-1, 3).tolist() for edge in ((a, b), (b, c), (c, a)))
    assert len(edges) > 3 * 512 * len(meshes)  # some facets are cut
    assert all(count == edges[end, start] == 1 for (start, end), count in edges.items())


def test_each_block_is_within_its_bounds(planet):
    bounds = block_bounds(planet, np.arange(len(planet.patches)))
    for mesh, counts in whole(planet, blocks=blocks_across(planet)):
        centres, radii, tops = (
            it.reshape(counts.size, -1).repeat(counts.ravel(), axis=0)
            for it in (bounds.centres, bounds.radii, bounds.tops)
        )
        assert (np.linalg.norm(mesh[:, :3] - centres, axis=1) < radii[:, 0] + 1e-3).all()
        assert (np.linalg.norm(mesh[:, :3], axis=1) < tops[:, 0] + 1e-3).all()


def test_water_lies_level_over_hollows_and_nowhere_else():
    water = whole(shaped((ahead(10), "lower", 5, 2), water=-0.5)).water.vertices
    assert np.allclose(np.linalg.norm(water[:, :3], axis=1), 29.5, atol=1e-4)
    assert 3.5 < np.linalg.norm(water[:, :3] - ahead(10), axis=1).max() < 5.5
    assert water[:, 3].max() == pytest.approx(1.5, abs=0.1)
    assert not len(whole(shaped(water=0.0)).water.vertices)


def test_cliffs_are_rock_and_paints_and_the_bed_have_their_colours():
    dabs = (
        (ahead(10), "raise", 4, 8),
        (ahead(0, 10), "soil", 3),
        (ahead(-10), "snow", 3),
        (ahead(0, -12), "lower", 6, 4),
    )
    mesh = whole(planet := shaped(*dabs, water=-0.5)).ground.vertices
    lawn, cliff, soil, snow, bed = (
        colour_at(mesh, planet.ground(ahead(*it))) for it in ((0, 0), (8, 0), (0, 10), (-10, 0), (0, -12))
    )
    assert planet.is_steep(ahead(8))
    assert [it.argmax() for it in (lawn, cliff, soil, bed)] == [1, 0, 0, 2]
    assert cliff[2] > 0.5 * cliff[0] and soil[2] < 0.3 * soil[0] and snow.min() > 0.7


def test_a_coarse_patch_hangs_a_skirt_that_faces_out_and_reaches_under_the_true_ground():
    planet = rolling(radius=100.0, steepness=0.5)
    triangles = terrain_meshes(planet, MEADOW, np.array([7]), step=4).ground.vertices[:, :3].reshape(-1, 3, 3)
    skirt = triangles[[min(planet.height(Vec(*it)) for it in corners) < -2 for corners in triangles.tolist()]]
    normals = np.cross(skirt[:, 1] - skirt[:, 0], skirt[:, 2] - skirt[:, 0])
    assert len(skirt) == 4 * 4 * 2
    assert np.vecdot(normals, skirt.mean(axis=1) - triangles.mean(axis=(0, 1))).min() > 0
