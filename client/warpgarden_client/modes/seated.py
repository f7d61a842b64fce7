"""Those who sit are drawn on their seats, and glide there from where their bodies stand."""

import math
from dataclasses import replace

from pyglm import glm

from warpgarden_shared.gameplay.appearance import Seat
from warpgarden_shared.geometry import UP, Pose, turn_between
from warpgarden_shared.movement.collision import HEIGHT

from ..render.scene import Figure
from ..session.viewpoint import Viewpoint

SINKING = 0.33  # metres under the seat that the feet would be at, were the legs straight
GLIDE_SECONDS = 0.09
MAX_GLIDE = 4.0  # metres; farther, they have been teleported


class Sitting:
    def __init__(self) -> None:
        self._glides: dict[str, tuple[Seat, float]] = {}  # by name: the latest seat, and how much of the way to it

    def viewpoint(self, me: Viewpoint, name: str, seat: Seat | None, seconds: float) -> Viewpoint:
        shown = me.shown
        pose = self._glided(name, seat, shown.pose, seconds)
        if name not in self._glides:
            return me
        feet, facing = pose.position - shown.up * (HEIGHT / 2), turn_between(shown.frame, pose.rotation)
        return replace(me, shown=replace(shown, position=feet, facing=facing))

    def figure(self, figure: Figure, seconds: float) -> Figure:
        seat = figure.appearance.seat if figure.appearance else None
        if not (seat or figure.name in self._glides):
            return figure
        pose = self._glided(figure.name, seat, figure.motion.pose, seconds)
        return figure._replace(motion=figure.motion._replace(pose=pose))

    def _glided(self, name: str, seat: Seat | None, standing: Pose, seconds: float) -> Pose:
        last, share = self._glides.pop(name, (None, 0.0))
        share = bool(seat) + (share - bool(seat)) * math.exp(-seconds / GLIDE_SECONDS)
        if not (last := seat or (last if share > 0.01 else None)):
            return standing
        position, rotation = last.pose
        if glm.distance(position, standing.position) > MAX_GLIDE:
            return standing
        self._glides[name] = (last, share)
        centre = position + rotation * UP * (HEIGHT / 2 - SINKING)
        return Pose(glm.mix(standing.position, centre, share), glm.slerp(standing.rotation, rotation, share))
