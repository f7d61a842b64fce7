"""Where a drag from one point to another would put the items of a kind, if nothing were in their way."""

import hashlib
import math
from collections.abc import Iterable
from itertools import product
from typing import Literal, NamedTuple

from pyglm import glm

from ..core.collision import HEIGHT, KNEE
from ..errors import Refused
from ..geometry import NO_TURN, RIGHT, UP, Box, Pose, Vec, levelled, turned, yaw_of
from ..text import counted
from ..zones.catalogue import LATTICE, Kind, Part, Solid
from ..zones.shape import Shape
from ..zones.zone import Item, Zone
from . import roofs
from .blueprints import Target
from .fitting import wall_pointed_at
from .pieces import base_points, is_floor, is_roof, is_sloping_roof, is_wall, pieces_around, top_of
from .seating import lift_to
from .sheet import Sheet
from .snapping import TURN_STEP, Placement, place_on_surface, snapped

MAX_PLACES = 250
MAX_DRAG_METRES = 40.0
EDGE = 0.35  # metres that a drag must reach into a square; less is only the thickness of a wall
END_RANGE = 1.2  # metres from which a run of fences finds the end of another
SCATTERED = ("nature",)  # categories

Pattern = Literal["area", "outline", "run", "scatter", "rows"]
Piece = tuple[Kind, Pose]


class Plan(NamedTuple):
    places: list[tuple[Kind, Placement]]
    size: str  # in words, for the builder


def pattern_of(kind: Kind) -> Pattern | None:
    """How a kind is dragged, if it can be."""
    snap = kind.snap
    if kind.is_crop:
        return "rows"
    if kind.behaviour or kind.gate or kind.covers or kind.fixture:
        return None
    if snap is None:
        return "scatter" if kind.category in SCATTERED else None
    if all(snap.size):
        return "area" if kind.holds_items or is_roof(kind) else None
    return None if not snap.size[0] else "outline" if kind.is_structure else "run"


def plan(zone: Zone, kind: Kind, start: Target, end: Vec) -> Plan:
    """The item that a click at `start` would place gives the others their lattice, their level and their turn."""
    if (pattern := pattern_of(kind)) is None:
        cause = f"A {kind.name} is placed one at a time."
        raise Refused("invalid", cause, "Floors, roofs, paths, walls, fences and plants can be dragged.")
    if glm.distance(start.point, end) > MAX_DRAG_METRES:
        raise Refused("limit", f"A drag reaches at most {MAX_DRAG_METRES:g} m.")
    point, first = start.point, _first(zone, kind, start)
    is_on_ground = first.on is None and not (first.joined and kind.is_structure)
    sheet = Sheet(zone.shape, first.pose, bends=is_on_ground and bool(zone.shape.curvature))
    match pattern:
        case "area":
            pieces, size = _area(zone, kind, sheet, sheet.local(point), sheet.local(end))
        case "outline":
            corner = sheet if first.joined else sheet.moved(_size(kind)[0] / 2, 0)
            pieces, size = _outline(kind, corner, corner.local(point), corner.local(end))
        case "run":
            pieces, size = _run(kind, _from_an_end(zone, sheet) if start.snap else sheet, end)
        case "scatter":
            pieces, size = _scatter(kind, sheet, glm.length(sheet.local(end).xz))
        case "rows":
            pieces, size = _rows(kind, sheet, sheet.local(end))
    _check_count(len(pieces))
    if not kind.is_structure:
        return Plan([(kind, placement) for _, pose in pieces if (placement := _settled(zone, kind, pose, first))], size)
    lift = _lift(zone.shape, kind, pieces) if sheet.bends else Vec()
    return Plan([(it, Placement(Pose(at + lift, turn), joined=True)) for it, (at, turn) in pieces], size)


def items_between(zone: Zone, start: Target, end: Vec) -> list[Item]:
    """The items whose origins are over the rectangle of ground that has those two corners."""
    shape = zone.shape
    corner = Pose(shape.ground(start.point), shape.upright(start.point) * turned(start.turn))
    sheet = Sheet(shape, corner, bends=bool(shape.curvature))
    middle = sheet.local(end).xz / 2
    offsets = ((item, sheet.local(item.pose.position).xz - middle) for item in zone.items.values())
    return [item for item, offset in offsets if max(glm.abs(offset) - glm.abs(middle)) <= 1e-6]


def _first(zone: Zone, kind: Kind, start: Target) -> Placement:
    rotation = zone.shape.upright(start.point) * turned(start.turn)
    if wall := wall_pointed_at(zone, kind, start):
        return Placement(wall.pose, joined=True)
    if start.snap and pattern_of(kind) != "run":
        return snapped(zone, kind, start.point, rotation)
    return place_on_surface(zone, start.point, rotation)


def _check_count(count: int) -> None:
    if count > MAX_PLACES:
        raise Refused("limit", f"A drag places at most {MAX_PLACES} items.", "Make it smaller.")


def _size(kind: Kind) -> tuple[int, int]:
    assert kind.snap
    return kind.snap.size


