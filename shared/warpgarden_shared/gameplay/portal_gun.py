"""The portal gun: where a shot ends, and how the opening is fitted there."""

import colorsys
import heapq
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from pyglm import glm

from ..building.overlap import first_overlap, meets_at_a_corner
from ..core.collision import KNEE
from ..errors import Refused
from ..geometry import FORWARD, RIGHT, UP, XYZ, Box, Hit, Pose, Quat, Vec, flattened, squared, xyz
from ..movement.body import Body
from ..movement.raycast import gaze, to_eye, trace
from ..zones.portals import HALF_HEIGHT, HALF_WIDTH, Exit, clearance, pose_of
from ..zones.zone import Atlas, Zone
from .ground_portals import ground_fault, tilted

RANGE = 250.0  # metres
MAX_NUDGE = 2.5  # metres; enough for a shot into the very corner of a wall
MAX_TRIES = 60
SNAP = 0.75  # metres over the floor from which a portal on a wall drops to it

_NO_ROOM = "There is no room for a portal on that surface."
_FACES = {"+x": RIGHT, "-x": -RIGHT, "+y": UP, "-y": -UP, "+z": -FORWARD, "-z": FORWARD}


class Spot(NamedTuple):
    """Where a portal fits."""

    place: Exit
    host: int | None


def colours(number: int) -> tuple[str, str]:
    """The pair of a world's nth gun: blue and orange, then hues as far from the earlier ones as can be."""
    hue = 0.57 + number * 0.191  # half the golden angle, since a pair is half a circle apart
    first, second = (
        "#" + bytes(round(255 * channel) for channel in colorsys.hsv_to_rgb((hue + half) % 1, 0.85, 1)).hex()
        for half in (0, 0.5)
    )
    return first, second


def shoot(atlas: Atlas, body: Body, yaw: float, pitch: float, replacing: int | None = None) -> Spot:
    """Where a shot puts its portal, or why it cannot. The one that it is `replacing` counts as gone."""
    aim = gaze(body, yaw, pitch)
    shot = trace(atlas, to_eye(atlas, body), aim * FORWARD * RANGE, sealed=replacing)
    if shot.hit is None:
        raise Refused("blocked", f"The shot hit nothing within {RANGE:g} m.")
    surface = _surface(shot.zone, shot.point, shot.hit, shot.warp.rotation * aim)
    position, rotation = _Fitting(shot.zone, surface, replacing).best()
    # Rounded, so that a portal square to a room is exactly so, and a loop through it never drifts.
    normal, up = (_rounded(rotation * axis, 12) for axis in (-FORWARD, UP))
    return Spot(Exit(shot.zone.name, _rounded(position, 9), normal, up), shot.hit.item)


def _rounded(vector: Vec, digits: int) -> XYZ:
    return xyz(Vec(*(round(value, digits) + 0.0 for value in vector)))


class _Surface(NamedTuple):
    """Where a portal could go, by how far to the right of the shot and up from it its centre is."""

    pose_at: Callable[[float, float], Pose]
    low: tuple[float, float] = (-MAX_NUDGE, -MAX_NUDGE)
    high: tuple[float, float] = (MAX_NUDGE, MAX_NUDGE)
    is_hillside: bool = False


def _surface(zone: Zone, point: Vec, hit: Hit, aim: Quat) -> _Surface:
    shape = zone.shape
    is_hillside = hit.item is None and shape.is_uneven
    normal = shape.up(point) if is_hillside else hit.normal
    face = None if hit.item is None else _face(zone, hit.item, point, normal)
    is_panel = hit.item is not None and zone.catalogue[zone.items[hit.item].kind].covers  # whose own up is its normal
    up = face.rotation * UP if face and not is_panel else shape.up(point)
    if face and is_panel and abs(glm.dot(up, normal)) <= 0.5:
        up = squared(flattened(up, normal), face.rotation)
    if abs(glm.dot(up, normal)) > 0.5:
        # Straight up or down, a shot has no heading but that of the head which aimed it.
        heading = flattened(aim * FORWARD, normal) + flattened(aim * UP, normal) * glm.dot(up, normal) * 1e-4
        axes = face.rotation if face else shape.axes
        up = squared(heading, axes) if axes is not None else glm.normalize(heading)
    start = pose_of(Exit(zone.name, xyz(point), xyz(normal), xyz(up)))

    def pose_at(x: float, y: float) -> Pose:
        flat = Pose(point + start.rotation * Vec(x, y, 0), start.rotation)
        return flat if face else tilted(shape, shape.lay(flat)) if is_hillside else shape.lay(flat)

    if face is None:
        return _Surface(pose_at, is_hillside=is_hillside)
    middle = glm.conjugate(start.rotation) * (face.centre - point)
    spare_x = face.reach(start.rotation * RIGHT) - HALF_WIDTH
    spare_y = face.reach(start.rotation * UP) - HALF_HEIGHT
    if min(spare_x, spare_y) < -1e-6:
        raise Refused("blocked", _NO_ROOM)
    return _Surface(pose_at, (middle.x - spare_x, middle.y - spare_y), (middle.x + spare_x, middle.y + spare_y))


