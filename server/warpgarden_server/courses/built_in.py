"""The courses that come with the game, and putting them in the store. Nothing here is for the tick's thread."""

import logging
from itertools import product

from pyglm import glm

from warpgarden_assets import COURSE_LAYOUTS
from warpgarden_shared.building import layout_file, layout_import
from warpgarden_shared.building.blueprints import Target
from warpgarden_shared.building.layout_file import Layout
from warpgarden_shared.building.permissions import THE_WORLD
from warpgarden_shared.building.placement import Selection
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import BUILT_IN_PREFIX
from warpgarden_shared.geometry import FORWARD, turned
from warpgarden_shared.movement.collision import EYE_HEIGHT
from warpgarden_shared.zones.catalogue import Catalogue
from warpgarden_shared.zones.mechanisms import Mechanisms
from warpgarden_shared.zones.shape import Shape
from warpgarden_shared.zones.zone import Edit, Item, Zone

from ..store.zones import ZoneSetup, ZoneStore
from .content import packed

logger = logging.getLogger(__name__)

# Each one's title, by the name of its layout, in the order in which they teach.
COURSES = {
    "portal": "Here and There",
    "cube": "Hold the Door",
    "dark": "After Dark",
    "fling": "The Plunge",
    "launch": "Air Mail",
    "peek": "Second Sight",
    "planet": "The Long Way Round",
    "together": "After You",
}
HALL = BUILT_IN_PREFIX + "hall"
GATE_TINT = "#5fd0c5"  # of the gates to and from the hall


def read_layout(name: str) -> Layout:
    return layout_file.parse((COURSE_LAYOUTS / f"{name.removeprefix(BUILT_IN_PREFIX)}.json").read_bytes())


def store_courses(store: ZoneStore, catalogue: Catalogue) -> int:
    """Make the zones and publish the courses that the store lacks. Returns how many courses were published.

    What is there stays as admins have left it, even if they have changed it or taken it off the list.
    """
    titles = {BUILT_IN_PREFIX + name: title for name, title in COURSES.items()}
    if missing := [name for name in (*titles, HALL) if store.shape(name) is None]:
        store.set_up([_from_layout(name, catalogue) for name in missing])
    unpublished = [name for name in titles if store.courses.course(name) is None]
    for name in unpublished:
        store.courses.publish(name, titles[name], None, *packed(_without_grid(store, name, catalogue)))
    return len(unpublished)


def entrance_targets(zone: Zone) -> list[Target]:
    """Where the gate to the hall could stand, facing the point of arrival. Those in plain sight of it come first.

    Among them, those behind a player who arrives come first, since a view through a portal would slow their first
    frames. Those straight ahead and behind come last, since they would stop a walk round the planet.
    """
    shape = zone.shape
    targets = (
        Target(shape.ground(shape.home + turned(bearing) * FORWARD * metres), bearing + 180)
        for bearings in ((-140, 140, -130, 130, -120, 120, -105, 105), (-90, 90, -60, 60, -30, 30, 180, 0))
        for metres, bearing in product((11, 8, 14, 5, 19, 26), bearings)
    )

    def is_hidden(target: Target) -> bool:
        start, end = (it + shape.up(it) * EYE_HEIGHT for it in (shape.home, target.point))
        return zone.ray(start, glm.normalize(end - start), glm.distance(start, end), margin=0.39) is not None

    return sorted((it for it in targets if shape.contains(it.point)), key=is_hidden)


def is_entrance(item: Item, catalogue: Catalogue) -> bool:
    return catalogue[item.kind].gate is not None and item.owner is None and item.tint == GATE_TINT


def add_to_new_world(store: ZoneStore, catalogue: Catalogue, spawn: str) -> None:
    """Before the server starts, so no keeper need be asked, and the entrance is no edit that could be undone."""
    store_courses(store, catalogue)
    zone = Zone(spawn, _shape(store, spawn), catalogue).edited(Edit(added=store.items(spawn)))
    entrance = Selection(layout_import.blueprint_of(zone, read_layout("entrance")), zone)
    for target in entrance_targets(zone):
        try:
            edit = entrance.at(THE_WORLD, target).checked(THE_WORLD, {})
        except Refused:
            continue
        store.set_up([ZoneSetup.after(zone, edit)])
        near, far = (max(it.id for it in store.items(name) if is_entrance(it, catalogue)) for name in (spawn, HALL))
        store.link(near, far)
        return
    logger.warning("There is no room in %s for a gate to the courses. /visit %s leads there.", spawn, HALL)


def _from_layout(name: str, catalogue: Catalogue) -> ZoneSetup:
    layout = read_layout(name)
    assert layout.surface
    zone = Zone(name, layout.surface, catalogue)
    return ZoneSetup.after(zone, layout_import.load(zone, THE_WORLD, layout).edit)


def _without_grid(store: ZoneStore, name: str, catalogue: Catalogue) -> Zone:
    """Enough of a zone to pack it. Building its collision grid would take longer than all the rest."""
    items = store.items(name)
    mechanisms = Mechanisms().edited(Edit(added=items), catalogue)
    return Zone(name, _shape(store, name), catalogue, items={it.id: it for it in items}, mechanisms=mechanisms)


def _shape(store: ZoneStore, name: str) -> Shape:
    shape = store.shape(name)
    assert shape
    return shape
