"""Whether boxes overlap, judged by their footprints and their heights."""

from collections.abc import Iterable

import pymunk
from pyglm import glm

from .geometry import Box

TOUCH = 0.005  # metres taken off every side of the box, so that neighbours may touch


def first_overlap(box: Box, others: Iterable[Box]) -> Box | None:
    """One of `others` that overlaps `box`, as seen from above it."""
    half = box.half - TOUCH
    space = pymunk.Space()
    footprints: dict[pymunk.Shape, Box] = {}
    for other in others:
        if glm.distance(other.closest(box.centre), box.centre) > glm.length(half):
            continue
        corners = [box.local(corner) for corner in other.corners()]
        heights = [corner.y for corner in corners]
        if min(heights) < half.y and max(heights) > -half.y:
            footprint = pymunk.Poly(space.static_body, [(corner.x, corner.z) for corner in corners])
            footprints[footprint] = other
            space.add(footprint)
    body = pymunk.Body()  # a shape holds its body only weakly
    hits = space.shape_query(pymunk.Poly.create_box(body, (2 * half.x, 2 * half.z)))
    return next((footprints[hit.shape] for hit in hits if hit.shape), None)
