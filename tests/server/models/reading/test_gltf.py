import math

import numpy as np
import pytest
from pytest import approx

from tests.model_files import SQUARE, SQUARE_UV, TRIANGLE, Gltf, png, zipped
from warpgarden_server.models.reading.bundle import read_bundle
from warpgarden_server.models.reading.clip_names import chosen_clips
from warpgarden_shared.models.mesh import MAX_JOINTS, NO_LAYER, unpack

RED, GREEN, BLUE, WHITE = (201, 3, 7, 255), (5, 199, 11, 255), (13, 17, 197, 255), (255, 255, 255, 255)
PALETTE = [[RED, GREEN], [BLUE, WHITE]]
QUARTER_ABOUT_Z = (0, 0, math.sqrt(0.5), math.sqrt(0.5))


def read(gltf):
    return unpack(read_bundle(gltf.bundle())[0])


def face_normals(mesh):
    a, b, c = mesh.vertices["position"][mesh.opaque].transpose(1, 0, 2)
    return np.cross(b - a, c - a) / np.linalg.norm(np.cross(b - a, c - a), axis=1, keepdims=True)


def texel(mesh, x, y, layer="layer"):
    """What a point of the square shows, by the file's own X and Y."""
    corners = mesh.vertices[:3]
    uv = corners["uv"] + corners["emission_shift"] * (layer == "emission_layer")
    u, v = np.linalg.solve([*corners["position"].T[:2], (1, 1, 1)], (0.5 - x, y, 1)) @ uv % 1
    return tuple(mesh.layers[corners[layer][0], int(v * mesh.layers.shape[1]), int(u * mesh.layers.shape[2])])


def test_a_model_stands_on_its_base_and_faces_minus_z():
    packed, metres, triangles, _ = read_bundle(Gltf().mesh([(10, 5, 3), (14, 5, 3), (10, 7, 3)]).bundle())
    mesh = unpack(packed)
    assert (metres, triangles) == (4, 1)
    assert mesh.vertices["position"].tolist() == [[0.5, 0, 0], [-0.5, 0, 0], [0.5, 0.5, 0]]
    assert mesh.vertices["normal"].tolist() == [[0, 0, -1]] * 3 and face_normals(mesh).tolist() == [[0, 0, -1]]


def test_only_the_chosen_scene_shows_and_its_transforms_compose():
    gltf = Gltf(scene=1, scenes=[{"nodes": [0]}, {"nodes": [3, 2]}]).mesh(node={"scale": [99, 99, 99]})
    gltf.mesh(node={"translation": [1, 0, 0], "rotation": QUARTER_ABOUT_Z, "scale": [2, 1, 1]}).mesh()
    gltf.add("nodes", children=[1], matrix=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1])
    corners = read(gltf).vertices["position"][:, :2] * (-4, 4) + (0.5, 0)
    assert corners == approx(np.array([(0, 0), (1, 0), (0, 1), (1, 2), (1, 4), (0, 2)]))


@pytest.mark.parametrize("scale", [(-1, 1, 1), (1, 1, -3), (4, 1, 1), (-1, -2, 1)])
def test_normals_and_faces_agree_under_a_mirror_or_a_stretch(scale):
    mesh = read(Gltf().mesh(np.eye(3), NORMAL=[[3**-0.5] * 3] * 3, node={"scale": scale}))
    outward = np.array((-1, 1, -1)) / scale
    assert mesh.vertices["normal"][0] == approx(outward / np.linalg.norm(outward))
    assert face_normals(mesh)[0] == approx(mesh.vertices["normal"][0])


@pytest.mark.parametrize(("mode", "order"), [(5, (0, 1, 5, 2)), (6, (0, 1, 2, 5))])
def test_strips_and_fans_keep_their_fronts_and_lines_are_left_out(mode, order):
    gltf = Gltf().mesh(primitive={"mode": 1})
    mesh = read(gltf.mesh(SQUARE, primitive={"mode": mode, "indices": gltf.accessor(order, "u1")}))
    assert face_normals(mesh).tolist() == [[0, 0, -1]] * 2


def test_quantized_interleaved_and_sparse_positions_with_a_morph():
    gltf = Gltf(extensionsRequired=["KHR_mesh_quantization"])
    view = gltf.view(np.array([(-128, 0, 0, 9), (127, 0, 0, 9), (0, 0, 0, 9)], "i1").tobytes(), byteStride=4)
    indices, values = {"bufferView": gltf.view(b"\2"), "componentType": 5121}, {"bufferView": gltf.view(b"\0\x7f\0")}
    keys = {"componentType": 5120, "normalized": True, "sparse": {"count": 1, "indices": indices, "values": values}}
    positions = gltf.add("accessors", bufferView=view, type="VEC3", count=3, **keys)
    targets = [{"POSITION": gltf.accessor([(0, 0, 0), (0, 0, 0), (0, 1, 0)])}]
    packed, metres, *_ = read_bundle(gltf.mesh(positions, None, {"targets": targets}, {"weights": [0.5]}).bundle())
    assert metres == 2 and unpack(packed).vertices["position"][2].tolist() == [0, 0.75, 0]


