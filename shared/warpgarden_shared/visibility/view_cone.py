"""The exact outline of a view cone: an even fan of rays, with more at every corner."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .line_of_sight import NO_SPAN, Rays, SightRegion
from .projection import Floats, angle_of

HAIR = 1e-6  # radians by which a ray passes on either side of a corner
REFINEMENTS = 2


class Fan(NamedTuple):
    """The part of a cone that is in one region. Its rays are in order, and their ends in metres."""

    region: SightRegion
    angles: Floats
    near: Floats
    far: Floats
    walled: NDArray[np.bool]  # which end on a wall


def fans_of(regions: list[SightRegion], yaw: float, angle: float, rays: int | None = None) -> list[Fan]:
    """One for the viewer's own region, then one for each that the cone gets into. By default, a ray a degree."""
    half = math.radians(angle / 2)
    even = angle_of(yaw) + np.linspace(-half, half, rays or math.ceil(angle) + 1)
    found: dict[SightRegion, tuple[Floats, Rays]] = {}
    for region in regions:
        if region.parent is None:
            found[region] = _outline(region, even)
        elif region.parent in found:
            angles, before = found[region.parent]
            if (through := before.spans == region.span).any():
                found[region] = _outline(region, angles[np.convolve(through, (1, 1, 1))[1:-1] > 0])
    return [
        Fan(it, angles, it.projection.metres(near), it.projection.metres(far), lines.any(axis=1) & (spans == NO_SPAN))
        for it, (angles, (near, far, lines, spans)) in found.items()
    ]


def _outline(region: SightRegion, angles: Floats) -> tuple[Floats, Rays]:
    rays = region.cast(angles)
    for more in (_at_silhouettes, *[_at_joints] * REFINEMENTS):
        if len(added := more(region, angles, rays)):
            order = np.argsort(angles := np.concatenate((angles, added)), kind="stable")
            pairs = zip(rays, region.cast(added), strict=True)
            angles, rays = angles[order], Rays._make(np.concatenate(pair)[order] for pair in pairs)
    return angles, rays


def _at_silhouettes(region: SightRegion, angles: Floats, rays: Rays) -> Floats:
    """On both sides of each corner that casts a shadow, and of each door's ends."""
    silhouettes = region.caster.silhouettes() if region.caster else np.empty((0, 2))
    corners = np.concatenate([silhouettes, *(span.ends for span in region.spans)])
    away = np.hypot(*corners.T)
    bearings = angles[0] + (np.arctan2(corners[:, 1], corners[:, 0]) - angles[0]) % math.tau
    wanted = (
        (away < region.projection.flat(region.reach)) & (bearings > angles[0] + HAIR) & (bearings < angles[-1] - HAIR)
    )
    bearings, away = bearings[wanted], away[wanted]
    # Most are hidden: the rays on both sides of them end on one edge, nearer than they are.
    after = np.searchsorted(angles, bearings)
    walled = _on_one_line(rays.lines[after - 1], rays.lines[after]) & rays.lines[after].any(axis=1)
    bearings = bearings[~(walled & (np.maximum(rays.far[after - 1], rays.far[after]) < away))]
    return np.concatenate((bearings - HAIR, bearings + HAIR))


def _at_joints(region: SightRegion, angles: Floats, rays: Rays) -> Floats:
    """Between two rays that end on different edges, where those meet; or where an edge goes out of reach."""
    gaps = np.flatnonzero(~_on_one_line(rays.lines[:-1], rays.lines[1:]) & (np.diff(angles) > 3 * HAIR))
    (a, b, c), (d, e, f) = first, second = rays.lines[gaps].T, rays.lines[gaps + 1].T
    side = np.sign(a * e - b * d)
    meetings = np.arctan2((c * d - a * f) * side, (b * f - c * e) * side)
    # Where only one of the two has a line, their sum is that line.
    (x, y, offset), leaves = first + second, ~second.any(axis=0)
    swing = np.arccos(np.minimum(abs(offset) / (np.hypot(x, y) * region.projection.flat(region.reach) + 1e-12), 1))
    rims = np.arctan2(-y * offset, -x * offset) + np.where(leaves, 1, -1) * (swing - HAIR)
    joints = angles[gaps] + (np.where(leaves | ~first.any(axis=0), rims, meetings) - angles[gaps]) % math.tau
    wanted: Floats = joints[(joints > angles[gaps] + HAIR / 2) & (joints < angles[gaps + 1] - HAIR / 2)]
    return wanted


def _on_one_line(some: Floats, others: Floats) -> NDArray[np.bool]:
    same: NDArray[np.bool] = abs(some - others).sum(axis=1) < 1e-6
    return same
