"""How a zone's shell looks: the only drawing code that knows planets from rooms."""

import math
from typing import NamedTuple

import numpy as np

from warpgarden_shared.estates import Theme, shifted
from warpgarden_shared.geometry import XYZ
from warpgarden_shared.shell import Planet, Room, Shell

from .mesh import Floats, face_normals, linear, quads, sphere, vertices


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


def scenery_of(shell: Shell, theme: Theme) -> Scenery:
    if isinstance(shell, Planet):
        return Scenery(_meadow(shell.radius, theme), DAYLIGHT, has_sky=True)
    assert isinstance(shell, Room)
    return Scenery(_interior(*shell.size, theme.accent), LAMPLIGHT, has_sky=False)


def _meadow(radius: float, theme: Theme) -> Floats:
    # With this many cuts, the facets sag about 1 cm under the true sphere at any radius.
    triangles = sphere(math.ceil(5 * math.sqrt(radius))) * radius
    centres = triangles.mean(axis=1)
    random = np.random.default_rng(7)

    def patches(wavelength: float) -> Floats:
        waves = random.normal(size=(3, 8)) * math.pi / wavelength
        field: Floats = np.sin(centres @ waves + random.uniform(0, math.tau, 8)).sum(axis=1) / 2
        return field[:, None]

    lush, dry, sand = (np.array(linear(colour)) for colour in theme.ground)
    colours = lush + (dry - lush) * np.clip(0.45 + 0.22 * patches(9), 0, 1)
    colours += (sand - colours) * np.clip((patches(14) - 1.5) * 3, 0, 1)
    colours *= random.uniform(0.95, 1.05, (len(centres), 1))
    return vertices(triangles, face_normals(triangles), colours[:, None])


def _interior(width: float, height: float, depth: float, panelling: str) -> Floats:
    """The six faces, painted in strips and panels. Nothing stands out from them, since portals lie flat on them."""
    x, z = width / 2, depth / 2
    woods = ("#96705a", "#8c6753", "#9c7760", "#916b56", "#886350")
    faces = [_panels((-x, 0, z), (1, 0, 0), _cuts(width, 0.8), (0, 0, -1), _cuts(depth, 4), woods)]
    faces.append(
        _panels((-x, height, -z), (1, 0, 0), _cuts(width, 4), (0, 0, 1), _cuts(depth, 4), ("#fff8ea", "#f7eedc"))
    )
    bands = (  # bottom, top and colours
        (0, 0.16, ("#fff8ea",)),
        (0.16, 1.0, (panelling, shifted(panelling, 0.012))),
        (1.0, 1.08, ("#fff8ea",)),
        (1.08, height - 0.2, ("#f8e9cf", "#f2e0c2")),
        (height - 0.2, height, ("#b97f4a",)),
    )
    walls = (
        (-x, -z, (1, 0, 0), width),
        (x, -z, (0, 0, 1), depth),
        (x, z, (-1, 0, 0), width),
        (-x, z, (0, 0, -1), depth),
    )
    for start_x, start_z, along, length in walls:
        for bottom, top, colours in bands:
            corner, rows = (start_x, bottom, start_z), _cuts(top - bottom, 4)
            faces.append(_panels(corner, along, _cuts(length, 2), (0, 1, 0), rows, colours))
    return np.concatenate(faces)


def _cuts(length: float, most: float) -> Floats:
    return np.linspace(0, length, math.ceil(length / most) + 1)


def _panels(corner: XYZ, right: XYZ, columns: Floats, up: XYZ, rows: Floats, colours: tuple[str, ...]) -> Floats:
    """A rectangle cut into panels, which take the colours in turn."""
    triangles = quads(np.array(corner) + columns[:, None, None] * right + rows[None, :, None] * up)
    turns = np.add.outer(np.arange(len(columns) - 1), 3 * np.arange(len(rows) - 1)).repeat(2) % len(colours)
    return vertices(triangles, face_normals(triangles), np.array([linear(it) for it in colours])[turns][:, None])
