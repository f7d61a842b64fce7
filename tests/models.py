"""Meshes that the tests make for themselves."""

from itertools import product

import numpy as np

from warpgarden_shared.models.kinds import ModelSettings
from warpgarden_shared.models.mesh import NO_LAYER, VERTEX, Mesh, pack


def box_mesh(size=(1, 1, 1), colour=(255, 255, 255, 255), texture=None):
    """A box on its base. Each of its sides shows the whole of `texture`, which is rows of RGBA texels."""
    vertices = np.zeros((6, 4), VERTEX)
    for side, (axis, sign) in enumerate(product(range(3), (1, -1))):
        out, along, across = np.roll(np.eye(3), -axis, axis=0)
        corners = [out * sign + along * u * sign + across * v for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        vertices["position"][side] = (np.array(corners) + np.array((0, 1, 0))) * size / 2
        vertices["normal"][side] = out * sign
    vertices["uv"], vertices["colour"] = ((0, 1), (1, 1), (1, 0), (0, 0)), colour
    vertices["layer"], vertices["emission_layer"] = NO_LAYER if texture is None else 0, NO_LAYER
    faces = (4 * np.arange(6)[:, None, None] + ((0, 1, 2), (0, 2, 3))).reshape(-1, 3).astype(np.uint32)
    if texture is None:
        return Mesh(vertices.ravel(), faces)
    return Mesh(vertices.ravel(), faces, layers=np.array([texture], np.uint8), is_smooth=False)


def noisy_mesh(side=64, seed=0):
    """A box whose texture does not compress, so that it packs to about 4 bytes a texel."""
    return box_mesh(texture=np.random.default_rng(seed).integers(0, 256, (side, side, 4)))


async def assert_meshes_reach(session, world):
    """Fetch a new mesh over a side connection, by whatever way the session has come."""
    packed = pack(noisy_mesh())
    assert pack(await session.meshes.fetch(await world.server.model_files.add_draft(packed, "ada"))) == packed
    assert session.meshes.downloads == 1


async def add_box(session, name, height=1.0, *, colour=(200, 40, 40, 255), replace=False, **settings):
    """Add a cube as a model, with no import."""
    hash = await session.upload_mesh(pack(box_mesh(colour=colour)))
    return await session.add_mesh(hash, ModelSettings(name, height, **settings), replace=replace)


def write_block(path, size=(1, 1, 1)):
    """An OBJ file of a box that is not at its origin, with its material in a file beside it."""
    mesh = box_mesh(size)
    points = (f"v {x + 3} {y + 1} {z}" for x, y, z in mesh.vertices["position"])
    faces = (f"f {a} {b} {c}" for a, b, c in mesh.opaque + 1)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".mtl").write_text("newmtl red\nKd 1 0 0\n")
    path.write_text("\n".join([f"mtllib {path.stem}.mtl", *points, "usemtl red", *faces]))
    return path
