"""Putting down what a builder has in hand, and what follows from it."""

import math
from collections.abc import Callable
from functools import partial

from pyglm import glm

from warpgarden_shared.building.blueprints import Target
from warpgarden_shared.geometry import UP, Vec
from warpgarden_shared.zones.catalogue import Kind
from warpgarden_shared.zones.zone import Item

from ...render.scene import Ghost
from ..mode import Pointer, Submit
from .build_panels import BuildPanels
from .hand import Hand

SETTLE_PIXELS = 12  # after placing, a blocked ghost stays hidden until the cursor has moved this far


class Placing:
    def __init__(self, submit: Submit, panels: BuildPanels, in_hand: Callable[[], Hand | None]) -> None:
        self._submit, self._panels, self._in_hand = submit, panels, in_hand
        self.placed_at: Pointer | None = None  # where the cursor was when something was last placed
        self._laying_on: Vec | None = None  # the normal of the panel that was laid last, once the server has it

    def reset(self) -> None:
        self.placed_at = self._laying_on = None

    def put(self, hand: Hand, target: Target, pointer: Pointer) -> None:
        self._submit(hand.put(target), on_result=partial(self._follow_up, hand.kind) if hand.kind else None)
        self.placed_at, self._laying_on = pointer, None

    def continues_laying(self, ghost: Ghost) -> bool:
        """Whether a ghost is on the same surface as the panel that was laid last."""
        return self._laying_on is not None and glm.dot(ghost.items[0].pose.rotation * UP, self._laying_on) > 0.99

    def is_settling(self, pointer: Pointer) -> bool:
        return self.placed_at is not None and math.dist(pointer[:2], self.placed_at[:2]) < SETTLE_PIXELS

    def _follow_up(self, kind: Kind, item: object) -> None:
        """A new gate needs a link and a new sign its text. After a panel, a drag lays more."""
        assert isinstance(item, Item)
        if kind.gate:
            self._panels.link(item)
        elif kind.behaviour == "sign":
            self._panels.settings(item)
        elif kind.covers and (hand := self._in_hand()) and hand.kind is kind:
            self._laying_on = item.pose.rotation * UP
