"""Puts an outfit's pieces together into one mesh, whose vertices each name the joint that moves them. No GL here."""

from functools import cache

import numpy as np

from warpgarden_shared.gameplay.outfits import WARDROBE, Outfit
from warpgarden_shared.zones.catalogue import Part

from ..meshes.mesh import IndexedMesh, indexed, linear, mirrored_meshes
from .clothes import BUILDS, PIECES, SKIN, WHITE, Primitive

TRUNK, HEAD, LEFT_ARM, LEFT_LEG, RIGHT_ARM, RIGHT_LEG = range(6)
HIP, SHOULDER, NECK = (0.15, 0.42, 0.0), (0.25, 0.9, 0.0), (0.0, 1.03, 0.0)
AVATAR_LAYOUT = (3, 3, 3, 3, 3)  # position from the joint, normal, colour; row, joint and which feature; pivot
ROW_COLUMN = 9

_JOINTS = {"trunk": (TRUNK,), "arm": (LEFT_ARM, RIGHT_ARM), "leg": (LEFT_LEG, RIGHT_LEG)}
_JOINTS |= dict.fromkeys(("head", "eyes", "mouth", "back_hair", "high_hair"), (HEAD,))
_FEATURES = {"eyes": 1, "mouth": 2}  # the parts of a face that joints.glsl moves
_OF_SKIN = -1.0  # as a share of the tint


def avatar_mesh(outfit: Outfit, *, fine: bool) -> IndexedMesh:
    hidden = PIECES["hat"][outfit.hat].hides
    skin, blocks, indices, count = linear(outfit.body_colour), [], [], 0
    for slot in WARDROBE:
        if not (mesh := _piece_mesh(slot, outfit.piece(slot), hidden if slot == "hair" else (), fine)):
            continue
        block = mesh.vertices.copy()
        shares = block[:, ROW_COLUMN, None]
        painted = np.where(shares > 0, shares * linear(outfit.colour(slot)), block[:, 6:9])
        block[:, 6:9] = np.where(shares == _OF_SKIN, skin, painted)
        blocks.append(block)
        indices.append(mesh.indices + np.uint32(count))
        count += len(block)
    vertices = np.concatenate(blocks)

    hips, chest, height = BUILDS[outfit.body]
    trunk = vertices[:, 10] == TRUNK
    x, y, z = vertices[trunk, :3].T
    girth = np.interp(y, (0.5, 0.9), (hips, chest))
    vertices[trunk, :3] = np.column_stack((x * girth, HIP[1] + (y - HIP[1]) * height, z * (1 + girth) / 2))
    neck, shoulder = (HIP[1] + (it[1] - HIP[1]) * height for it in (NECK, SHOULDER))
    pivots = [(0.0, 0.0, 0.0), (0.0, neck, 0.0)]
    for side in (-1, 1):
        pivots += [(side * SHOULDER[0] * chest, shoulder, 0.0), (side * HIP[0] * (1 + hips) / 2, HIP[1], 0.0)]
    vertices[:, 12:] = np.array(pivots)[vertices[:, 10].astype(int)]
    return IndexedMesh(vertices, np.concatenate(indices))


@cache
def _piece_mesh(slot: str, name: str, hidden: tuple[str, ...], fine: bool) -> IndexedMesh | None:
    """Until it is painted, the column of the row holds each vertex's share of the tint."""
    piece, meshes = PIECES[slot][name], []
    for group, joints in _JOINTS.items():
        for primitive in () if group in hidden else getattr(piece, group):
            share = (
                _OF_SKIN if primitive.paint == SKIN else 0.0 if isinstance(primitive.paint, str) else primitive.paint
            )
            # What is as small as a button shows no facets, and from afar does not show at all.
            if (size := max(primitive.size)) < 0.065 and not fine:
                continue
            for mesh in mirrored_meshes(_part(primitive), share, smooth=True, fine=fine and size >= 0.065):
                for joint in joints:
                    columns = np.zeros((len(mesh), sum(AVATAR_LAYOUT)), np.float32)
                    columns[:, :10], columns[:, 10:12] = mesh[:, :10], (joint, _FEATURES.get(group, 0))
                    columns[:, 1] -= NECK[1] * (joint == HEAD)
                    meshes.append(columns)
    return indexed(np.concatenate(meshes)) if meshes else None


def _part(primitive: Primitive) -> Part:
    colour = primitive.paint if isinstance(primitive.paint, str) and primitive.paint != SKIN else WHITE
    return Part(
        shape=primitive.shape,
        at=primitive.at,
        size=primitive.size,
        colour=colour,
        rotate=primitive.turn,
        mirror="x" if primitive.pair else "",
        taper=primitive.taper,
    )
