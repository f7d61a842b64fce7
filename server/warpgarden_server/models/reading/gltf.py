"""Reading the scene of a glTF 2.0 file into surfaces."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count, takewhile

import numpy as np

from warpgarden_shared.models.mesh import Clip, ClipName

from .clip_names import chosen_clips
from .gltf_data import Document, Json, compressed, extension
from .gltf_materials import Attribute, Materials
from .gltf_nodes import Nodes, matrices
from .surfaces import Array, Files, Model, Skin, Surface, check_triangles

TRIANGLES, STRIP = 4, 5  # modes; below them are points and lines, and above them is the fan
DRACO = "KHR_draco_mesh_compression"


def read_gltf(files: Files) -> Model:
    document = Document(files)
    nodes, materials = Nodes(document), Materials(document)
    surfaces, triangles = [], 0
    for index in nodes.shown():
        for surface in _surfaces(document, nodes, materials, index):
            check_triangles(triangles := triangles + len(surface.faces))
            surfaces.append(surface)
    animations = document.json.get("animations", ())
    chosen = chosen_clips([it.get("name", "") for it in animations])

    def clips(joints: list[int]) -> dict[ClipName, Clip]:
        return {name: nodes.baked(animations[index], joints) for name, index in chosen.items()}

    return Model(surfaces, _credit(document.json["asset"]), nodes.parents, clips if chosen else None)


def _surfaces(document: Document, nodes: Nodes, materials: Materials, index: int) -> Iterator[Surface]:
    if "mesh" not in (node := document.get("nodes", index)):
        return
    mesh = document.get("meshes", node["mesh"])
    for primitive in mesh["primitives"]:
        if primitive.get("mode", TRIANGLES) < TRIANGLES or "POSITION" not in primitive["attributes"]:
            continue
        stored = document.get("accessors", primitive["attributes"]["POSITION"])
        if extension(primitive, DRACO) and "bufferView" not in stored:
            raise compressed(DRACO)
        faces = _faces(document, primitive, stored["count"])
        if len(faces) and not 0 <= faces.min() <= faces.max() < stored["count"]:
            raise IndexError
        used, faces = np.unique(faces, return_inverse=True)  # primitives may share one long list of vertices
        attribute = partial(_attribute, document, primitive, node.get("weights") or mesh.get("weights", []), used)
        positions = attribute("POSITION")
        assert positions is not None
        bare = Surface(positions, faces.reshape(-1, 3), attribute("NORMAL"), np.ones(4), np.zeros(3))
        surface = materials.painted(bare, primitive.get("material"), attribute)
        if "skin" in node and "JOINTS_0" in primitive["attributes"]:
            yield _skinned(surface, document, nodes, document.get("skins", node["skin"]), attribute)
            continue
        rigid = Skin(np.full((len(used), 1), index), np.ones((len(used), 1)))
        copies = extension(node, "EXT_mesh_gpu_instancing").get("attributes", {})
        for copy in matrices({name.lower(): document.floats(it) for name, it in copies.items()}).reshape(-1, 4, 4):
            yield _moved(surface, nodes.rest[index] @ copy, rigid)


def _faces(document: Document, primitive: Json, vertices: int) -> Array:
    mode = primitive.get("mode", TRIANGLES)
    corners = document.get("accessors", primitive["indices"])["count"] if "indices" in primitive else vertices
    check_triangles(corners // 3 if mode == TRIANGLES else corners - 2)
    indices = document.integers(primitive["indices"])[:, 0] if "indices" in primitive else np.arange(vertices)
    if mode == TRIANGLES:
        return indices[: corners // 3 * 3].reshape(-1, 3)
    i = np.arange(corners - 2)
    return np.asarray(
        indices[np.column_stack((i, i + 1 + i % 2, i + 2 - i % 2) if mode == STRIP else (i + 1, i + 2, 0 * i))]
    )


def _attribute(document: Document, primitive: Json, morphs: list[float], used: Array, name: str) -> Array | None:
    if name not in primitive["attributes"]:
        return None
    values: Array = document.floats(primitive["attributes"][name])[used]
    for weight, target in zip(morphs, primitive.get("targets", ()), strict=False):
        if weight and name in target:
            change = document.floats(target[name])[used]
            values[:, : change.shape[1]] += weight * change
    return values


def _skinned(surface: Surface, document: Document, nodes: Nodes, skin: Json, attribute: Attribute) -> Surface:
    """Only its joints place a skinned mesh, and not its own node."""
    joints, weights = (
        np.hstack([it for it in takewhile(lambda it: it is not None, map(attribute, names)) if it is not None])
        for names in ((f"JOINTS_{it}" for it in count()), (f"WEIGHTS_{it}" for it in count()))
    )
    weights = np.clip(np.nan_to_num(weights), 0, None)
    weights[~weights.any(axis=1), 0] = 1
    weights /= weights.sum(axis=1, keepdims=True)
    joints = np.where(weights > 0, joints, 0).astype(int)
    bound = np.array([nodes.rest[it] for it in skin["joints"]])
    if "inverseBindMatrices" in skin:
        bound = bound @ document.floats(skin["inverseBindMatrices"]).reshape(-1, 4, 4)[: len(bound)].transpose(0, 2, 1)
    blended = np.einsum("vjab,vj->vab", bound[joints], weights)
    return _moved(surface, blended, Skin(np.array(skin["joints"])[joints], weights))


def _moved(surface: Surface, matrix: Array, skin: Skin) -> Surface:
    """By one matrix, or by one for each vertex. A mirror turns the faces over, and normals stay square to them."""
    turn, normals = matrix[..., :3, :3], surface.normals
    signs = np.sign(np.linalg.det(turn))
    if normals is not None:
        cofactors = np.cross(np.roll(turn, -1, axis=-2), np.roll(turn, -2, axis=-2))
        normals = np.einsum("...ab,...b->...a", cofactors, normals) * np.where(signs < 0, -1, 1)[..., None]
    positions = np.einsum("...ab,...b->...a", turn, surface.positions) + matrix[..., :3, 3]
    faces = surface.faces[:, ::-1] if signs.sum() < 0 else surface.faces
    return replace(surface, positions=positions, normals=normals, faces=faces, skin=skin)


def _credit(asset: Json) -> str:
    """Sketchfab writes the maker and the terms among the extras, each followed by an address."""
    extras = asset["extras"] if isinstance(asset.get("extras"), dict) else {}
    told = (str(extras[key]).partition(" (http")[0] for key in ("author", "license") if extras.get(key))
    return str(asset.get("copyright") or ", ".join(told))
