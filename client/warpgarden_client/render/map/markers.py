"""Which players and props the map shows, and where. No GL here."""

import math
from typing import NamedTuple

import numpy as np
from pyglm import glm

from warpgarden_shared.gameplay.props import HALF_SIZE
from warpgarden_shared.geometry import FORWARD, XYZ, xyz
from warpgarden_shared.movement.collision import RADIUS

from ..gl.instances import UNTINTED
from ..meshes.mesh import linear
from ..scene import Scene, ViewCone


class Marker(NamedTuple):
    """A player or a prop on the map, in polar coordinates around the viewer."""

    kind: str  # "player", or a kind of prop
    name: str  # for the name tag; empty for a prop and for the viewer
    angle: float  # radians
    metres: float
    facing: float  # radians
    tint: XYZ


def visible_markers(scene: Scene, cone: ViewCone) -> list[Marker]:
    """The props and players that are in the view cone, and last the viewer."""
    things = [(kind, "", motion, UNTINTED) for kind, motion in scene.props.values()]
    things += [("player", it.name, it.motion, linear(it.look.clothes)) for it in scene.avatars]
    me, found = next((it for it in scene.avatars if it.own), None), []
    own = me and me.name
    for fan in cone.fans:
        projection, zone = fan.region.projection, fan.region.zone.name
        here = [it for it in things if it[2].zone == zone and (fan.region.parent or it[1] != own)]
        if not here or not fan.far.any():
            continue
        points = np.array([xyz(motion.pose.position) for _, _, motion, _ in here])
        visible = fan.region.sees(points, (RADIUS + HALF_SIZE) / 2, cone.yaw, cone.angle)
        angles, distances = (it.tolist() for it in projection.polar(points))
        for (kind, name, motion, tint), shows, angle, metres in zip(here, visible, angles, distances, strict=True):
            if shows:
                ahead = glm.conjugate(projection.moved(angle, metres).frame) * (motion.pose.rotation * FORWARD)
                found.append(Marker(kind, name, angle, metres, math.atan2(-ahead.z, ahead.x), tint))
    if me:
        found.append(Marker("player", "", 0.0, 0.0, math.radians(cone.yaw + 90), linear(me.look.clothes)))
    return found
