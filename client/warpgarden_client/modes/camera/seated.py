"""Draws seated players on their seats. Their bodies stay where they stood, so the drawn pose blends between the two."""

import math
from dataclasses import replace

from pyglm import glm

from warpgarden_shared.gameplay.appearance import Seat
from warpgarden_shared.geometry import UP, Pose, turn_between
from warpgarden_shared.movement.collision import HEIGHT

from ...render.scene import SceneAvatar
from ...session.world.viewpoint import Viewpoint

SEAT_DROP_METRES = 0.33  # how far below the seat the avatar's origin goes, so that its hips rest on it
BLEND_SECONDS = 0.09  # time constant of sitting down and standing up
MAX_BLEND_METRES = 4.0  # a body farther than this from its seat has been teleported


class SeatedPoses:
    def __init__(self) -> None:
        self._blends: dict[str, tuple[Seat, float]] = {}  # by player: the latest seat, and the blend from 0 to 1

    def viewpoint(self, me: Viewpoint, name: str, seat: Seat | None, seconds: float) -> Viewpoint:
        """Move the local player's viewpoint toward their seat."""
        shown = me.shown
        pose = self._blended_pose(name, seat, shown.pose, seconds)
        if name not in self._blends:
            return me
        feet, facing = pose.position - shown.up * (HEIGHT / 2), turn_between(shown.frame, pose.rotation)
        return replace(me, shown=replace(shown, position=feet, facing=facing))

    def avatar(self, avatar: SceneAvatar, seconds: float) -> SceneAvatar:
        """Move another player's avatar toward their seat."""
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
