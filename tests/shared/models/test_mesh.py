import random
import zlib
from dataclasses import replace

import numpy as np
import pytest

from tests.models import box_mesh
from warpgarden_shared.errors import Refused
from warpgarden_shared.models.mesh import INFLUENCE, MAX_UNPACKED_BYTES, Clip, pack, unpack

TEXTURE = [[(255, 0, 0, 255), (0, 0, 255, 128)]]


def skinned(joint=0, shift=0.0):
    mesh, poses = box_mesh(texture=TEXTURE), np.tile(np.eye(3, 4, dtype=np.float32), (2, 1, 1, 1))
    influences = np.zeros(len(mesh.vertices), INFLUENCE)
    influences["joints"][:, 0], influences["weights"][:, 0], poses[1, 0, 1, 3] = joint, 255, shift
    return replace(mesh, influences=influences, clips={"walk": Clip(0.5, poses)})


def with_vertex(key, value):
    mesh = box_mesh()
    mesh.vertices[key][0] = value
    return mesh


def test_a_mesh_comes_back_as_it_was_packed():
    mesh = skinned(shift=0.25)
    back = unpack(pack(mesh))
    for name in ("vertices", "opaque", "blended", "layers", "influences"):
        assert np.array_equal(getattr(back, name), getattr(mesh, name))
    assert (back.is_smooth, back.clips["walk"].seconds, back.clips["walk"].poses[1, 0, 1, 3]) == (False, 0.5, 0.25)


@pytest.mark.parametrize(
    ("mesh", "cause"),
    [
        (with_vertex("position", np.nan), "position is out of range"),
        (with_vertex("layer", 0), "lacks a texture"),
        (replace(box_mesh(), opaque=np.array([(0, 1, 24)], np.uint32)), "names a vertex"),
        (replace(box_mesh(), opaque=np.zeros((200_001, 3), np.uint32)), "1 to 200,000 faces"),
        (replace(box_mesh(), layers=np.zeros((1, 1, 1025, 4), np.uint8)), "textures are too large"),
        (skinned(joint=1), "joints are out of range"),
        (skinned(shift=np.inf), "pose is out of range"),
    ],
)
def test_a_mesh_that_is_unsafe_to_draw_is_refused(mesh, cause):
    with pytest.raises(Refused, match=cause):
        unpack(pack(mesh))


def test_what_unpacks_without_bound_is_refused():
    with pytest.raises(Refused, match="unpacks to over 64 MB"):
        unpack(zlib.compress(bytes(MAX_UNPACKED_BYTES + 1000), 1))


def test_any_damage_gives_a_refusal_or_a_mesh_whose_faces_have_vertices():
    dice, whole, refused = random.Random(1), zlib.decompress(pack(skinned())), 0
    for _ in range(1500):
        data = bytearray(whole)
        data[dice.randrange(len(data))] = dice.randrange(256)
        try:
            mesh = unpack(zlib.compress(data, 0))
        except Refused:
            refused += 1
        else:
            assert mesh.opaque.max() < len(mesh.vertices)
    assert refused > 200
