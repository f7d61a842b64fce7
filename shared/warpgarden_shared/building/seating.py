"""Where items, and the players among them, go when the ground under them changes. A group moves as one rigid thing."""

from collections.abc import Collection, Iterable, Sequence

from pyglm import glm

from ..core.collision import KNEE
from ..core.vectors import Vec3
from ..geometry import UP, Vec, to_core, xyz
from ..zones.catalogue import Catalogue
from ..zones.shape import SLACK, Planet, Shape
from ..zones.zone import Item, Zone
from .groups import groups, up_key
from .pieces import leads_down

MAX_OFF_AXIS = 8.0  # metres from the point where a group's floor touches its planet, to its nearest piece
STILL = 1e-7  # metres within which an item stays exactly as it is
ROUNDS = 6  # tries at lifting a group, since each lift moves its outer pieces over other ground


def adopted(shape: Shape, source: Shape | None, catalogue: Catalogue, items: Sequence[Item]) -> list[Item]:
    """Items of another shape of this kind, or of an unknown one, where they belong on this one."""
    if source == shape:
        return list(items)
    places = {id(item): _adopted_alone(shape, source, catalogue, item) for item in items}
    if source and source.curvature:
        for group in groups(catalogue, items):
            axis = (group[0].pose.rotation * UP) / source.curvature
            is_whole = len(group) > 1 or (
                catalogue[group[0].kind].is_structure and (shape.is_uneven or source.is_uneven)
            )
            if is_whole and any(glm.distance(source.base(item.pose.position), axis) < MAX_OFF_AXIS for item in group):
                move = _group_move(shape, source, catalogue, group, axis)
                places |= {id(item): Vec(*item.position) + move for item in group}
    return [item._replace(position=xyz(places[id(item)])) for item in items]


def reseated(zone: Zone, shape: Shape, but: Collection[int] = ()) -> list[Item]:
    """Those of a zone's items that another shape would move, as they would be."""
    old = zone.shape
    if not (isinstance(old, Planet) and isinstance(shape, Planet)):
        return []
    items = [item for id, item in zone.items.items() if id not in but]
    if (old.radius, old.water) == (shape.radius, shape.water):
        before, after = old.surface.ground_altitude, shape.surface.ground_altitude
        floors = {kind.name for kind in zone.catalogue if kind.is_structure}

        def is_moved(item: Item) -> bool:
            points = map(to_core, footprint(zone.catalogue, [item])) if item.kind in floors else [Vec3(*item.position)]
            return any(before(it) != after(it) for it in points)

        ups = {up_key(item) for item in items if is_moved(item)}
        items = [item for item in items if up_key(item) in ups] if ups else []
    moved = zip(items, adopted(shape, old, zone.catalogue, items), strict=True)
    return [new for item, new in moved if glm.distance(Vec(*item.position), Vec(*new.position)) > STILL]


def on_todays_ground(zone: Zone, items: tuple[Item, ...], propped: Collection[int]) -> tuple[Item, ...]:
    """Items that come back to a planet, though someone else may have reshaped it since they left."""
    if not zone.shape.curvature:
        return items
    seated = []
    for group in groups(zone.catalogue, items):
        is_held = any(item.id in propped or _is_joined(zone, item) for item in group)
        up, floats = zone.shape.up(group[0].pose.position), any(zone.catalogue[it.kind].floats for it in group)
        lift = lift_to(zone.shape, [item.pose.position for item in group], up, 0, floats=floats)
        is_off = lift > SLACK or (lift < -SLACK and zone.shape.is_uneven and not is_held)
        seated += [it._replace(position=xyz(it.pose.position + up * lift)) for it in group] if is_off else group
    return tuple(seated)


def footprint(catalogue: Catalogue, items: Iterable[Item]) -> list[Vec]:
    """The points by which some items rest on the ground: their origins, and the corners of those that are floors."""
    points = []
    for item in items:
        (position, rotation), snap = item.pose, catalogue[item.kind].snap
        points.append(position)
        if snap and snap.lift == 0 and all(snap.size) and not leads_down(catalogue[item.kind]):
            width, depth = snap.size
            points += [position + rotation * Vec(x * width, 0, z * depth) for x in (-0.5, 0.5) for z in (-0.5, 0.5)]
    return points


def lift_to(shape: Shape, points: Sequence[Vec], up: Vec, height: float, *, floats: bool = False) -> float:
    """How far some points must move along `up` for the lowest to be at that height."""
    lift = 0.0
    for _ in range(ROUNDS):
        if abs(gap := height - _least_height(shape, (it + up * lift for it in points), floats=floats)) < STILL:
            break
        lift += gap
    return lift


def carried_feet(was: Zone, zone: Zone, feet: Vec) -> Vec:
    """Where a player goes as a zone is reshaped: with the item or the ground under them, and never beneath it."""
    old, new = was.shape, zone.shape
    if not old.curvature:
        return feet
    up, height = old.up(feet), old.surface.floor_height(to_core(feet))
    hit = was.ray(feet + up * KNEE, -up, 2 * KNEE)
    if hit and hit.item in zone.items and hit.item is not None:
        feet = feet + zone.items[hit.item].pose.position - was.items[hit.item].pose.position
    elif abs(height) < KNEE or old.curvature != new.curvature:
        feet = feet + up * (height - new.surface.floor_height(to_core(feet)))
    elif height < 0:  # partway into a portal
        return feet
    return new.afloat(feet)


def _is_joined(zone: Zone, item: Item) -> bool:
    """Whether it may be meant to be off the ground, as a floor or a wall's panel is."""
    kind = zone.catalogue[item.kind]
    return kind.is_structure or kind.covers or bool(zone.near(item.pose.position))


def _adopted_alone(shape: Shape, source: Shape | None, catalogue: Catalogue, item: Item) -> Vec:
    point = Vec(*item.position)
    place = shape.adopt(point, source)
    if catalogue[item.kind].floats:
        place = place + shape.up(point) * (shape.depth(point) - (source.depth(point) if source else 0))
    return shape.confine(place) if source and source.is_uneven and source.contains(point) else place


def _group_move(shape: Shape, source: Shape, catalogue: Catalogue, group: list[Item], axis: Vec) -> Vec:
    """It stays as near to the highest ground under it as it was."""
    move = shape.base(axis) - axis
    if not (shape.is_uneven or source.is_uneven):
        return move
    points, floats = footprint(catalogue, group), any(catalogue[item.kind].floats for item in group)
    moved, up = [it + move for it in points], shape.up(axis)
    bulge = min(map(shape.altitude, moved)) - min(map(source.altitude, points))  # another radius curves otherwise
    height = _least_height(source, points, floats=floats) + bulge
    return move + up * lift_to(shape, moved, up, height, floats=floats)


def _least_height(shape: Shape, points: Iterable[Vec], *, floats: bool) -> float:
    return min(shape.height(it) - (shape.depth(it) if floats else 0) for it in points)
