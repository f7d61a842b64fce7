"""Which of a zone's cubes lie still enough to be stood on."""

from collections.abc import Iterable, Mapping

from pyglm import glm

from warpgarden_shared.gameplay.props import HALF_SIZE, MAX_CUBES, Cube
from warpgarden_shared.geometry import Vec, xyz, xyzw
from warpgarden_shared.movement.step import TICK

from ..keeper_channel.changes import CubesChanged
from ..keeper_channel.prop_requests import Prop
from ..zones.kept_zone import KeptZone

STILL_SPEED = 0.1  # m/s, under which a cube can be stood on
CREEP_METRES = 0.02  # by which it may move before its new pose is published


class RestingCubes:
    """The engine takes seconds to put a cube to sleep, so one counts as soon as it hardly moves."""

    def __init__(self, zone: KeptZone) -> None:
        self._zone = zone
        self._cubes: dict[int, Cube] = {}

    @property
    def all(self) -> tuple[Cube, ...]:
        return tuple(self._cubes.values())

    def update(self, props: Iterable[Prop], earlier: Mapping[int, Vec | None]) -> None:
        """`earlier` has where the props were a tick ago."""
        before = dict(self._cubes)
        for prop in props:
            if prop.kind != "cube" or prop.holder or _speed(prop, earlier.get(prop.id)) > STILL_SPEED:
                self._cubes.pop(prop.id, None)
                continue
            (position, rotation), known = prop.state.pose, self._cubes.get(prop.id)
            if glm.distance(position, Vec(*known.position)) > CREEP_METRES if known else len(self._cubes) < MAX_CUBES:
                self._cubes[prop.id] = Cube(xyz(position), xyzw(glm.normalize(rotation)))
        if self._cubes != before:
            self._zone.publish(CubesChanged(self.all))

    def remove(self, id: int) -> None:
        if self._cubes.pop(id, None):
            self._zone.publish(CubesChanged(self.all))


def _speed(prop: Prop, was: Vec | None) -> float:
    (position, _), velocity, spin = prop.state
    travelled = 0.0 if was is None else glm.distance(position, was)
    return max(glm.length(velocity), glm.length(spin) * HALF_SIZE, travelled / TICK)
