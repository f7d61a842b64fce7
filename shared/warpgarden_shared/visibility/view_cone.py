"""The visibility polygon of a view cone: an even fan of rays, with more rays wherever its outline has a corner."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .line_of_sight import NO_SPAN, Rays, SightRegion
from .projection import Floats, angle_of

HAIR = 1e-6  # radians by which a ray passes on either side of a corner
REFINEMENTS = 2  # rounds of adding rays where edges intersect


class Fan(NamedTuple):
    """The part of a cone that is in one region. Its rays are sorted by angle, and `near` and `far` are metres."""

    region: SightRegion
    angles: Floats
    near: Floats
    far: Floats
    walled: NDArray[np.bool]  # which rays end on an occluder


def fans_of(regions: list[SightRegion], yaw: float, angle: float, rays: int | None = None) -> list[Fan]:
    """A fan for the viewer's own region, then one for each region that the cone gets into.

    `yaw` and the cone's `angle` are in degrees. `rays` are spread evenly over it: by default, one a degree.
    """
    half = math.radians(angle / 2)
    even = angle_of(yaw) + np.linspace(-half, half, rays or math.ceil(angle) + 1)
    found: dict[SightRegion, tuple[Floats, Rays]] = {}
    for region in regions:
        if region.parent is None:
            found[region] = _refined_cast(region, even)
        elif region.parent in found:
            angles, before = found[region.parent]
            if (through := before.spans == region.span).any():
                # The rays that go through the portal, and their neighbours, which close the outline.
                found[region] = _refined_cast(region, angles[np.convolve(through, (1, 1, 1))[1:-1] > 0])
    return [
        Fan(it, angles, it.projection.metres(near), it.projection.metres(far), lines.any(axis=1) & (spans == NO_SPAN))
        for it, (angles, (near, far, lines, spans)) in found.items()
    ]


def _refined_cast(region: SightRegion, angles: Floats) -> tuple[Floats, Rays]:
    """Cast rays at some sorted angles, then more at the corners between them. Returns all, sorted by angle."""
    rays = region.cast(angles)
    for more in (_angles_at_silhouettes, *[_angles_at_intersections] * REFINEMENTS):
        if len(added := more(region, angles, rays)):
            order = np.argsort(angles := np.concatenate((angles, added)), kind="stable")
            pairs = zip(rays, region.cast(added), strict=True)
            angles, rays = angles[order], Rays._make(np.concatenate(pair)[order] for pair in pairs)
        elif more is _angles_at_intersections:  # another round would find none either
            break
    return angles, rays


def _angles_at_silhouettes(region: SightRegion, angles: Floats, rays: Rays) -> Floats:
    """The angles just to either side of each corner that casts a shadow, and of each portal's ends."""
    silhouettes = region.caster.silhouettes() if region.caster else np.empty((0, 2))
    corners = np.concatenate([silhouettes, *(span.ends for span in region.spans)])
    distances = np.hypot(*corners.T)
    bearings = angles[0] + (np.arctan2(corners[:, 1], corners[:, 0]) - angles[0]) % math.tau
    wanted = (
        (distances < region.projection.flat(region.reach))
        & (bearings > angles[0] + HAIR)
        & (bearings < angles[-1] - HAIR)
    )
    bearings, distances = bearings[wanted], distances[wanted]
    # Skip the many corners that are hidden: the rays on both sides of one end on the same edge, in front of it.
    after = np.searchsorted(angles, bearings)
    walled = _same_lines(rays.lines[after - 1], rays.lines[after]) & rays.lines[after].any(axis=1)
    bearings = bearings[~(walled & (np.maximum(rays.far[after - 1], rays.far[after]) < distances))]
    return np.concatenate((bearings - HAIR, bearings + HAIR))


def _angles_at_intersections(region: SightRegion, angles: Floats, rays: Rays) -> Floats:
    """The angles at which the outline passes from one edge to another, or between an edge and the limit of sight."""
    gaps = np.flatnonzero(~_same_lines(rays.lines[:-1], rays.lines[1:]) & (np.diff(angles) > 3 * HAIR))
    (a, b, c), (d, e, f) = first, second = rays.lines[gaps].T, rays.lines[gaps + 1].T
    # Where neighbouring rays end on two different lines, aim at their intersection.
    side = np.sign(a * e - b * d)
    intersections = np.arctan2((c * d - a * f) * side, (b * f - c * e) * side)
    # Where only one ends on a line, aim at where that crosses the circle of the reach. The other's is all zeros.
    (x, y, offset), leaves = first + second, ~second.any(axis=0)
    half_arc = np.arccos(np.minimum(abs(offset) / (np.hypot(x, y) * region.projection.flat(region.reach) + 1e-12), 1))
    at_reach = np.arctan2(-y * offset, -x * offset) + np.where(leaves, 1, -1) * (half_arc - HAIR)
    added = angles[gaps] + (np.where(leaves | ~first.any(axis=0), at_reach, intersections) - angles[gaps]) % math.tau
    wanted: Floats = added[(added > angles[gaps] + HAIR / 2) & (added < angles[gaps + 1] - HAIR / 2)]
    return wanted


def _same_lines(some: Floats, others: Floats) -> NDArray[np.bool]:
    same: NDArray[np.bool] = abs(some - others).sum(axis=1) < 1e-6
    return same
