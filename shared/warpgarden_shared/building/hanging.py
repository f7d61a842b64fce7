"""Things that hang on walls: their pose there, and what becomes of them when they are carried or a room changes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyglm import glm

from ..errors import Refused
from ..geometry import FORWARD, NO_TURN, RIGHT, UP, Box, Pose, Quat, Vec, oriented, xyz
from ..zones.catalogue import Kind
from ..zones.shape import SLACK, Shape
from ..zones.zone import Edit, Item, Zone
from .covering import REACH, span
from .groups import ROOM_WALL, supports, walls_behind, with_riders
from .snapping import Placement

GRID = 0.25  # metres
MARGIN = 0.13  # metres that stay free round a piece's face, where its posts are and the next wall meets it
EYE_LEVEL = 1.7  # metres up a wall
FOOT = 0.1  # metres up a wall, under which a point means the floor


def hung(zone: Zone, kind: Kind, point: Vec, snap: bool) -> Placement | None:
    """Upright on the nearest wall that has room for it, with its middle at the point if it fits there.

    The foot of a wall stands for eye level, since that is all that the 2D view can point at.
    """
    pieces = zone.around(Box(point, Vec(REACH), NO_TURN))
    walls = (*zone.shape.slabs, *(it for it in pieces if zone.catalogue[zone.items[it.item].kind].takes_hangings))
    faces = sorted((face for box in walls for face in _faces_near(box, point)), key=lambda face: face[0])
    for _, box, rotation in faces:
        if pose := _on_face(zone, kind, box, rotation, point, snap):
            return Placement(pose)
    return None


def check_has_wall(zone: Zone, item: Item) -> None:
    if zone.catalogue[item.kind].hangs and not walls_behind(zone, item):
        raise Refused("blocked", f"The {item.label} hangs on a wall.", "Point at one that has room for it.")


def off_their_walls(zone: Zone, items: Sequence[Item]) -> list[list[Item]]:
    """Those of a zone's items that hang, but on none of the others. Each comes with those that stand on it."""
    ids = {item.id for item in items}
    loose = (it for it in items if zone.catalogue[it.kind].hangs and ids.isdisjoint(supports(zone, it)))
    return [[it for it in with_riders(zone, [item]) if it.id in ids] for item in loose]


def kept_on_walls(zone: Zone, shape: Shape) -> dict[int, Item]:
    """What hangs on a room's own walls, and what stands on that, where it is once the room has another shape."""
    moved = {}
    for item in zone.items.values():
        if ROOM_WALL in walls_behind(zone, item):
            behind = item.pose.rotation * -FORWARD
            old, new = (glm.dot(it.confine(behind * 2 * it.extent), behind) for it in (zone.shape, shape))
            for it in with_riders(zone, [item]) if abs(new - old) > SLACK else ():
                moved[it.id] = it._replace(position=xyz(it.pose.position + behind * (new - old)))
    return moved


def hangers_among(zone: Zone, shape: Shape, items: Sequence[Item]) -> Zone:
    """A zone of that shape with only those items, in which to ask what hangs. It is empty if none of them can."""
    empty = replace(zone.with_items_of(Zone(zone.name, shape, zone.catalogue)).with_portals(()), shape=shape)
    return empty.edited(Edit(added=tuple(items))) if any(zone.catalogue[it.kind].hangs for it in items) else empty


def _faces_near(box: Box, point: Vec) -> Iterator[tuple[float, Box, Quat]]:
    """Each upright face that a point is just before: how far it is, and the rotation of what hangs there."""
    at = box.local(point)
    for axis, along, unit in ((0, 2, RIGHT), (2, 0, -FORWARD)):
        gap, beside = abs(at[axis]) - box.half[axis], max(abs(at[along]) - box.half[along], 0)
        if -2 * SLACK < gap < REACH and beside < MARGIN and -REACH < at.y + box.half.y < 2 * box.half.y + SLACK:
            normal = box.rotation * unit * (1 if at[axis] > 0 else -1)
            yield abs(gap) + beside, box, oriented(box.rotation * UP, -normal)


def _on_face(zone: Zone, kind: Kind, box: Box, rotation: Quat, point: Vec, snap: bool) -> Pose | None:
    size = kind.bounds(Pose(Vec(), rotation))
    middle = box.centre + rotation * FORWARD * (box.reach(rotation * FORWARD) + size.half.z)
    for unit in (RIGHT, UP):
        axis = rotation * unit
        (low, high), wanted = span(zone, box, axis), glm.dot(point - box.centre, axis)
        if (spare := (high - low) / 2 - size.reach(axis)) < -SLACK / 2:
            return None
        if unit is UP and wanted < low + FOOT:
            wanted = low + EYE_LEVEL
        if snap:
            wanted = low + round((wanted - low) / GRID) * GRID
        centre, play = (low + high) / 2, max(spare - MARGIN * bool(box.item), 0)
        middle = middle + axis * min(max(wanted, centre - play), centre + play)
    return Pose(middle - size.centre, rotation)
