"""The prop in one's own hands, drawn where it will be rather than where the server last had it."""

import math
from dataclasses import replace

from pyglm import glm

from warpgarden_shared.gameplay.props import hold
from warpgarden_shared.geometry import ZERO, Pose

from ..render.scene import Scene
from ..session.interpolation import Motion
from ..session.viewpoint import Viewpoint

BLEND_SECONDS = 0.08  # for the picture to go from the one place to the other, to within 1/e
MAX_BLEND_METRES = 5.0  # metres; farther, there is a portal between them


class CarriedProp:
    def __init__(self) -> None:
        self._prop: int | None = None  # the last one in hand
        self._blend = 0.0  # how much of its place is the hands'

    def update_scene(self, scene: Scene, me: Viewpoint, carried: int | None, seconds: float) -> Scene:
        if carried not in (None, self._prop):
            self._prop, self._blend = carried, 0.0
        wanted = float(carried is not None)
        self._blend = wanted + (self._blend - wanted) * math.exp(-seconds / BLEND_SECONDS)
        if self._prop is None or self._prop not in scene.props or self._blend < 0.01:
            return scene
        prop = scene.props[self._prop]
        line, pose = hold(me.atlas, me.shown, me.yaw, me.pitch, me.eye)
        replicated = prop.motion.pose
        if line.zone.name == prop.motion.zone and glm.distance(replicated.position, pose.position) < MAX_BLEND_METRES:
            pose = Pose(
                glm.mix(replicated.position, pose.position, self._blend),
                glm.slerp(replicated.rotation, pose.rotation, self._blend),
            )
        elif carried is None:
            return scene
        shown = prop._replace(motion=Motion(line.zone.name, pose, ZERO, grounded=False))
        return replace(scene, props={**scene.props, self._prop: shown})
