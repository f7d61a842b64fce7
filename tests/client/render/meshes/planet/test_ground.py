import numpy as np
import pytest

from warpgarden_client.render.meshes.planet.ground import ground_mesh, patched_ground
from warpgarden_shared.zones.player_zones import MEADOW


@pytest.mark.parametrize(("radius", "cuts"), [(6, 13), (40, 32), (200, 71)])
def test_the_patches_hold_each_facet_of_the_whole_planet_once_and_within_their_spheres(radius, cuts):
    ground = patched_ground(radius, MEADOW)
    numbers = np.random.default_rng(0).permutation(len(ground.radii))
    mesh, of_vertex = ground.build(numbers), numbers.repeat(ground.vertex_counts[numbers])
    assert (np.linalg.norm(mesh[:, :3] - ground.centres[of_vertex], axis=1) < ground.radii[of_vertex] + 1e-3).all()

    def in_order(mesh):
        facets = mesh.reshape(-1, 33)
        return facets[np.lexsort(facets[:, [0, 1, 2, 11, 12, 13, 22, 23, 24]].round(2).T)]

    assert np.allclose(in_order(mesh), in_order(ground_mesh(radius, MEADOW, cuts)), atol=1e-3)
