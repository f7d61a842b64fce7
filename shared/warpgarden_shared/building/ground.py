"""The edits that change a zone's shape: a brush on the ground, and a planet's theme, radius and water."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from pyglm import glm

from ..core.collision import KNEE
from ..core.terrain import RELIEF, SWIM_DEPTH
from ..errors import Refused
from ..geometry import FORWARD, Vec, turned
from ..zones.player_zones import THEMES, owner_of, theme_of
from ..zones.portals import HALF_HEIGHT, pose_of
from ..zones.reshaping import Reshaping
from ..zones.shape import SLACK, Planet, Shape
from ..zones.terrain import cell_metres
from ..zones.zone import Edit, Item, Zone
from .brushes import FLAT_SHARE, Dab, dabbed
from .gates import opening_of, usable_gates
from .permissions import Builder
from .seating import reseated

MIN_RADIUS, MAX_RADIUS = 8, 200  # metres, of a player's planet
FREE_RADIUS = 20
RADIUS_PRICE = 5  # coins for each square metre by which the radius squared passes the free one's
WAY_OUT_METRES = 6.0  # that a player must be able to walk from the point of arrival
STRIDE = 0.25  # metres between the points at which that way is tested


class PlanetSettings(NamedTuple):
    """Those that are None stay as they are."""

    theme: str | None = None
    radius: float | None = None
    water: float | Literal["off"] | None = None


def sculpt(zone: Zone, builder: Builder, dab: Dab) -> Edit:
    builder.check_may_build(zone)
    planet = planet_in(zone)
    if glm.length(dab.point) < SLACK:
        raise Refused("invalid", "The planet's centre is under all of its ground.", "Give a point on the ground.")
    return checked_reshaping(zone, builder, dabbed(planet, dab))


def set_planet(zone: Zone, builder: Builder, settings: PlanetSettings) -> Edit:
    planet = planned(zone, builder, settings)
    if planet.radius != planet_in(zone).radius:
        planet = _levelled_before_gates(zone, planet)
    edit = checked_reshaping(zone, builder, planet)
    items = {item.id: item for item in edit.added}
    items |= {item.id: item for item in _replanted(zone, planet, {**zone.items, **items}.values())}
    return Edit(tuple(items), tuple(items.values()), edit.reshaping)


def planned(zone: Zone, builder: Builder, settings: PlanetSettings) -> Planet:
    """A planet as it would be with some settings. What it has `paid` more or less is the price."""
    planet, (theme, radius, water) = planet_in(zone), settings
    check_may_set_planet(zone, builder)
    if theme is not None:
        if theme not in THEMES:
            raise Refused("invalid", f"There is no theme {theme[:40]!r}.", f"Choose from {', '.join(THEMES)}.")
        planet = planet.changed(theme=theme)
    if radius is not None and radius != planet.radius:
        if owner_of(zone.name) is None:
            raise Refused("forbidden", f"{zone.name} is no player's planet.", "Its radius is set in world.toml.")
        if not MIN_RADIUS <= radius <= MAX_RADIUS:
            raise Refused("invalid", f"A planet's radius is from {MIN_RADIUS} to {MAX_RADIUS} m, not {radius:g}.")
        planet = planet.resized(float(radius)).changed(paid=planet.paid + resizing_cost(zone, builder, radius))
    if water is not None:
        if water != "off" and not abs(water) <= (most := planet.radius * RELIEF):
            raise Refused("invalid", f"The water here is from {-most:.1f} to {most:.1f} m, not {water:g}.")
        planet = planet.changed(water=None if water == "off" else float(water))
    return planet


def resizing_cost(zone: Zone, builder: Builder, radius: float) -> int:
    """To the planet's owner. A refund is negative, and never more than they have paid."""
    planet = planet_in(zone)
    cost = radius_price(radius) - radius_price(planet.radius)
    is_charged = cost < 0 or (builder.pays and builder.name == owner_of(zone.name))
    return max(cost * is_charged, -planet.paid)


def radius_price(radius: float) -> int:
    return max(round(RADIUS_PRICE * (radius**2 - FREE_RADIUS**2)), 0)


def planet_in(zone: Zone) -> Planet:
    if not isinstance(zone.shape, Planet):
        raise Refused("invalid", f"{zone.name} is a room, and only a planet has ground to shape.")
    return zone.shape


def may_set_planet(zone: Zone, builder: Builder) -> bool:
    return builder.admin or zone.builders[:1] == (builder.name,)


