"""A zone under construction. Each edit passes the checks that a player's does, so a player could build the same."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from pyglm import glm

import warpgarden_assets
from warpgarden_shared.building import layout_file, placement, wiring
from warpgarden_shared.building.blueprints import Target
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import FORWARD, NO_TURN, RIGHT, UP, Pose, Vec, turn_between, turned
from warpgarden_shared.zones.behaviours import Value
from warpgarden_shared.zones.catalogue import Catalogue
from warpgarden_shared.zones.shape import Shape
from warpgarden_shared.zones.zone import Edit, Item, Zone

CATALOGUE = Catalogue.from_toml(warpgarden_assets.catalogue_entries())
PLAYER = Builder("maker", admin=False)
DROP = 0.3  # metres from which an item is let down, so that it lands on a panel or a floor if one is there


class Site:
    """A place is `x` to the right and `z` backward. On a planet those run along the ground, from its north pole."""

    def __init__(self, shape: Shape) -> None:
        self.zone = Zone("site", shape, CATALOGUE, builders=("maker",))
        self._ids = count(1)
        self._origin: Pose | None = None

    def layout(self) -> bytes:
        return layout_file.dump(self.zone)

    @contextmanager
    def at(self, x: float, z: float, turn: float = 0, *, y: float = 0) -> Iterator[None]:
        """In the block, places are measured from there, on a flat plane."""
        outer, self._origin = self._origin, self._pose(x, y, z, turn)
        yield
        self._origin = outer

    def put(
        self,
        kind: str,
        x: float,
        z: float,
        turn: float = 0,
        *,
        y: float = DROP,
        tint: str | None = None,
        snap: bool = False,
        **settings: Value,
    ) -> Item:
        """Stand an item on the first surface under a point. With turn 0 it faces -Z, and with 180 the start."""
        point, rotation = self._pose(x, y, z, turn)
        target = Target(point, turn_between(self.zone.shape.upright(point), rotation), snap)
        try:
            edit = placement.new(self.zone, kind, tint).at(PLAYER, target).checked(PLAYER, {})
        except Refused as refusal:
            raise refusal.about(f"the {kind} at ({x:g}, {y:g}, {z:g})") from None
        (item,) = self._apply(edit)
        self._apply(wiring.configure(self.zone, PLAYER, item.id, settings.items()))
        return item

    def wire(self, source: Item, *targets: Item) -> None:
        for target in targets:
            self._apply(wiring.wire(self.zone, PLAYER, source.id, target.id))

    def _apply(self, edit: Edit) -> tuple[Item, ...]:
        edit = edit.numbered(self._ids)
        self.zone = self.zone.edited(edit)
        return edit.added

    def _pose(self, x: float, y: float, z: float, turn: float) -> Pose:
        shape, offset = self.zone.shape, Vec(x, y, z)
        position, rotation = self._origin or Pose(shape.home, NO_TURN)
        if shape.curvature and not self._origin:
            rotation = glm.angleAxis(z * shape.curvature, RIGHT) * glm.angleAxis(x * shape.curvature, FORWARD)
            position, offset = rotation * shape.home, UP * y
        return Pose(position + rotation * offset, rotation * turned(turn))
