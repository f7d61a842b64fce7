"""Those who sit are drawn on their seats, and glide there from where their bodies stand."""

import math
from dataclasses import replace

from pyglm import glm

from warpgarden_shared.gameplay.appearance import Seat
from warpgarden_shared.geometry import UP, Pose, turn_between
from warpgarden_shared.movement.collision import HEIGHT

from ..render.scene import SceneAvatar
from ..session.viewpoint import Viewpoint

SEAT_DROP_METRES = 0.33  # metres under the seat that the feet would be at, were the legs straight
BLEND_SECONDS = 0.09
MAX_BLEND_METRES = 4.0  # metres; farther, they have been teleported


class SeatedPoses:
    def __init__(self) -> None:
        self._blends: dict[str, tuple[Seat, float]] = {}  # by name: the latest seat, and how much of the way to it

    def viewpoint(self, me: Viewpoint, name: str, seat: Seat | None, seconds: float) -> Viewpoint:
        shown = me.shown
        pose = self._blended_pose(name, seat, shown.pose, seconds)
        if name not in self._blends:
            return me
        feet, facing = pose.position - shown.up * (HEIGHT / 2), turn_between(shown.frame, pose.rotation)
        return replace(me, shown=replace(shown, position=feet, facing=facing))

    def avatar(self, avatar: SceneAvatar, seconds: float) -> SceneAvatar:
        seat = avatar.appearance.seat if avatar.appearance else None
        if not (seat or avatar.name in self._blends):
            return avatar
        pose = self._blended_pose(avatar.name, seat, avatar.motion.pose, seconds)
        return avatar._replace(motion=avatar.motion._replace(pose=pose))

    def _blended_pose(self, name: str, seat: Seat | None, standing: Pose, seconds: float) -> Pose:
        last, share = self._blends.pop(name, (None, 0.0))
        share = bool(seat) + (share - bool(seat)) * math.exp(-seconds / BLEND_SECONDS)
        if not (last := seat or (last if share > 0.01 else None)):
            return standing
        position, rotation = last.pose
        if glm.distance(position, standing.position) > MAX_BLEND_METRES:
            return standing
        self._blends[name] = (last, share)
        centre = position + rotation * UP * (HEIGHT / 2 - SEAT_DROP_METRES)
        return Pose(glm.mix(standing.position, centre, share), glm.slerp(standing.rotation, rotation, share))
