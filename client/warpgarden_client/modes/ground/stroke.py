"""One press of the brush, which becomes a steady run of dabs that are undone as one."""

import math
import random
from collections.abc import Callable
from functools import partial
from typing import cast

from pyglm import glm

from warpgarden_shared.building.brushes import Dab, SculptTool
from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.terrain import SURFACES

from ...session.session import Session
from ..mode import Submit
from .brush import Brush

DAB_SECONDS = 1 / 15
FIRST_SECONDS = 0.2  # what the first dab is worth, so that a mere click shows
MAX_SECONDS = 0.25  # what a late one is worth at most
MAX_IN_FLIGHT = 4  # enough for the full rate at 250 ms. Past that, dabs are fewer and stronger
SPACING = 0.7  # of the radius: the widest gap between two dabs
MAX_WAITING = 8  # points of the cursor's way that have had no dab yet


class Stroke:
    def __init__(
        self, session: Session, submit: Submit, planet: Planet, point: Vec, on_answer: Callable[[Dab, str], None]
    ) -> None:
        """`on_answer` gets each dab with its refusal, which is empty if it was made."""
        self.zone, self.is_held = session.zone, True
        self.altitude = planet.ground_altitude(point)  # the level that the stroke flattens to
        self._session, self._submit, self._on_answer = session, submit, on_answer
        self._number = random.randrange(1, 2**31)
        self._waiting, self._last = [planet.base(point)], planet.base(point)
        self._sent: Dab | None = None
        self._sent_at = self._due_at = -math.inf
        self._in_flight = 0

    @property
    def is_over(self) -> bool:
        return not (self.is_held or self._waiting)

    def follow(self, planet: Planet, point: Vec, radius: float) -> None:
        """Note the cursor's way, so that a quick drag leaves a line and not dots."""
        point = planet.base(point)
        while (metres := glm.distance(self._last, point)) > radius * SPACING:
            self._last = planet.base(glm.mix(self._last, point, radius * SPACING / metres))
            self._waiting.append(self._last)
        while len(self._waiting) > MAX_WAITING:
            self._waiting = self._waiting[::-2][::-1]

    def advance(self, planet: Planet, brush: Brush, point: Vec | None, now: float) -> None:
        """Send a dab if one is due: on the way that the cursor took or, once it has caught up, at `point`."""
        if now < self._due_at or self._in_flight >= MAX_IN_FLIGHT:
            return
        if self._waiting:
            point = self._waiting.pop(0)
        elif point is None or not self.is_held:
            return
        seconds = min(now - self._sent_at, MAX_SECONDS) if self._sent else FIRST_SECONDS
        dab = brush.dab(planet, planet.base(point), seconds, self.altitude)
        # A frame that is late makes the next dab early, or the rate would be a fraction of the frames'.
        self._sent_at, self._due_at = now, max(self._due_at, now - DAB_SECONDS / 2) + DAB_SECONDS
        if dab.tool in SURFACES and self._sent and _is_same_paint(self._sent, dab):
            return
        self._sent, self._in_flight = dab, self._in_flight + 1
        self._submit(self._send(dab), partial(self._answer, dab), lambda _: self._answer(dab, ""))

    async def _send(self, dab: Dab) -> None:
        if dab.tool in SURFACES:
            await self._session.paint_ground(dab.point, dab.tool, dab.radius, stroke=self._number)
        else:
            tool = cast(SculptTool, dab.tool)
            await self._session.sculpt(
                dab.point, tool, dab.radius, dab.amount, stroke=self._number, altitude=dab.altitude
            )

    def _answer(self, dab: Dab, refusal: str) -> None:
        self._in_flight -= 1
        self._on_answer(dab, refusal)


def _is_same_paint(first: Dab, second: Dab) -> bool:
    return (first.tool, first.radius) == (second.tool, second.radius) and glm.distance(first.point, second.point) < 0.05