def check_may_set_planet(zone: Zone, builder: Builder) -> None:
    if not may_set_planet(zone, builder):
        who = zone.builders[0] if zone.builders else "admins"
        raise Refused("forbidden", f"Only {who} may change the theme, radius or water of {zone.name}.")


def with_shape(zone: Zone, shape: Shape, edit: Edit = Edit()) -> Edit:  # noqa: B008
    """An edit whose items are seated for another shape, with that shape, and with all other items seated anew."""
    if shape == zone.shape:
        return edit
    moved = reseated(zone, shape, but=set(edit.removed))
    removed = (*edit.removed, *(item.id for item in moved))
    return Edit(removed, (*edit.added, *moved), Reshaping.between(zone.shape, shape))


def checked_reshaping(zone: Zone, builder: Builder, shape: Shape, edit: Edit = Edit()) -> Edit:  # noqa: B008
    """Like `with_shape`, but refused if it moves what the builder may not, or shuts a gate or the point of arrival."""
    if not (edit := with_shape(zone, shape, edit)).reshaping:
        return edit
    for item in (zone.items[id] for id in edit.removed):
        if not builder.may_change(zone, item):
            cause = f"That would move a {item.label} that belongs to {item.owner or 'the world'}."
            raise Refused("forbidden", cause, "Shape open ground, or your own planet.")
    if shape.curvature:
        _check_gates_stay_open(zone, zone.edited(edit))
        if not _has_way_out(shape) and _has_way_out(zone.shape):
            raise Refused("blocked", "Players arrive there, and could not walk out.", "Leave a gentle slope.")
    return edit


def burial(zone: Zone, gate: Item) -> float:
    """How far the ground, or deep water, comes up over the sill of a gate and the way in to it."""
    shape = zone.shape
    centre, rotation = pose_of(opening_of(zone.catalogue[gate.kind], gate))
    sill = (centre + rotation * Vec(x, -HALF_HEIGHT, z) for x in (-0.6, 0, 0.6) for z in (0, 0.5, 1))
    return max(max(shape.depth(it) - SWIM_DEPTH / 2, 0) - shape.height(it) for it in sill)


def _check_gates_stay_open(was: Zone, zone: Zone) -> None:
    blocked = usable_gates(was).keys() - usable_gates(zone).keys()
    for id in was.gates.keys() & zone.gates.keys():
        gate = zone.gates[id]
        if id in blocked:
            raise Refused("blocked", f"That would block the way through the {gate.label}.", "Make room before it.")
        if _is_newly_buried(was, zone, id):
            what = "flood" if zone.shape.depth(gate.pose.position) else "bury"
            raise Refused("blocked", f"That would {what} the way into the {gate.label}.", "Move it first.")


def _is_newly_buried(was: Zone, zone: Zone, id: int) -> bool:
    return burial(zone, zone.gates[id]) > max(KNEE, burial(was, was.gates[id]) + SLACK)


def _levelled_before_gates(zone: Zone, planet: Planet) -> Planet:
    """A gate keeps its size while the hills change theirs, so one of them may come to lie in its way."""
    resized = zone.edited(with_shape(zone, planet))
    for id, gate in resized.gates.items():
        if _is_newly_buried(zone, resized, id):
            reach = resized.catalogue[gate.kind].reach + 1 + cell_metres(planet.radius)
            planet = dabbed(planet, Dab(gate.pose.position, "flatten", reach / FLAT_SHARE))
    return planet


def _has_way_out(shape: Shape) -> bool:
    """Whether some straight line from the point of arrival leads up no cliff."""

    def is_open(bearing: float) -> bool:
        stride = turned(bearing) * FORWARD * STRIDE
        points = (shape.home + stride * count for count in range(1, round(WAY_OUT_METRES / STRIDE)))
        return not any(shape.is_steep(it) and glm.dot(shape.normal(it), stride) < 0 for it in points)

    return any(map(is_open, range(0, 360, 15)))


def _replanted(zone: Zone, planet: Planet, items: Iterable[Item]) -> Iterator[Item]:
    """The plants that a player's planet came with are swapped for those of its new theme."""
    old, new = theme_of(zone.name, zone.shape), theme_of(zone.name, planet)
    for item in items if old != new and owner_of(zone.name) else ():
        for before, after in ((old.trees, new.trees), (old.undergrowth, new.undergrowth)):
            if item.owner is None and item.kind in before and item.kind not in after:
                yield item._replace(kind=after[item.id % len(after)], tint=None)
