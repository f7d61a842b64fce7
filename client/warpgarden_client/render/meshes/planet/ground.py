"""A planet's ground: its facets and their colours. No GL here."""

import math
from functools import cache

import numpy as np

from warpgarden_shared.visibility.occluders import Ints
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.player_zones import Theme

from ..mesh import face_pieces, icosahedron, linear, sphere, unit, vertices
from ..patched_mesh import PatchedMesh, grouped, split_at

PATCH_CUTS = 6  # facets along the side of a patch
MAX_PATCHES_ACROSS = 10  # along an edge of the icosahedron


def ground_mesh(radius: float, theme: Theme, cuts: int) -> Floats:
    """A whole planet, as coarse as `cuts` makes it."""
    ups = sphere(cuts)
    return _facets(ups, radius, theme, _facet_shades(len(ups), radius))


def patched_ground(radius: float, theme: Theme) -> PatchedMesh:
    """A planet's ground. Only a small part of a large one is ever in sight, so none of it is built yet."""
    cuts = math.ceil(5 * math.sqrt(radius))  # with this many, the facets sag about 1 cm under the sphere at any radius
    faces, pieces = icosahedron(), face_pieces(cuts)
    shades = _facet_shades(len(faces) * len(pieces), radius).reshape(len(faces), -1)

    # A patch is the pieces in one triangle of a coarser cut. All the faces are alike, so the first tells their sizes.
    across = min(math.ceil(cuts / PATCH_CUTS), MAX_PATCHES_ACROSS)
    middles = (pieces[:, 0] + pieces[:, 1] + pieces[:, 2]) / 3
    order, firsts, counts = grouped((middles * across / cuts).astype(int) @ (1, across, across**2))
    centres = unit(np.add.reduceat(middles[order], firsts) @ faces)
    spokes = unit(pieces[order].reshape(-1, 3) @ faces[0]) - centres[0].repeat(3 * counts, axis=0)
    radii = np.sqrt(np.maximum.reduceat(np.vecdot(spokes, spokes), 3 * firsts))
    patches = split_at(order, firsts)

    def build(chosen: Ints) -> Floats:
        face, patch = np.divmod(chosen, len(patches))
        face, piece = face.repeat(counts[patch]), np.concatenate([patches[it] for it in patch])
        return _facets(unit(pieces[piece] @ faces[face]), radius, theme, shades[face, piece])

    return PatchedMesh(
        centres.reshape(-1, 3) * radius, np.tile(radii, len(faces)) * radius, np.tile(3 * counts, len(faces)), build
    )


def _facet_shades(count: int, radius: float) -> Floats:
    return np.random.default_rng(7).uniform(-1, 1, count) * min(0.8 / radius, 0.04) + 1


def _facets(ups: Floats, radius: float, theme: Theme, shades: Floats) -> Floats:
    return vertices(ups * radius, ups, ground_colours(ups * radius, theme) * shades[:, None, None])


def noise(points: Floats, wavelength: float, seed: int) -> Floats:
    """Smooth noise around 0, as a sum of sine waves in random directions."""
    waves, phases = _waves(wavelength, seed)
    field: Floats = np.sin(points.reshape(-1, 3).astype(np.float32) @ waves + phases) @ np.full(8, 0.5, np.float32)
    return field.reshape(points.shape[:-1])


@cache
def _waves(wavelength: float, seed: int) -> tuple[Floats, Floats]:
    """The wave vectors and phases of `noise`. They are in single precision, whose sines are ten times as quick."""
    random = np.random.default_rng(seed)
    waves = random.normal(size=(3, 8)) * math.pi / wavelength / 1.7
    return waves.astype(np.float32), random.uniform(0, math.tau, 8).astype(np.float32)


def bareness(points: Floats) -> Floats:
    return np.clip((noise(points, 9, 2) - 1.35) * 3.5, 0, 1)


def ground_colours(points: Floats, theme: Theme) -> Floats:
    lush, dry, bare = (np.array(linear(colour)) for colour in theme.ground)
    dryness = np.clip(0.4 + 0.3 * noise(points, 5, 1) + 0.17 * noise(points, 1.8, 3), 0, 1)
    green = lush + (dry - lush) * dryness[..., None]
    colours: Floats = green + (bare - green) * bareness(points)[..., None]
    return colours
