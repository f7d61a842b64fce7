"""Whether boxes overlap, judged by their footprints and their heights."""

from collections.abc import Container, Iterable
from dataclasses import replace

import pymunk
from pyglm import glm

from ..geometry import UP, Box, Pose, Vec
from ..zones.catalogue import Kind
from ..zones.zone import Item, Zone

TOUCH = 0.005  # metres taken off every side of the box, so that neighbours may touch
JOINT = Vec(0.21, 0, 0.21)  # by which building pieces that are joined may overlap, as walls do at a corner
FLAT = 0.05  # metres; a rug or a path that is no thicker lies under other things, not in their way


def item_in_the_way(
    zone: Zone, kind: Kind, pose: Pose, joined: bool = False, among: Container[int] | None = None
) -> Item | None:
    for box in kind.boxes(pose):
        others = [it for it in zone.around(box) if among is None or it.item in among]
        pieces = [it for it in others if zone.catalogue[zone.items[it.item].kind].snap] if joined and kind.snap else []
        core = replace(box, half=glm.max(box.half - JOINT, glm.min(box.half, Vec(0.02))))
        solid = (it for it in others if all(it is not piece for piece in pieces))
        if other := first_overlap(box, solid) or first_overlap(core, pieces):
            return zone.items[other.item]
    return None


def first_overlap(box: Box, others: Iterable[Box]) -> Box | None:
    """One of `others` that overlaps `box`, as seen from above it."""
    half = glm.max(box.half - TOUCH, box.half / 2)
    up, reach, flat = box.rotation * UP, glm.length(half), 2 * box.half.y <= FLAT
    level_with_it = [
        other
        for other in others
        if glm.distance(other.closest(box.centre), box.centre) < reach
        and abs(glm.dot(other.centre - box.centre, up)) < half.y + other.reach(up)
        and flat == (2 * other.half.y <= FLAT)
    ]
    if not level_with_it:
        return None
    space = pymunk.Space()
    footprints: dict[pymunk.Shape, Box] = {}
    for other in level_with_it:
        corners = map(box.local, other.corners())
        footprint = pymunk.Poly(space.static_body, [(corner.x, corner.z) for corner in corners])
        footprints[footprint] = other
        space.add(footprint)
    body = pymunk.Body()  # a shape holds its body only weakly
    hits = space.shape_query(pymunk.Poly.create_box(body, (2 * half.x, 2 * half.z)))
    return next((footprints[hit.shape] for hit in hits if hit.shape), None)
