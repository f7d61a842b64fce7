"""The stonework under a house that does not lie on the ground everywhere. No GL here.

It follows from the floors and the ground, and is only drawn. It stands where a floor is too low to walk under, so the
floor's own edge is what stops a player there. Under a higher floor there are piers.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from pyglm import glm

from warpgarden_shared.building.groups import up_key
from warpgarden_shared.building.pieces import base_points, is_doorway, is_floor, is_wall
from warpgarden_shared.core.collision import HEIGHT
from warpgarden_shared.geometry import UP
from warpgarden_shared.zones.catalogue import Kind, Part, Solid
from warpgarden_shared.zones.shape import Shape
from warpgarden_shared.zones.zone import Item, Zone

from ..gl.instances import Instances, item_instance
from ..meshes.pieces import Piece, pieces_of

COURSE = 0.4  # metres: the height of a stone
MAX_COURSES = 20
MIN_GAP = 0.03  # metres under a floor
WALL_GAP = 0.25  # metres under a wall, whose own sill reaches nearly that far down
SAME_STOREY = 0.3  # metres
MORTAR, STONES = "#8f8577", ("#c9bca8", "#b9ab96", "#d6cbb8", "#bfb4a6", "#aea291")

Kinds = Sequence[tuple[Kind, list[Item]]]


def foundations(shape: Shape, kinds: Kinds) -> list[tuple[Kind, list[Item]]]:
    """The stonework for some items, as kinds that no catalogue has. Each item is the one that stands on it."""
    frames: defaultdict[tuple[int, ...], list[tuple[Kind, Item]]] = defaultdict(list)
    for kind, items in kinds if shape.curvature else ():
        if is_floor(kind) or (is_wall(kind) and not is_doorway(kind)):
            for item in items:
                frames[up_key(item)].append((kind, item))
    found: defaultdict[Kind, list[Item]] = defaultdict(list)
    for pieces in frames.values():
        storey = _lowest([it for it in pieces if is_floor(it[0])] or pieces)
        gaps = [[shape.height(point) for point in base_points(kind, item.pose)] for kind, item in storey]
        if min(map(min, gaps)) > HEIGHT:
            continue  # it was built in the air
        for (kind, item), gap in zip(storey, gaps, strict=True):
            if kind.snap and max(gap) > (MIN_GAP if is_floor(kind) else WALL_GAP):
                lean = max(glm.dot(item.pose.rotation * UP, shape.up(item.pose.position)), 0.5)
                courses = min(2 * math.ceil((max(gap) / lean**2 + 0.2) / (2 * COURSE)), MAX_COURSES)
                found[_stonework(*kind.snap.size, courses, on_piers=min(gap) > HEIGHT)].append(item._replace(tint=None))
    return list(found.items())


def foundation_pieces(zone: Zone, items: Iterable[Item]) -> list[tuple[Piece, Instances]]:
    """What would be drawn under some loose items, such as a ghost's."""
    found = foundations(zone.shape, [(zone.catalogue[item.kind], [item]) for item in items])
    return [(piece, b"".join(map(item_instance, over))) for kind, over in found for piece in pieces_of(kind)]


def _lowest(pieces: list[tuple[Kind, Item]]) -> list[tuple[Kind, Item]]:
    levels = [glm.dot(item.pose.position, item.pose.rotation * UP) for _, item in pieces]
    limit = min(levels) + SAME_STOREY
    return [piece for piece, level in zip(pieces, levels, strict=True) if level < limit]


@cache
def _stonework(width: int, depth: int, courses: int, *, on_piers: bool) -> Kind:
    height, size = courses * COURSE, (width, courses * COURSE, depth or 0.2)
    if on_piers:
        at = (width / 2 - 0.25, -height / 2, max(depth / 2 - 0.25, 0))
        parts = [Part(at=at, size=(0.4, height, 0.4), colour=STONES[1], mirror="xz" if depth else "x")]
    else:
        parts = [Part(at=(0, -height / 2, 0), size=size, colour=MORTAR), *_stones(width, size[2], courses)]
    name = f"{'piers' if on_piers else 'foundation'} {width} by {depth} by {courses}"
    return Kind(name=name, casts_shadow=False, solids=(Solid(at=(0, -height / 2, 0), size=size),), parts=tuple(parts))


def _stones(width: float, depth: float, courses: int) -> Iterable[Part]:
    """Each goes right through, and so shows on two sides. Only the upper courses are worth their triangles."""
    for course in range(min(courses, 8)):
        for axis, (length, through) in enumerate(((width, depth), (depth, width))):
            shares = ((-0.5, -0.1), (-0.1, 0.5)) if course % 2 else ((-0.5, -0.3), (-0.3, 0.15), (0.15, 0.5))
            for number, (start, end) in enumerate(shares if length >= 1 else ()):
                along, y = (start + end) / 2 * length, -(course + 0.5) * COURSE
                x, z = (end - start) * length - 0.05, through + 0.05
                yield Part(
                    at=(0, y, along) if axis else (along, y, 0),
                    size=(z, COURSE - 0.05, x) if axis else (x, COURSE - 0.05, z),
                    colour=STONES[(2 * course + 3 * number + axis) % len(STONES)],
                )
