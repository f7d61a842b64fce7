"""How the two kinds of prop look: a toy block and a beach ball. No GL here."""

import numpy as np

from warpgarden_shared.gameplay.props import HALF_SIZE
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.catalogue import Part

from .mesh import linear, mesh_of, quads, vertices

CREAM, RED, BLUE, YELLOW = "#fff3dc", "#ef6f61", "#5c7fe0", "#f2c94c"


def meshes() -> dict[str, Floats]:
    return {"cube": _block(), "ball": _beach_ball()}


def _block() -> Floats:
    corners = (Part(at=(0.2, y, 0.2), size=(0.2, 0.2, 0.2), colour=BLUE, mirror="xz") for y in (-0.2, 0.2))
    spots = (
        Part(shape="cylinder", at=(0, 0, 0), size=(0.27, 0.58, 0.27), rotate=turn, colour=RED)
        for turn in ((0, 0, 0), (90, 0, 0), (0, 0, 90))
    )
    return mesh_of([Part(at=(0, 0, 0), size=(0.55, 0.55, 0.55), colour=CREAM), *corners, *spots])


def _beach_ball() -> Floats:
    around, down = np.meshgrid(np.linspace(0, 2 * np.pi, 19), np.linspace(np.pi, 0, 11), indexing="ij")
    normals = quads(np.stack((np.sin(around) * np.sin(down), np.cos(down), np.cos(around) * np.sin(down)), axis=2))
    colours = np.array([linear(colour) for colour in (RED, CREAM, BLUE, CREAM, YELLOW, CREAM)]).repeat(3, axis=0)
    colours = colours[:, None].repeat(10, axis=1)
    colours[:, (0, -1)] = linear(CREAM)
    return vertices(normals * HALF_SIZE, normals, colours.reshape(-1, 1, 3).repeat(2, axis=0))
