"""Using an item: whether it is in reach, and what that would do."""

from pyglm import glm

from ..building.permissions import Builder
from ..errors import Refused
from ..geometry import NO_WARP
from ..movement.body import Body
from ..movement.raycast import to_eye, trace
from ..zones.zone import Atlas, Item, Zone
from . import jukeboxes
from .courses import is_copy

USE_REACH = 3.0  # metres from the eye
_VERBS = {  # while it is off, and while it is on
    "door": ("Open", "Shut"),
    "button": ("Press", "Press"),
    "lever": ("Pull", "Pull back"),
    "lamp": ("Light", "Put out"),
    "chime": ("Ring", "Ring"),
}


def is_usable(zone: Zone, item: Item) -> bool:
    """Whether there is anything to say about using it, if only why it cannot be."""
    return zone.catalogue[item.kind].behaviour in (*_VERBS, "dispenser", "jukebox")


def check_by_hand(zone: Zone, item: Item) -> None:
    if not is_usable(zone, item):
        raise Refused("invalid", f"There is nothing to do with a {item.label}.")
    if zone.sources(item):
        raise Refused("blocked", f"That {item.label} is worked by its wires.", "Follow its trail.")


def is_locked(zone: Zone, item: Item) -> bool:
    return bool(zone.settings(item).get("locked"))


def has_key(zone: Zone, item: Item, builder: Builder) -> bool | None:
    """Whether they may open a locked door, or None if that depends on whom its owner trusts.

    In the copy of a course nobody may, since that would give its author a short cut.
    """
    if is_copy(zone.name):
        return False
    if builder.may_change(zone, item):
        return True
    return False if zone.builders or not item.owner else None


def prompt(zone: Zone, item: Item) -> str:
    """What using it would do, such as "Open the door"."""
    behaviour = zone.catalogue[item.kind].behaviour or ""
    if behaviour == "jukebox":
        return jukeboxes.prompt(zone, item)
    if behaviour == "dispenser":
        return f"Get a new {zone.settings(item)['prop']}"
    return f"{_VERBS[behaviour][zone.is_on(item)]} the {item.label}"


def reached(atlas: Atlas, body: Body, id: int) -> tuple[Zone, Item]:
    """An item that is in reach and sight, also through a portal; or a refusal."""
    eye = to_eye(atlas, body)
    near = (it for it in eye.zone.open_portals if glm.distance(it.nearest(eye.point), eye.point) < USE_REACH)
    item = None
    for name, warp in [(eye.zone.name, NO_WARP), *((it.exit.zone, it.warp) for it in near)]:
        zone, there = atlas[name], warp.point(eye.point)
        if id not in zone.items:
            continue
        item = zone.items[id]
        boxes = [it for it in zone.boxes(item) if glm.distance(it.closest(there), there) <= USE_REACH]
        for box, point in [(it, point) for it in boxes for point in (it.closest(there), it.centre)]:
            offset = glm.conjugate(eye.warp.rotation) * (warp.inverse().point(point) - eye.point)
            end = trace(atlas, eye, offset)
            if end.zone.name == name and glm.distance(box.closest(end.point), end.point) < 0.01:
                return zone, item
    if item is None:
        raise Refused("not_found", f"There is no item {id} in {body.zone}.")
    remedy = f"Get within {USE_REACH:g} m and in sight of it."
    raise Refused("blocked", f"That {item.label} is out of reach.", remedy)
