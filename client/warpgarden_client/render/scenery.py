"""How a zone's shell looks: the only drawing code that knows planets from rooms."""

import math
from typing import NamedTuple

import numpy as np

from warpgarden_shared.catalogue import Part
from warpgarden_shared.geometry import XYZ
from warpgarden_shared.shell import Planet, Room, Shell

from .mesh import Floats, face_normals, linear, mesh_of, sphere, vertices


class Light(NamedTuple):
    """Linear colours, named as in the shaders."""

    sun_light: XYZ
    sky_light: XYZ
    ground_light: XYZ
    haze: XYZ


DAYLIGHT = Light((0.62, 0.56, 0.44), (0.50, 0.56, 0.66), (0.40, 0.42, 0.36), linear("#d6f0f7"))
LAMPLIGHT = Light((0.32, 0.28, 0.22), (0.74, 0.70, 0.64), (0.70, 0.62, 0.54), linear("#f6e3c5"))
ZENITH = linear("#4f9be8")


class Scenery(NamedTuple):
    mesh: Floats
    light: Light
    has_sky: bool


def scenery_of(shell: Shell) -> Scenery:
    if isinstance(shell, Planet):
        return Scenery(_meadow(shell.radius), DAYLIGHT, has_sky=True)
    assert isinstance(shell, Room)
    return Scenery(mesh_of(_interior(*shell.size)), LAMPLIGHT, has_sky=False)


def _meadow(radius: float) -> Floats:
    # With this many cuts, the facets sag about 1 cm under the true sphere at any radius.
    triangles = sphere(math.ceil(5 * math.sqrt(radius))) * radius
    centres = triangles.mean(axis=1)
    random = np.random.default_rng(7)

    def patches(wavelength: float) -> Floats:
        waves = random.normal(size=(3, 8)) * math.pi / wavelength
        field: Floats = np.sin(centres @ waves + random.uniform(0, math.tau, 8)).sum(axis=1) / 2
        return field[:, None]

    lush, dry, sand = (np.array(linear(colour)) for colour in ("#68b85a", "#a3d168", "#e3d49a"))
    colours = lush + (dry - lush) * np.clip(0.45 + 0.22 * patches(9), 0, 1)
    colours += (sand - colours) * np.clip((patches(14) - 1.5) * 3, 0, 1)
    colours *= random.uniform(0.95, 1.05, (len(centres), 1))
    return vertices(triangles, face_normals(triangles), colours[:, None])


def _interior(width: float, height: float, depth: float) -> list[Part]:
    """Slabs around the room's inside. Trim stands out from them by less than the camera keeps away."""
    boards = math.ceil(width / 0.8)
    woods = ("#96705a", "#8c6753", "#9c7760", "#916b56", "#886350")
    parts = [
        Part(
            at=((i + 0.5) * width / boards - width / 2, -0.1, 0),
            size=(width / boards, 0.2, depth),
            colour=woods[i % len(woods)],
        )
        for i in range(boards)
    ]
    parts.append(Part(at=(0, height + 0.1, 0), size=(width, 0.2, depth), colour="#fff8ea"))
    bands = (  # bottom, top, how far it stands out, colour
        (0, height, 0, "#f8e9cf"),
        (0, 1.0, 0.01, "#8fbfb0"),
        (0, 0.16, 0.03, "#fff8ea"),
        (1.0, 1.08, 0.03, "#fff8ea"),
        (height - 0.2, height, 0.03, "#b97f4a"),
    )
    for bottom, top, proud, colour in bands:
        y, tall = (bottom + top) / 2, top - bottom
        parts.append(Part(at=(width / 2 + 0.1 - proud, y, 0), size=(0.2, tall, depth), colour=colour, mirror="x"))
        parts.append(Part(at=(0, y, depth / 2 + 0.1 - proud), size=(width, tall, 0.2), colour=colour, mirror="z"))
    return parts
