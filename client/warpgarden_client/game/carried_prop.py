"""The prop in one's own hands, drawn where it will be rather than where the server last had it."""

import math
from dataclasses import replace

from pyglm import glm

from warpgarden_shared.gameplay.props import hold
from warpgarden_shared.geometry import ZERO, Pose

from ..render.scene import Scene
from ..session.interpolation import Motion
from ..session.viewpoint import Viewpoint

HANDOVER_SECONDS = 0.08  # for the picture to go from the one place to the other, to within 1/e
MAX_HANDOVER = 5.0  # metres; farther, there is a portal between them


class Carrying:
    def __init__(self) -> None:
        self._prop: int | None = None  # the last one in hand
        self._grip = 0.0  # how much of its place is the hands'

    def dress(self, scene: Scene, me: Viewpoint, carried: int | None, seconds: float) -> Scene:
        if carried not in (None, self._prop):
            self._prop, self._grip = carried, 0.0
        wanted = float(carried is not None)
        self._grip = wanted + (self._grip - wanted) * math.exp(-seconds / HANDOVER_SECONDS)
        if self._prop is None or self._prop not in scene.props or self._grip < 0.01:
            return scene
        prop = scene.props[self._prop]
        line, pose = hold(me.atlas, me.shown, me.yaw, me.pitch, me.eye)
        told = prop.motion.pose
        if line.zone.name == prop.motion.zone and glm.distance(told.position, pose.position) < MAX_HANDOVER:
            pose = Pose(
                glm.mix(told.position, pose.position, self._grip), glm.slerp(told.rotation, pose.rotation, self._grip)
            )
        elif carried is None:
            return scene
        shown = prop._replace(motion=Motion(line.zone.name, pose, ZERO, grounded=False))
        return replace(scene, props={**scene.props, self._prop: shown})
