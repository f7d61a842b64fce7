import numpy as np
import pytest
from pytest import approx

from tests.model_files import png, zipped
from warpgarden_server.models.reading.bundle import read_bundle
from warpgarden_shared.models.mesh import unpack

OBJ = """mtllib my things.mtl
v 0 0 0
v 1 0 0
v 0 1 0
vn 0 0.6 0.8
usemtl Stained glass
f -3//1 -2//1 -1//1
v 0 0 1
vt 0 0
vt 1 0
vt 0 1
usemtl picture
f 4/1 2/2 3/3
"""
MTL = """newmtl Stained glass
Kd 0.5 0 1
Ke 0 1 0
d 0.4
newmtl picture
Kd 0 0 0
map_Kd -s 2 1 1 -bm 1.0 C:\\Users\\Ada\\My Picture.PNG
"""
PICTURE = [[[9, 8, 7, 255]], [[1, 2, 3, 0]]]


def read(obj, mtl=MTL):
    return unpack(read_bundle(zipped({"a.obj": obj, "My Things.mtl": mtl, "my picture.png": png(PICTURE)}))[0])


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", " \r\n\t")])
def test_materials_textures_and_faces_of_each_form(saved):
    mesh = read(saved(OBJ), saved(MTL))
    glass, picture = mesh.vertices[mesh.blended[0]], mesh.vertices[mesh.opaque[0]]
    assert glass["position"].tolist() == [[0.5, 0, 0.5], [-0.5, 0, 0.5], [0.5, 1, 0.5]]
    assert glass["normal"][0] == approx((0, 0.6, -0.8))
    assert (glass["colour"][0].tolist(), glass["emission"][0].tolist()) == ([128, 0, 255, 102], [0, 255, 0])
    assert picture["uv"].tolist() == [[0, 1], [2, 1], [0, 0]] and mesh.layers.tolist() == [PICTURE]
    assert (picture["colour"][0].tolist(), picture["cutoff"][0]) == ([255] * 4, 128)


def test_blenders_colours_are_linear():
    assert read(OBJ, f"# Blender 4.2 MTL File\n{MTL}").vertices["colour"][0, 0] == 188


def test_vertex_colours_and_a_polygon_with_a_notch():
    outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    mesh = read("".join(f"v {x} {y} 0 1 0.2 0\n" for x, y in outline) + "f 1 2 3 4 5 6 7 8")
    a, b, c = mesh.vertices["position"][mesh.opaque[:6]].transpose(1, 0, 2) * 3
    assert np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 == approx(7)
    assert mesh.vertices["colour"][0].tolist() == [255, 51, 0, 255]