def _face(zone: Zone, item_id: int, point: Vec, normal: Vec) -> Box:
    """The box whose face was hit, if that face takes portals."""
    item = zone.items[item_id]
    solids = zone.catalogue[item.kind].solids
    for solid, box in zip(solids, zone.boxes(item), strict=True):
        on_it = glm.distance(box.closest(point), point) < 1e-6
        if on_it and any(glm.dot(box.rotation * _FACES[face], normal) > 0.99 for face in solid.portal_faces):
            return box
    part = "That side of the" if any(solid.portal_faces for solid in solids) else "The"
    raise Refused("blocked", f"{part} {item.label} takes no portals.")


class _Fitting:
    """A search for the free place nearest the shot. Whatever is in the way is dodged on each of its four sides."""

    def __init__(self, zone: Zone, surface: _Surface, replacing: int | None) -> None:
        self._zone, self._surface = zone, surface
        normal = surface.pose_at(0, 0).rotation * -FORWARD
        self._portals = {
            id(opening.clearance): opening
            for opening in zone.openings
            if opening.portal.id != replacing and glm.dot(opening.normal, normal) > 0.3
        }

    def best(self) -> Pose:
        first = self._bounded(0, 0)
        queue, seen, reason = [(0.0, first)], {first}, _NO_ROOM
        for _ in range(MAX_TRIES):
            if not queue:
                break
            _, (x, y) = heapq.heappop(queue)
            pose = self._surface.pose_at(x, y)
            if self._surface.is_hillside and (fault := ground_fault(self._zone.shape, pose)):
                dodges: Iterable[tuple[float, float]] = ((1, 0), (-1, 0), (0, 1), (0, -1))
            elif obstacle := self._obstacle(pose):
                fault, dodges = self._blame(obstacle), _dodges(pose, obstacle)
            elif self._is_inside(pose) and self._in_sight(pose):
                return self._dropped(x, y)
            else:
                continue
            reason = fault if reason == _NO_ROOM else reason
            for right, up in dodges:
                place = self._bounded(x + right, y + up)
                if place not in seen and (nudge := glm.length(glm.dvec2(*place))) <= MAX_NUDGE:
                    seen.add(place)
                    heapq.heappush(queue, (nudge, place))
        raise Refused("blocked", reason)

    def _bounded(self, x: float, y: float) -> tuple[float, float]:
        _, low, high, _ = self._surface
        return round(min(max(x, low[0]), high[0]), 11), round(min(max(y, low[1]), high[1]), 11)

    def _obstacle(self, pose: Pose) -> Box | None:
        space = clearance(pose)
        portals = (opening.clearance for opening in self._portals.values())
        items = (it for it in self._zone.around(space) if not meets_at_a_corner(self._zone, it, space.rotation * UP))
        return first_overlap(space, [*self._zone.shape.slabs, *items, *portals])

    def _is_inside(self, pose: Pose) -> bool:
        """On a slope, the ground before a wall may come up a little way over the sill."""
        shape = self._zone.shape
        return all(shape.contains(it + shape.up(it) * KNEE * shape.is_uneven) for it in clearance(pose).corners())

    def _in_sight(self, pose: Pose) -> bool:
        """Whether it is on the shot's own side of whatever it dodged."""
        start, end = clearance(self._surface.pose_at(0, 0)).centre, clearance(pose).centre
        distance = glm.distance(start, end)
        return distance < 1e-6 or self._zone.ray(start, (end - start) / distance, distance) is None

    def _blame(self, obstacle: Box) -> str:
        if id(obstacle) in self._portals:
            return "Another portal is in the way."
        item = self._zone.items.get(obstacle.item)
        return f"{item.in_the_way} of the portal." if item else _NO_ROOM

    def _dropped(self, x: float, y: float) -> Pose:
        """The place itself or, on a wall just over a floor, the one that stands on that floor."""
        pose = position, rotation = self._surface.pose_at(x, y)
        down = rotation * -UP
        if glm.dot(down, self._zone.shape.up(position)) > -0.5:
            return pose
        sill = (position + rotation * Vec(across, 0.01 - HALF_HEIGHT, 0.1) for across in (-0.9, 0, 0.9))
        floors = [hit.distance - 0.01 for point in sill if (hit := self._zone.ray(point, down, SNAP + 0.01))]
        lower = self._surface.pose_at(*self._bounded(x, y - min(floors, default=0)))
        return pose if self._obstacle(lower) else lower


def _dodges(pose: Pose, obstacle: Box) -> Iterator[tuple[float, float]]:
    """The four moves that each take an opening just past an obstacle."""
    middle = glm.conjugate(pose.rotation) * (obstacle.centre - pose.position)
    for side in (-1, 1):
        yield middle.x + side * (obstacle.reach(pose.rotation * RIGHT) + HALF_WIDTH), 0
        yield 0, middle.y + side * (obstacle.reach(pose.rotation * UP) + HALF_HEIGHT)
