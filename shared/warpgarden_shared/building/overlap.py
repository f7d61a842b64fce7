"""Whether boxes overlap, judged by their footprints and their heights."""

from collections.abc import Container, Iterable
from dataclasses import replace

from pyglm import glm

from ..geometry import FORWARD, RIGHT, UP, Box, Pose, Vec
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
        if kind.covers:
            others = [it for it in others if not meets_at_a_corner(zone, it, box.rotation * UP)]
        pieces = [it for it in others if zone.catalogue[zone.items[it.item].kind].snap] if joined and kind.snap else []
        core = replace(box, half=glm.max(box.half - JOINT, glm.min(box.half, Vec(0.02))))
        joints = set(map(id, pieces))
        solid = (it for it in others if id(it) not in joints)
        if other := first_overlap(box, solid) or first_overlap(core, pieces):
            return zone.items[other.item]
    return None


def meets_at_a_corner(zone: Zone, box: Box, normal: Vec) -> bool:
    """Whether a box is a panel's that stands square to a surface. Its thickness is in the way of nothing there."""
    item = zone.items.get(box.item)
    return item is not None and zone.catalogue[item.kind].covers and abs(glm.dot(box.rotation * UP, normal)) < 0.3


def first_overlap(box: Box, others: Iterable[Box]) -> Box | None:
    """The first of `others` that overlaps `box`, as seen from above it."""
    half = glm.max(box.half - TOUCH, box.half / 2)
    up, reach, flat = box.rotation * UP, glm.length(half), 2 * box.half.y <= FLAT
    for other in others:
        if (
            glm.distance(other.centre, box.centre) < reach + other.radius
            and flat == (2 * other.half.y <= FLAT)
            and glm.distance(other.closest(box.centre), box.centre) < reach
            and abs(glm.dot(other.centre - box.centre, up)) < half.y + other.reach(up)
            and _footprints_overlap(box, half, other)
        ):
            return other
    return None


def _footprints_overlap(box: Box, half: Vec, other: Box) -> bool:
    """By separating axes. From above, the other box is an outline whose sides run along its three edges."""
    turn, centre = glm.conjugate(box.rotation) * other.rotation, box.local(other.centre)
    edges = [turn * (axis * other.half) for axis in (RIGHT, UP, FORWARD)]
    for x, z in ((1.0, 0.0), (0.0, 1.0), *((edge.z, -edge.x) for edge in edges)):
        extent = half.x * abs(x) + half.z * abs(z) + sum(abs(edge.x * x + edge.z * z) for edge in edges)
        if abs(centre.x * x + centre.z * z) > extent + 1e-12:
            return False
    return True
