"""Which of a zone's items are mechanisms, indexed so that a change of state looks at nothing else."""

import math
from collections.abc import Mapping
from typing import NamedTuple, cast

from ..core.vectors import Vec3
from ..geometry import Vec, to_core
from .behaviours import settings_of
from .catalogue import Catalogue, Kind
from .item import Edit, Item


class Mechanisms(NamedTuple):
    items: Mapping[int, Item] = {}  # all whose kind has a behaviour
    switched: frozenset[int] = frozenset()  # passable while they are flipped
    intangible: frozenset[int] = frozenset()  # always passable, as is any item whose kind is not solid
    sensors: frozenset[int] = frozenset()
    launches: Mapping[int, Vec3] = {}  # the velocity that each launch pad gives
    jukeboxes: frozenset[int] = frozenset()

    def edited(self, edit: Edit, catalogue: Catalogue) -> "Mechanisms":
        kinds = [(item, catalogue[item.kind]) for item in edit.added]
        added, unsolid = [it for it in kinds if it[1].behaviour], {it.id for it, kind in kinds if not kind.solid}
        gone = self.items.keys() & edit.removed | self.intangible.intersection(edit.removed)
        if not (gone or added or unsolid):
            return self
        return Mechanisms(
            {id: it for id, it in self.items.items() if id not in gone} | {it.id: it for it, _ in added},
            self.switched - gone | {it.id for it, kind in added if kind.traits.passable == "flipped"},
            self.intangible - gone | unsolid | {it.id for it, kind in added if kind.traits.passable == "always"},
            self.sensors - gone | {it.id for it, kind in added if kind.traits.senses},
            {id: it for id, it in self.launches.items() if id not in gone}
            | {it.id: to_core(launch_of(kind, it)) for it, kind in added if kind.behaviour == "launch_pad"},
            self.jukeboxes - gone | {it.id for it, kind in added if kind.behaviour == "jukebox"},
        )


def launch_of(kind: Kind, pad: Item) -> Vec:
    settings = settings_of(kind.traits, pad.chosen)
    speed, angle = cast(float, settings["speed"]), math.radians(cast(float, settings["angle"]))
    return pad.pose.rotation * Vec(0, math.sin(angle), -math.cos(angle)) * speed
