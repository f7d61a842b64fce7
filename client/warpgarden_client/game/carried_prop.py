"""Prediction for the prop that the local player carries: it is drawn in their hands, without the network's delay."""

import math
from dataclasses import replace

from pyglm import glm

from warpgarden_shared.gameplay.props import hold
from warpgarden_shared.geometry import ZERO, Pose

from ..render.scene import Scene
from ..session.world.interpolation import Motion
from ..session.world.viewpoint import Viewpoint

BLEND_SECONDS = 0.08  # time constant of the blend between the replicated pose and the predicted one
MAX_BLEND_METRES = 5.0  # poses farther apart than this have a portal between them, and are not blended


class CarriedProp:
    def __init__(self) -> None:
        self._prop: int | None = None  # the id of the prop that was carried last
        self._blend = 0.0  # 0 draws the replicated pose, and 1 the predicted one

    def update_scene(self, scene: Scene, me: Viewpoint, carried: int | None, seconds: float) -> Scene:
        """Return the scene with the carried prop moved. After a drop, it eases back to the replicated pose."""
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
