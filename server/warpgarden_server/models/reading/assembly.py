"""Making one mesh of a model's surfaces: stood on its base, turned to face -Z, and 1 long."""

from dataclasses import replace

import numpy as np

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.mesh import INFLUENCE, NO_LAYER, VERTEX, Mesh

from .skinning import skinned
from .surfaces import Array, Mapped, Model, Skin, Surface, srgb
from .textures import is_flat, layers_of, sampled

HALF_TURN = np.array([-1.0, 1.0, -1.0])


def assembled(model: Model) -> tuple[Mesh, float]:
    """The mesh, and how long its longest side was."""
    surfaces = [_with_few_maps(_with_normals(_checked(it))) for it in model.surfaces if len(it.faces)]
    if not surfaces:
        raise Refused("invalid", "The model has no triangles.", "Export it with its meshes, not only points or lines.")
    positions = np.concatenate([it.positions for it in surfaces])
    low, high = positions.min(axis=0), positions.max(axis=0)
    if not 1e-9 < (metres := float((high - low).max())) < 1e12:
        raise Refused("invalid", "The model has no size, or an endless one.", "Check its scale, and export it again.")
    fit = np.diag([*HALF_TURN / metres, 1])
    fit[:3, 3] = -fit[:3, :3] @ ((low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2)

    layers = layers_of([mapped for it in surfaces for mapped in (it.base_map, it.emission_map) if mapped])
    placed = iter(layers.placed)
    blocks, skins, start = [], [], 0
    faces: dict[bool, list[Array]] = {it: [np.empty((0, 3), int)] for it in (False, True)}
    for surface in surfaces:
        front = _vertices(surface, fit)
        if surface.base_map:
            front["layer"], front["uv"] = next(placed)
        if surface.emission_map:
            front["emission_layer"], uv = next(placed)
            front["uv"] = front["uv"] if surface.base_map else uv
            front["emission_shift"] = uv.astype(np.float32) - front["uv"]
        for side in (1, -1)[: 1 + surface.is_double_sided]:
            blocks.append(block := front.copy())
            block["normal"] *= side
            faces[surface.is_blended].append(surface.faces[:, ::side] + start)
            skins.append(surface.skin)
            start += len(block)
    vertices = np.concatenate(blocks)
    opaque, blended = (np.concatenate(faces[it]).astype(np.uint32) for it in (False, True))
    influences, clips = np.empty(0, INFLUENCE), None
    if model.clips:
        influences, clips = skinned(model, [it for it in skins if it], vertices["position"], fit)
    return Mesh(vertices, opaque, blended, layers.texels, layers.is_smooth, influences, clips or {}), metres


def _checked(surface: Surface) -> Surface:
    """With only the vertices that its faces use, since several surfaces may share one list of them."""
    if surface.faces.min() < 0 or surface.faces.max() >= len(surface.positions):
        raise Refused("invalid", "The model is damaged: a face names a vertex that it lacks.", "Export it again.")
    used, faces = np.unique(surface.faces, return_inverse=True)
    surface = _picked(surface, used, faces.reshape(-1, 3))
    if not np.isfinite(surface.positions).all():
        cause = "Some of the model's vertices are not numbers (NaN) or are infinite."
        raise Refused("invalid", cause, "Delete those in a 3D editor, and export it again.")
    return surface


def _picked(surface: Surface, vertices: Array, faces: Array) -> Surface:
    def mapped(it: Mapped | None) -> Mapped | None:
        return it and Mapped(it.texture, np.clip(np.nan_to_num(it.uv[vertices]), -1e5, 1e5))

    return replace(
        surface,
        positions=surface.positions[vertices],
        faces=faces,
        normals=None if surface.normals is None else surface.normals[vertices],
        colours=np.broadcast_to(surface.colours, (len(surface.positions), 4))[vertices],
        base_map=mapped(surface.base_map),
        emission_map=mapped(surface.emission_map),
        skin=surface.skin and Skin(surface.skin.joints[vertices], surface.skin.weights[vertices]),
    )


def _with_normals(surface: Surface) -> Surface:
    """A corner that has no usable normal takes its face's."""
    given = np.zeros_like(surface.positions) if surface.normals is None else _unit(surface.normals)
    if given.any(axis=1).all():
        return replace(surface, normals=given)
    corners, triangles = surface.faces.ravel(), surface.positions[surface.faces]
    flat = _unit(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]))
    flat[~flat.any(axis=1)] = (0, 1, 0)
    normals = np.where(given[corners].any(axis=1, keepdims=True), given[corners], flat.repeat(3, axis=0))
    return replace(_picked(surface, corners, np.arange(len(corners)).reshape(-1, 3)), normals=normals)


def _unit(vectors: Array) -> Array:
    return np.asarray(np.nan_to_num(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), posinf=0, neginf=0))


def _with_few_maps(surface: Surface) -> Surface:
    """A palette's colours go to the vertices, where no filter can mix them."""
    if (base := surface.base_map) and is_flat(base, surface.faces):
        surface = replace(surface, colours=surface.colours * sampled(base), base_map=None)
    if (glow := surface.emission_map) and is_flat(glow, surface.faces):
        surface = replace(surface, emission=surface.emission * sampled(glow)[:, :3], emission_map=None)
    return surface


def _vertices(surface: Surface, fit: Array) -> Array:
    assert surface.normals is not None
    vertices = np.zeros(len(surface.positions), VERTEX)
    vertices["position"] = surface.positions @ fit[:3, :3].T + fit[:3, 3]
    vertices["normal"] = surface.normals * HALF_TURN
    vertices["colour"][:, :3], vertices["emission"] = (
        _bytes(srgb(surface.colours[:, :3])),
        _bytes(srgb(surface.emission)),
    )
    vertices["colour"][:, 3] = _bytes(surface.colours[:, 3]) if surface.is_blended or surface.cutoff else 255
    vertices["cutoff"] = _bytes(np.array(surface.cutoff))
    vertices["layer"] = vertices["emission_layer"] = NO_LAYER
    return vertices


def _bytes(shares: Array) -> Array:
    return np.asarray(np.rint(np.clip(np.nan_to_num(shares), 0, 1) * 255), np.uint8)
