"""A robot with a skin and all four clips, for the tests to wear."""

from dataclasses import replace

import numpy as np

from tests.models import box_mesh
from warpgarden_shared.models.kinds import ModelSettings
from warpgarden_shared.models.mesh import INFLUENCE, Clip, Mesh, pack

TRUNK, LEFT_LEG, RIGHT_LEG, LEFT_ARM, RIGHT_ARM = range(5)
PIVOTS = (0.0, 0.4, 0.4, 0.72, 0.72)  # the joints' heights
RED, GREY = (230, 40, 40, 255), (200, 205, 215, 255)
BOXES = (  # the joint, the middle of the base, the size and the colour
    (TRUNK, (0, 0.4, 0), (0.3, 0.36, 0.18), RED),
    (TRUNK, (0, 0.78, 0), (0.24, 0.22, 0.22), GREY),
    (TRUNK, (0, 0.87, -0.11), (0.18, 0.05, 0.03), (20, 30, 60, 255)),
    (LEFT_LEG, (-0.08, 0, 0), (0.11, 0.4, 0.12), GREY),
    (RIGHT_LEG, (0.08, 0, 0), (0.11, 0.4, 0.12), GREY),
    (LEFT_ARM, (-0.2, 0.4, 0), (0.08, 0.35, 0.09), GREY),
    (RIGHT_ARM, (0.2, 0.4, 0), (0.08, 0.35, 0.09), GREY),
)


def swinging(swings, holds=(0, 0, 0, 0, 0)):
    """Each joint swings forward and back once, by its degrees, about the angle that it holds."""
    angles = np.radians(np.sin(np.linspace(0, 2 * np.pi, 17))[:, None] * swings + holds)
    cos, sin, poses = np.cos(angles), np.sin(angles), np.zeros((17, 5, 3, 4), np.float32)
    poses[..., 0, 0], poses[..., 1, 1], poses[..., 1, 2], poses[..., 2, 1], poses[..., 2, 2] = 1, cos, -sin, sin, cos
    poses[..., 1, 3], poses[..., 2, 3] = (1 - cos) * PIVOTS, -sin * PIVOTS
    return Clip(1.0, poses)


def robot():
    boxes = [box_mesh(size, colour) for _, _, size, colour in BOXES]
    vertices, influences = np.concatenate([it.vertices for it in boxes]), np.zeros(24 * len(BOXES), INFLUENCE)
    vertices["position"] += np.repeat([it[1] for it in BOXES], 24, axis=0)
    influences["joints"][:, 0], influences["weights"][:, 0] = np.repeat([it[0] for it in BOXES], 24), 255
    clips = {
        "idle": swinging((0, 0, 0, 4, 4)),
        "walk": swinging((0, 30, -30, -30, 30)),
        "run": swinging((0, 60, -60, -70, 70)),
        "jump": swinging((0, 0, 0, 0, 0), (0, 30, -20, 160, 160)),
    }
    faces = np.concatenate([it.opaque + 24 * number for number, it in enumerate(boxes)])
    return Mesh(vertices, faces, influences=influences, clips=clips)


def globe(rings):
    """A red ball of 4 times that number squared faces."""
    down, around = np.meshgrid(np.linspace(0, np.pi, rings + 1), np.linspace(0, 2 * np.pi, 2 * rings + 1))
    normals = np.stack([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)], -1).reshape(-1, 3)
    box = box_mesh(colour=RED)
    vertices = np.repeat(box.vertices[:1], len(normals))
    vertices["normal"], vertices["position"] = normals, normals / 2 + (0, 0.5, 0)
    corners = np.arange(len(normals)).reshape(down.shape)[:-1, :-1].reshape(-1, 1, 1)
    faces = corners + np.array([(0, rings + 1, 1), (1, rings + 1, rings + 2)])
    return replace(box, vertices=vertices, opaque=faces.reshape(-1, 3).astype(np.uint32))


async def add(admin, **meshes):
    for name, mesh in meshes.items():
        height = float(mesh.vertices["position"][:, 1].max())
        await admin.add_mesh(await admin.upload_mesh(pack(mesh)), ModelSettings(name, height))
