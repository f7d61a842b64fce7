"""Zones and bodies for tests of the rules."""

import math

from pyglm import glm

import warpgarden_assets
from warpgarden_shared.building import placement
from warpgarden_shared.building.blueprints import Target
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.gameplay.portal_gun import Spot, colours, shoot
from warpgarden_shared.geometry import Vec, aim_along, xyz, xyzw
from warpgarden_shared.movement.body import standing
from warpgarden_shared.movement.step import TICK_RATE, MoveCommand, Speeds, step
from warpgarden_shared.zones.catalogue import Catalogue, Kind, Solid
from warpgarden_shared.zones.portals import Exit, Portal
from warpgarden_shared.zones.shape import Planet, Room
from warpgarden_shared.zones.zone import Edit, Item, Zone

CATALOGUE = Catalogue.from_toml(warpgarden_assets.catalogue_entries())
SPEEDS = Speeds()
ADA = Builder("ada", False)
UPRIGHT = (0, 0, 0, 1)


def room(size=(40, 10, 40), catalogue=CATALOGUE):
    return Zone("lab", Room(size=size), catalogue, open_to_all=True)


def planet(radius=20):
    return Zone("moon", Planet(radius=radius), CATALOGUE, open_to_all=True)


def room_of_blocks(*blocks, rotation=UPRIGHT):
    """A room with boxes, each given by the middle of its base and its size."""
    kinds = [
        Kind(
            name=str(number), index=number, solids=[Solid.model_construct(at=(0, size[1] / 2, 0), size=size)], parts=[]
        )
        for number, (_, size) in enumerate(blocks)
    ]
    items = tuple(Item(number + 1, str(number), "lab", base, rotation) for number, (base, _) in enumerate(blocks))
    return room(catalogue=Catalogue(kinds)).edited(Edit(added=items))


def applied(zone, edit):
    """The zone after an edit, whose new items get ids as the store would give them."""
    first = max(zone.items, default=0) + 1
    return zone.edited(edit.numbered(first + number for number, item in enumerate(edit.added) if not item.id))


def with_item(zone, kind, position, rotation=None, owner=None):
    rotation = rotation or xyzw(zone.shape.upright(Vec(*position)))
    return applied(zone, Edit(added=(Item(0, kind, zone.name, xyz(Vec(*position)), rotation, owner),)))


def path(body, zone, seconds, speeds=SPEEDS, **keys):
    """The body after each step of holding those keys."""
    bodies = []
    for _ in range(round(seconds * TICK_RATE)):
        bodies.append(body := step(body, MoveCommand(**keys), atlas_of(zone), speeds))
    return bodies


def direction(random):
    vector = Vec(*(random.gauss(0, 1) for _ in range(3)))
    return vector / math.hypot(*vector)


def atlas_of(zones):
    return zones if isinstance(zones, dict) else {zones.name: zones}


def at(zone, *feet):
    return standing(zone, Vec(*feet))


def end(zone, position, normal, up, host=None):
    """One end of a pair, placed by hand."""
    return Spot(Exit(zone.name, tuple(position), tuple(normal), tuple(up)), host)


def linked(zones, first, second, owner="ada"):
    """The atlas of some zones, with one more pair of portals."""
    atlas = dict(atlas_of(zones))
    number = max((it.portal.id for zone in atlas.values() for it in zone.openings), default=0) + 1
    for slot, (here, there) in enumerate([(first, second), (second, first)]):
        portal = Portal(number + slot, owner, slot, colours(0)[slot], *here.place, here.host, there.place)
        zone = atlas[portal.zone]
        atlas[zone.name] = zone.with_portals([*(it.portal for it in zone.openings), portal])
    return atlas


def shot(zones, body, target, **options):
    """Where a shot from a body's eye at a point puts its portal."""
    direction = glm.conjugate(body.frame) * (Vec(*target) - body.eye)
    return shoot(atlas_of(zones), body, *aim_along(direction), **options)


def put_down(selection, point, turn=0, *, snap=False, players=None, builder=ADA):
    return selection.at(builder, Target(Vec(*point), turn, snap)).checked(builder, players or {})


def placed(zone, kind, point, turn=0, **options):
    """The zone once ada has placed an item, and that item."""
    zone = applied(zone, put_down(placement.new(zone, kind), point, turn, **options))
    return zone, zone.items[max(zone.items)]