def _in_words(*sides: int) -> str:
    return " × ".join(str(side) for side in sorted(sides) if side) + " m"


def _squares(start: float, end: float, side: float, edge: float = EDGE) -> range:
    """The numbers of the squares that a drag reaches along one axis. Square 0 has its middle at 0."""
    low, high = (math.floor(it / side + 0.5) for it in (min(start, end) + edge, max(start, end) - edge))
    return range(low, high + 1) or range(only := round(start / side), only + 1)


def _area(zone: Zone, kind: Kind, sheet: Sheet, start: Vec, end: Vec) -> tuple[list[Piece], str]:
    width, depth = _size(kind)
    # Near a wall the ghost may be outside it, but a drag from within means the room and not that square.
    pointed_at = sheet.pose(round(start.x / width) * width, round(start.z / depth) * depth, y=start.y).position
    is_within = kind.is_structure and _has_floor(zone, pointed_at)
    if abs(start.x) < width / 2 + EDGE and abs(start.z) < depth / 2 + EDGE and not is_within:
        start = Vec()  # the square that the ghost showed is always one of them
    columns, rows = _squares(start.x, end.x, width), _squares(start.z, end.z, depth)
    _check_count(len(columns) * len(rows))
    size = _in_words(len(columns) * width, len(rows) * depth)
    if kind.is_structure:
        x, z = (columns[0] + columns[-1]) * width / 2, (rows[0] + rows[-1]) * depth / 2
        sheet = sheet.flat_at(x, z)  # so a new house is upright at its middle, and not at a corner
        corners = [sheet.pose(columns[it] * width, rows[it] * depth).position for it in (0, -1)]
        half = Vec(len(columns) * width, 0, len(rows) * depth) / 2
        if is_roof(kind):
            sheet = sheet.moved(0, 0, y=_over_the_walls(zone, sheet.moved(x, z), half, storeys=8))
        elif all(_has_floor(zone, it) for it in corners):
            sheet = sheet.moved(0, 0, y=_over_the_walls(zone, sheet.moved(x, z), half, storeys=1))
        if is_sloping_roof(kind):
            roof = roofs.ridged(sheet.moved(x, z), len(columns), len(rows))
            ends = (it for stack in roofs.gables(zone.catalogue, *roof) if _is_on_a_wall(zone, stack) for it in stack)
            return [*roofs.slopes(zone.catalogue, kind, *roof), *ends], size
    return [(kind, sheet.pose(column * width, row * depth)) for row, column in product(rows, columns)], size


def _has_floor(zone: Zone, point: Vec) -> bool:
    floors = pieces_around(zone, Box(point, Vec(), NO_TURN), is_floor)
    return any(glm.distance(it.pose.position, point) < EDGE for it in floors)


