"""The part that a kind plays in a house. It is read from the kind's shape, so a host's own pieces play theirs too."""

from collections.abc import Callable
from itertools import product

from ..core.collision import HEIGHT, RADIUS
from ..geometry import Box, Pose, Vec
from ..zones.catalogue import LATTICE, STANDARD_PREFIX, Catalogue, Kind
from ..zones.zone import Item, Zone

STOREY = 3.2  # metres
ROOF_RISE = 1.6  # metres, over one square of the lattice
LOW_ROOF = 0.5  # metres; a sloping roof is no higher at its eave


def built_in(catalogue: Catalogue, name: str) -> Kind | None:
    """The built-in kind of that name, even if it has given the name up to a host's."""
    return next((catalogue[it] for it in (STANDARD_PREFIX + name, name) if it in catalogue), None)


def pieces_around(zone: Zone, box: Box, plays: Callable[[Kind], bool]) -> list[Item]:
    """The items of some kinds that could touch a box."""
    items = (zone.items[id] for id in sorted({it.item for it in zone.around(box)}))
    return [item for item in items if plays(zone.catalogue[item.kind])]


def base_points(kind: Kind, pose: Pose) -> list[Vec]:
    """The corners of a piece's base, and the middles between them."""
    width, depth = kind.snap.size if kind.snap else (0, 0)
    across = product({-width / 2, 0, width / 2}, {-depth / 2, 0, depth / 2})
    return [pose.position + pose.rotation * Vec(x, 0, z) for x, z in across]


def is_tile(kind: Kind) -> bool:
    """Whether it takes whole squares of a house's lattice, as floors, roofs and stairs do."""
    return bool(kind.snap and kind.is_structure and all(kind.snap.size) and not kind.behaviour)


def is_floor(kind: Kind) -> bool:
    return bool(kind.snap and is_tile(kind) and kind.holds_items and kind.snap.lift == 0 and top_of(kind) < LOW_ROOF)


def is_stairs(kind: Kind) -> bool:
    return is_tile(kind) and not kind.holds_items and top_of(kind) > STOREY - 0.1


def leads_down(kind: Kind) -> bool:
    """Whether it hangs from a floor's level, as doorsteps do, and so may end in the ground."""
    return is_tile(kind) and top_of(kind) <= 0


def is_roof(kind: Kind) -> bool:
    return bool(kind.snap and is_tile(kind) and kind.snap.rise == ROOF_RISE)


def is_sloping_roof(kind: Kind) -> bool:
    """Whether it rises evenly toward -Z, so that one square of it leads on to the next."""
    eave = max((it.at[1] + it.size[1] / 2 for it in kind.solids if it.at[2] + it.size[2] / 2 > 0.9), default=0.0)
    is_even = all(it.size[0] == LATTICE for it in kind.solids)
    return is_roof(kind) and is_even and eave < LOW_ROOF and top_of(kind) > ROOF_RISE - 0.1


def is_wall(kind: Kind) -> bool:
    """Whether it stands along a line of the lattice, and is taller than a player."""
    snap = kind.snap
    is_edge = snap and kind.is_structure and snap.size[0] and not snap.size[1]
    return bool(is_edge and not kind.behaviour and top_of(kind) > HEIGHT)


def is_doorway(kind: Kind) -> bool:
    def bars_the_way(at: tuple[float, ...], size: tuple[float, ...]) -> bool:
        return abs(at[0]) - size[0] / 2 < RADIUS and at[1] - size[1] / 2 < HEIGHT

    return is_wall(kind) and not any(bars_the_way(it.at, it.size) for it in kind.solids)


def replaces(kind: Kind, other: Kind) -> bool:
    """Whether it is a wall with a doorway or a window, which may take the place of another wall of its size."""
    has_opening = is_doorway(kind) or any(it.glow or it.opacity < 1 for it in kind.parts)
    is_alike = is_wall(kind) and is_wall(other) and kind.snap == other.snap and top_of(kind) == top_of(other)
    return kind.name != other.name and is_alike and has_opening


def top_of(kind: Kind) -> float:
    return round(max(it.at[1] + it.size[1] / 2 for it in kind.solids), 3)
