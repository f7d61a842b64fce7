"""Gates: items that hold a portal once they are linked."""

from typing import NamedTuple

from ..geometry import FORWARD, UP, XYZ, Box, Vec, xyz
from ..zones.catalogue import Kind
from ..zones.portals import Exit, clearance, pose_of
from ..zones.zone import Item, Zone
from .overlap import first_overlap

MAX_GATES = 64  # in one zone
DEFAULT_GATE = "gate"  # the kind that is bought when a link needs a new one
GATE_COLOUR = "#ffd66e"
SAME_PLACE = 0.05  # metres within which a layout's link finds its gate


class GateLink(NamedTuple):
    """A gate, and the gate that it is linked to."""

    gate: int
    other: int
    zone: str  # of the other
    position: XYZ


def is_linkable(kind: Kind) -> bool:
    """Whether players choose where it leads. A front door always leads between a planet and its home."""
    return kind.gate is not None and not kind.fixture


def opening_of(kind: Kind, item: Item) -> Exit:
    assert kind.gate
    position, rotation = item.pose
    return Exit(item.zone, xyz(position + rotation * Vec(*kind.gate)), xyz(rotation * FORWARD), xyz(rotation * UP))


def mouth_of(kind: Kind, item: Item) -> Box:
    """The space before a gate that must stay free."""
    return clearance(pose_of(opening_of(kind, item)))


def usable_gates(zone: Zone) -> dict[int, Exit]:
    """The openings of a zone's gates. One that a layout has blocked is left out until it is cleared."""
    usable = {}
    for gate in zone.gates.values():
        mouth = mouth_of(kind := zone.catalogue[gate.kind], gate)
        inside = zone.shape.contains(mouth.centre)
        if inside and not first_overlap(mouth, (box for box in zone.around(mouth) if box.item != gate.id)):
            usable[gate.id] = opening_of(kind, gate)
    return usable


def gate_at(zone: Zone, position: XYZ) -> Item | None:
    near = (
        it
        for it in zone.gates.values()
        if max(abs(a - b) for a, b in zip(it.position, position, strict=True)) < SAME_PLACE
    )
    return next(near, None)