def _over_the_walls(zone: Zone, middle: Sheet, half: Vec, storeys: int) -> float:
    """How far up a rectangle must go to lie on the walls that stand round it. One side alone is a neighbour's."""
    level = 0.0
    for _ in range(storeys):
        position, rotation = middle.pose(0, 0, y=level + EDGE)
        tops = []
        for wall in pieces_around(zone, Box(position, half, rotation), is_wall):
            at, kind = middle.local(wall.pose.position), zone.catalogue[wall.kind]
            if max(abs(at.x) - half.x, abs(at.z) - half.z) < EDGE and 0 < level + EDGE - at.y < top_of(kind):
                tops += [at.y + top_of(kind)] * (_size(kind)[0] // LATTICE)
        if len(tops) * LATTICE <= 2 * (half.x + half.z):
            break
        level = min(tops)
    return level


def _is_on_a_wall(zone: Zone, stack: list[Piece]) -> bool:
    unders = (position - rotation * UP * 0.1 for _, (position, rotation) in stack[:1])
    return any(glm.distance(box.closest(under), under) < 0.01 for under in unders for box in zone.near(under))


def _outline(kind: Kind, sheet: Sheet, start: Vec, end: Vec) -> tuple[list[Piece], str]:
    """Walls along one line of the lattice or, if the drag leaves that line, round a rectangle."""
    length = _size(kind)[0]
    x, z = round((start.x + length / 2) / LATTICE) * LATTICE - length / 2, round(start.z / LATTICE) * LATTICE
    start, end = start - Vec(x, 0, z), end - Vec(x, 0, z)
    columns, rows = round(end.x / length), round(end.z / length)
    if not (columns and rows):
        axis = 0 if columns or (not rows and abs(end.x - start.x) >= abs(end.z - start.z)) else 2
        line = _squares(start[axis] - length / 2, end[axis] - length / 2, length, edge=0.3 * length)
        x, z = (x, z + line[0] * length) if axis else (x + line[0] * length, z)
        columns, rows = (0, len(line)) if axis else (len(line), 0)
    width, depth = abs(columns) * length, abs(rows) * length
    middle = Sheet(sheet.shape, sheet.pose(x + columns * length / 2, z + rows * length / 2))
    sides = [(0, width, depth), (90, depth, width), (180, width, depth), (270, depth, width)]
    pieces = [
        (kind, middle.moved(0, 0, turn).pose(along + (length - side) / 2, -away / 2))
        for turn, side, away in sides[: 4 if width and depth else 2]
        for along in range(0, side, length)
    ]
    return pieces, _in_words(width, depth)


def _from_an_end(zone: Zone, sheet: Sheet) -> Sheet:
    """The same sheet or, if a fence or its like ends nearby, one that starts there and is square to it."""
    point = sheet.origin.position
    ends = [
        Pose(it.pose.position + it.pose.rotation * RIGHT * (way * _size(zone.catalogue[it.kind])[0]), it.pose.rotation)
        for it in pieces_around(zone, Box(point, Vec(END_RANGE), NO_TURN), lambda kind: pattern_of(kind) == "run")
        for way in (-0.5, 0.5)
    ]
    position, rotation = min(ends, key=lambda it: glm.distance(it.position, point), default=sheet.origin)
    if glm.distance(position, point) > END_RANGE:
        return sheet
    return sheet._replace(origin=Pose(position, levelled(rotation, zone.shape.up(position))))


def _run(kind: Kind, sheet: Sheet, end: Vec) -> tuple[list[Piece], str]:
    length, to = _size(kind)[0], sheet.local(end)
    count = max(round(glm.length(to.xz) / length), 1)
    _check_count(count)
    heading = round((yaw_of(to) - yaw_of(RIGHT)) / TURN_STEP) * TURN_STEP
    sheet, pieces = sheet.moved(0, 0, heading).moved(length / 2, 0), []
    for _ in range(count):  # each from the last, so that they meet whatever the ground's height
        pieces.append((kind, sheet.origin))
        sheet = sheet.moved(length, 0)
    return pieces, _in_words(count * length)


def _scatter(kind: Kind, sheet: Sheet, radius: float) -> tuple[list[Piece], str]:
    """One in each square of a grid, anywhere that leaves its neighbours room. None moves as the circle grows."""
    solid = math.sqrt(2) * _width(kind.solids)  # however it is turned
    spacing = max(solid + 0.6, 1.2 * _width(kind.parts))
    play, reach = min(spacing - solid, 0.6 * spacing), math.ceil(radius / spacing)
    _check_count(2 * (reach - 1) ** 2)  # it has more than that, so a vast one is never worked out
    seed, pieces = [round(it, 1) for it in sheet.origin.position], []
    for column, row in product(range(-reach, reach + 1), repeat=2):
        x, z, turn = (it / 255 - 0.5 for it in hashlib.sha256(f"{seed} {column} {row}".encode()).digest()[:3])
        x, z = (column * spacing + x * play, row * spacing + z * play) if column or row else (0, 0)
        if math.hypot(x, z) <= radius:
            pieces.append((kind, sheet.pose(x, z, 360 * turn)))
    return pieces, f"{2 * radius:.0f} m across"


def _rows(kind: Kind, sheet: Sheet, end: Vec) -> tuple[list[Piece], str]:
    spacing = math.ceil(1.1 * _width((*kind.solids, *kind.parts)) * 4) / 4
    columns, rows = _squares(0, end.x, spacing, edge=0), _squares(0, end.z, spacing, edge=0)
    _check_count(len(columns) * len(rows))
    pieces = [(kind, sheet.pose(column * spacing, row * spacing)) for row, column in product(rows, columns)]
    return pieces, f"{counted(len(rows), 'row')} of {len(columns)}"


def _width(blocks: Iterable[Part | Solid]) -> float:
    return 2 * max((abs(it.at[axis]) + it.size[axis] / 2 for it in blocks for axis in (0, 2)), default=0.0)


def _lift(shape: Shape, kind: Kind, pieces: list[Piece]) -> Vec:
    """What takes a new building clear of the highest ground or water under it. Walls leave room for a floor."""
    up, points = pieces[0][1].rotation * UP, [point for piece in pieces for point in base_points(*piece)]
    clear = max(lift_to(shape, points, up, 0, floats=True), 0) if shape.is_uneven else 0
    return up * (clear + ((kind.snap and kind.snap.lift) or 0))


def _settled(zone: Zone, kind: Kind, pose: Pose, first: Placement) -> Placement | None:
    """A drag that starts on a floor stays on it. Any other keeps to the ground, out of water and from under floors."""
    up, is_piece = zone.shape.up(pose.position), kind.snap is not None
    (position, rotation), on, _ = place_on_surface(zone, pose.position + up * KNEE, pose.rotation)
    if first.on:
        is_level = abs(glm.dot(position - first.pose.position, first.pose.rotation * UP)) < KNEE
        return Placement(Pose(position, rotation), on, is_piece) if on and is_level else None
    over, depth = zone.as_built.ray(position, up, HEIGHT), zone.shape.depth(position)
    is_covered = over and over.item and is_floor(zone.catalogue[zone.items[over.item].kind])
    if on or is_covered or (depth and not (kind.floats or is_piece or zone.shape.depth(first.pose.position))):
        return None
    return Placement(Pose(position + up * (depth * kind.floats), rotation), joined=is_piece)
