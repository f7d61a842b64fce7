"""From a point to the pose of a panel that covers the wall, floor or ceiling there."""

from pyglm import glm

from ..geometry import FORWARD, RIGHT, UP, Box, Pose, Quat, Vec, flattened, oriented, squared
from ..zones.catalogue import Kind
from ..zones.zone import Zone
from .snapping import Placement, place_on_surface

REACH = 0.5  # metres from the point to a surface that it can mean
GRID = 1.0  # metres
MIN_FACE = 0.5  # metres, each way: a panel is not hung on a lamp post


def covering(zone: Zone, kind: Kind, point: Vec, rotation: Quat, snap: bool) -> Placement:
    """On the nearest flat face, and inside its edges where it fits. Far from any, it lies on what is below."""
    boxes = (box for box in zone.near(point) if not _is_cover_or_mechanism(zone, box))
    faces = [face for box in (*zone.shape.slabs, *boxes) for face in _faces_near(box, point)]
    if not faces:
        below = place_on_surface(zone, point, rotation)
        if zone.shape.curvature or below.on or zone.shape.height(point) <= REACH:
            return below
        return covering(zone, kind, below.pose.position, rotation, snap)
    gap, box, normal = min(faces, key=lambda face: abs(face[0]))
    up = zone.shape.up(point)
    # On a wall its top is up. Lying flat, it is turned as it was asked to be.
    ahead = flattened(up if abs(glm.dot(normal, up)) < 0.5 else rotation * FORWARD, normal)
    ahead = squared(ahead if glm.length(ahead) > 1e-6 else flattened(rotation * UP, normal), box.rotation)
    pose = Pose(point - normal * gap, oriented(normal, -ahead))
    size = kind.bounds(pose)
    for axis in (pose.rotation * RIGHT, ahead):
        half, along = size.reach(axis), glm.dot(pose.position - box.centre, axis)
        low, high = span(zone, box, axis)
        wanted = low + half + round((along - low - half) / GRID) * GRID if snap else along
        wanted = min(max(wanted, low + half), high - half) if high - low >= 2 * half else wanted
        pose = pose._replace(position=pose.position + axis * (wanted - along))
    return Placement(pose)


def _is_cover_or_mechanism(zone: Zone, box: Box) -> bool:
    kind = zone.catalogue[zone.items[box.item].kind]
    return kind.covers or kind.behaviour is not None


def _faces_near(box: Box, point: Vec) -> list[tuple[float, Box, Vec]]:
    """Each face that a point is just before: how far it is, and its normal."""
    at, faces = box.local(point), []
    for axis, unit in enumerate((RIGHT, UP, -FORWARD)):
        gap, others = abs(at[axis]) - box.half[axis], [it for it in range(3) if it != axis]
        if -0.02 < gap < REACH and all(MIN_FACE / 2 <= box.half[it] >= abs(at[it]) for it in others):
            faces.append((gap, box, box.rotation * unit * (1 if at[axis] > 0 else -1)))
    return faces


def span(zone: Zone, box: Box, axis: Vec) -> tuple[float, float]:
    """A face's ends along an axis, from the middle of its box. A room's slabs reach beyond the room."""
    if box.item:
        return -box.reach(axis), box.reach(axis)
    far = zone.shape.extent * 2
    low, high = (glm.dot(zone.shape.confine(box.centre + axis * way) - box.centre, axis) for way in (-far, far))
    return low, high