def test_linear_factors_and_vertex_colours_multiply_and_become_srgb():
    gltf = Gltf()
    material = {"pbrMetallicRoughness": {"baseColorFactor": [0.5, 1, 1, 0.2]}, "emissiveFactor": [0, 0.5, 1]}
    colours = gltf.accessor([(65535, 13107, 0)] * 3, "u2", normalized=True)
    vertex = read(gltf.mesh(material=material, COLOR_0=colours)).vertices[0]
    assert vertex["colour"].tolist() == [188, 124, 0, 255] and vertex["emission"].tolist() == [0, 188, 255]


def test_alpha_modes_and_double_sides():
    half = {"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.4]}}
    gltf = Gltf().mesh(material=half | {"alphaMode": "BLEND"})
    mesh = read(gltf.mesh(material=half | {"alphaMode": "MASK", "alphaCutoff": 0.2, "doubleSided": True}))
    assert mesh.vertices["colour"][:, 3].tolist() == [102] * 9
    assert mesh.vertices["cutoff"][mesh.blended].tolist() == [[0] * 3]
    assert mesh.vertices["cutoff"][mesh.opaque].tolist() == [[51] * 3] * 2
    assert face_normals(mesh)[:, 2].tolist() == mesh.vertices["normal"][mesh.opaque[:, 0], 2].tolist() == [-1, 1]


def test_a_texture_is_upright_and_its_alpha_counts_only_if_the_material_says_so():
    for mode, alpha in (("OPAQUE", 255), ("MASK", 0)):
        gltf = Gltf()
        mesh = read(gltf.textured(gltf.texture([[RED, GREEN], [BLUE, (1, 2, 3, 0)]]), material={"alphaMode": mode}))
        assert [texel(mesh, *it) for it in ((0.2, 0.8), (0.8, 0.8), (0.8, 0.2))] == [RED, GREEN, (1, 2, 3, alpha)]
        assert not mesh.is_smooth


def test_a_palettes_colours_are_exact_and_a_large_texture_is_scaled_down():
    gltf = Gltf()
    gltf.textured(gltf.texture(np.full((8, 2048, 4), BLUE))).textured(palette := gltf.texture(PALETTE))
    mesh = read(gltf.textured(palette, [(0.51, 0.49)] * 6))
    assert mesh.layers.shape == (2, 8, 1024, 4) and mesh.is_smooth
    assert {tuple(it) for it in mesh.layers[1].reshape(-1, 4)} == {RED, GREEN, BLUE, WHITE}
    assert (tuple(mesh.vertices["colour"][-1]), mesh.vertices["layer"][-1]) == (GREEN, NO_LAYER)


@pytest.mark.parametrize(("wrap", "shown"), [(10497, "RGRGRG"), (33071, "RRRGGG"), (33648, "GRRGGR")])
def test_wrap_modes(wrap, shown):
    gltf = Gltf()
    mesh = read(gltf.textured(gltf.texture(PALETTE, wrapS=wrap), np.array(SQUARE_UV) * (3, 1) - (1, 0)))
    assert [texel(mesh, (it + 0.5) / 6, 0.8) for it in range(6)] == [RED if it == "R" else GREEN for it in shown]


def test_a_transform_of_a_second_uv_set():
    """The extension's own example, which shows the lower left quarter turned clockwise."""
    gltf, texels = Gltf(), np.zeros((4, 4, 4))
    texels[2:, :2] = PALETTE
    transform = {"offset": [0, 1], "rotation": math.pi / 2, "scale": [0.5, 0.5], "texCoord": 1}
    texture = gltf.texture(texels) | {"extensions": {"KHR_texture_transform": transform}}
    mesh = read(gltf.textured(texture, [(0, 0)] * 6, TEXCOORD_1=SQUARE_UV))
    assert [texel(mesh, *it) for it in ((0.2, 0.8), (0.8, 0.8), (0.8, 0.2))] == [BLUE, RED, GREEN]


def test_an_emission_map_has_a_layer_of_its_own():
    gltf = Gltf()
    glow = {"emissiveFactor": [1, 1, 1], "emissiveTexture": gltf.texture(PALETTE[::-1])}
    mesh = read(gltf.textured(gltf.texture(PALETTE), material=glow))
    assert (texel(mesh, 0.2, 0.8), texel(mesh, 0.2, 0.8, "emission_layer")) == (RED, BLUE)


def test_an_emission_map_keeps_its_own_layout_under_a_texture_that_repeats():
    gltf = Gltf()
    glow = {"emissiveFactor": [1, 1, 1], "emissiveTexture": gltf.texture(PALETTE[::-1]) | {"texCoord": 1}}
    mesh = read(gltf.textured(gltf.texture(PALETTE), np.array(SQUARE_UV) * 2, glow, TEXCOORD_1=SQUARE_UV))
    assert [texel(mesh, it, 0.9) for it in (0.1, 0.4, 0.6)] == [RED, GREEN, RED]
    assert [texel(mesh, it, 0.9, "emission_layer") for it in (0.1, 0.4, 0.6)] == [BLUE, BLUE, WHITE]


def test_embedded_and_separate_files_give_the_same_mesh():
    inner, outer = Gltf(), Gltf()
    inner.textured(inner.texture(PALETTE))
    outer.textured(outer.texture("Textures\\My%20Colours.PNG"))
    files = {"a/M.GLTF": b"\xef\xbb\xbf" + outer.gltf("m.bin"), "a/m.bin": outer.binary}
    forms = (
        inner.bundle(),
        zipped({"m.gltf": inner.gltf()}),
        zipped(files | {"a/textures/my colours.png": png(PALETTE)}),
    )
    assert len({read_bundle(it) for it in forms}) == 1


def posed(mesh, clip, frame):
    poses = mesh.clips[clip].poses[frame][mesh.influences["joints"]]
    blended = (poses * mesh.influences["weights"][..., None, None] / 255).sum(axis=1)
    return np.einsum("vab,vb->va", blended[..., :3], mesh.vertices["position"]) + blended[..., 3]


def test_a_skins_clips_are_baked_on_the_spot():
    gltf = Gltf()
    hips, arm = gltf.add("nodes", children=[1]), gltf.add("nodes", translation=[0, 0.5, 0])
    unbind = gltf.accessor([np.eye(4), np.eye(4) - np.outer((0, 0, 0, 1), (0, 0.5, 0, 0))])
    node = {"skin": gltf.add("skins", joints=[hips, arm], inverseBindMatrices=unbind), "scale": [9, 9, 9]}
    joints = gltf.accessor([(0, 0, 0, 0), (0, 0, 0, 0), (1, 0, 0, 0)], "u1")
    gltf.mesh(node=node, JOINTS_0=joints, WEIGHTS_0=[(1, 0, 0, 0)] * 3)
    gltf.animation("Walking_A", hips, "translation", [(0, 0, 0), (0, 0, 3)])
    gltf.animation(
        "Jump", hips, "translation", [(0, 0, 0), (0, 0, 0), (0, 0, 0), (0, 0, 0), (1, 2, 0), (0, 0, 0)], "CUBICSPLINE"
    )
    gltf.animation("Idle", arm, "rotation", [(0, 0, 0, -1), QUARTER_ABOUT_Z])
    mesh = read(gltf)
    rest = np.array([(0.5, 0, 0), (-0.5, 0, 0), (0.5, 1, 0)])
    assert mesh.clips.keys() == {"idle", "walk", "jump"} and mesh.clips["walk"].seconds == 1
    for clip, frame in (("idle", 0), ("walk", 15), ("walk", 30), ("jump", 10), ("jump", 30)):
        assert posed(mesh, clip, frame) == approx(rest, abs=1e-5)
    raised = posed(mesh, "idle", 10)
    assert raised[2] - raised[0] == approx(
        (0.5 * math.sin(math.pi / 6), 0.5 + 0.5 * math.cos(math.pi / 6), 0), abs=1e-5
    )


def test_moving_parts_need_no_skin_and_those_past_the_limit_follow_their_parents():
    gltf = Gltf().mesh(SQUARE, node={"children": list(range(1, 140))})
    for _ in range(139):
        gltf.mesh(TRIANGLE)
    gltf.animation("run", 0, "scale", [(1, 1, 1), (1, 2, 1)], "STEP")
    mesh = read(gltf)
    assert mesh.clips["run"].poses.shape[:2] == (31, MAX_JOINTS)
    assert posed(mesh, "run", 29) == approx(mesh.vertices["position"])
    assert posed(mesh, "run", 30) == approx(mesh.vertices["position"] * (1, 2, 1))


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        ("static idle walk sprint jump fall crouch", "idle walk sprint jump"),
        (
            "Jump_Idle 2H_Melee_Idle Idle Walking_Backwards Walking_A Running_Strafe_Left Running_A",
            "Idle Walking_A Running_A Jump_Idle",
        ),
        ("Rig|Idle_Gun Rig|Idle Rig|Run_Back Rig|Run Rig|Walk Rig|Death", "Rig|Idle Rig|Walk Rig|Run -"),
        ("Sitting_Idle_Loop Take001 RunForward", "- - RunForward -"),
    ],
)
def test_clips_are_found_by_the_names_that_packs_give_them(names, chosen):
    found = {clip: names.split()[index] for clip, index in chosen_clips(names.split()).items()}
    assert [found.get(it, "-") for it in ("idle", "walk", "run", "jump")] == chosen.split()
