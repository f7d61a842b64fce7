"""The best run of a course, to race against."""

from typing import NamedTuple

from pyglm import glm

from warpgarden_shared.core.step import TICK
from warpgarden_shared.gameplay.courses import GHOST_TICKS
from warpgarden_shared.geometry import ZERO, Pose
from warpgarden_shared.protocol.snapshot import Row

from .interpolation import Motion

ROW_SECONDS = GHOST_TICKS * TICK


class GhostRun(NamedTuple):
    zone: str
    name: str
    rows: tuple[Row, ...]

    def at(self, seconds: float) -> Motion | None:
        """Where it was that long after its start, or None once it has finished."""
        index, share = divmod(max(seconds, 0) / ROW_SECONDS, 1)
        if index + 1 >= len(self.rows):
            return None
        first, second = self.rows[int(index)], self.rows[int(index) + 1]
        if (first.warps, first.teleports) != (second.warps, second.teleports):
            return Motion(self.zone, (first if share < 0.5 else second).pose, ZERO, first.grounded)
        start, end = first.pose, second.pose
        pose = Pose(glm.mix(start.position, end.position, share), glm.slerp(start.rotation, end.rotation, share))
        return Motion(self.zone, pose, (end.position - start.position) / ROW_SECONDS, second.grounded)
