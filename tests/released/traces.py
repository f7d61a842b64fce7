"""Stored movement traces as today's values. This is the one file to change when the rules' modules move."""

from pathlib import Path

from warpgarden_shared.geometry import Vec, quat, xyz, xyzw
from warpgarden_shared.movement.body import Body
from warpgarden_shared.movement.step import MoveCommand, Speeds, step
from warpgarden_shared.zones.catalogue import Catalogue, Kind
from warpgarden_shared.zones.portals import Exit, Portal
from warpgarden_shared.zones.shape import Planet, Room
from warpgarden_shared.zones.zone import Edit, Item, Zone

TRACES = Path(__file__).parent / "data/movement"
KEYS = ("forward", "right", "yaw", "pitch", "run", "jump", "aiming")


def replayed(trace):
    """The body after each step. A row of `commands` is how many steps it lasts, and then its `KEYS`."""
    catalogue = Catalogue(Kind(name=name, solids=solids, parts=()) for name, solids in trace["kinds"].items())
    atlas = {name: _zone(name, zone, catalogue) for name, zone in trace["zones"].items()}
    body, speeds, bodies = _body(**trace["start"]), Speeds(**trace["speeds"]), []
    for steps, *keys in trace["commands"]:
        for _ in range(steps):
            body = step(body, MoveCommand(**dict(zip(KEYS, keys, strict=True))), atlas, speeds)
            bodies.append(plain(body))
    return bodies


def plain(body):
    return {
        "zone": body.zone,
        "position": xyz(body.position),
        "velocity": xyz(body.velocity),
        "frame": xyzw(body.frame),
        "facing": body.facing,
        "grounded": body.grounded,
        "lean": xyzw(body.lean),
        "warps": body.warps,
    }


def _body(position, velocity, frame, lean, **rest):
    return Body(position=Vec(*position), velocity=Vec(*velocity), frame=quat(frame), lean=quat(lean), **rest)


def _zone(name, zone, catalogue):
    shape = {"planet": Planet, "room": Room}[zone["shell"]["kind"]](**zone["shell"])
    items = tuple(Item(zone=name, **_frozen(item)) for item in zone["items"])
    portals = [Portal(**_frozen(it) | {"exit": it["exit"] and Exit(**_frozen(it["exit"]))}) for it in zone["portals"]]
    return Zone(name, shape, catalogue).edited(Edit(added=items)).with_portals(portals)


def _frozen(table):
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}
