"""How the ground and the water sound, under feet, under a brush, and when something falls in."""

from collections.abc import Iterator

import numpy as np
from pyglm import glm

from warpgarden_shared.gameplay.props import HALF_SIZE
from warpgarden_shared.geometry import Vec, xyz
from warpgarden_shared.movement.collision import HEIGHT
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.shape import Planet, Shape

from ..render.meshes.planet.surfaces import ground_under
from ..render.meshes.planet.terrain_bounds import differing_patches
from ..render.scene import Scene
from ..render.water import is_swimming, sea_radius, submersion, wading_depth
from ..session.world.interpolation import Motion

ON_GROUND_METRES = 0.1  # feet that are higher are on something that was built
MIN_SPLASH_SPEED = 2.5  # metres a second, downward
MAX_SPLASHES = 3  # in one frame

_STEPS = {"sand": "step_sand", "soil": "step_sand", "stone": "step_stone", "snow": "step_snow"}


def step_sound(shape: Shape, centre: Vec) -> str:
    """The name of the footstep's sound, for the avatar with that centre."""
    if not isinstance(shape, Planet):
        return "step_floor"
    if not shape.is_uneven:
        return "step_grass"
    if wading_depth(shape, centre):
        return "step_swim" if is_swimming(shape, centre) else "step_water"
    if shape.height(centre) > HEIGHT / 2 + ON_GROUND_METRES:
        return "step_floor"
    _, (surface,) = ground_under(shape, np.array([xyz(centre)]))
    return _STEPS.get(terrain.SURFACES[surface], "step_grass")


def strokes(before: Scene, scene: Scene) -> Iterator[tuple[str, str, Vec]]:
    """A sound, zone and point for each planet whose ground has just been shaped or painted."""
    for name, zone in scene.atlas.items():
        was, now = before.atlas.get(name, zone).shape, zone.shape
        if was is not now and isinstance(was, Planet) and isinstance(now, Planet) and was.radius == now.radius:
            for patch in differing_patches(was, now)[:1].tolist():
                old, new = terrain.corners_of((was.patches[patch], now.patches[patch]))
                yield "dig", name, Vec(*now.ground_points(np.array([patch]))[0, old != new].mean(axis=0))


def splashes(before: Scene, scene: Scene) -> list[tuple[str, str, Vec]]:
    """A sound, zone and point for each player or prop that has just fallen into water."""
    falling = {
        key
        for key, shape, motion, half in _over_seas(before)
        if glm.dot(motion.velocity, shape.up(motion.pose.position)) < -MIN_SPLASH_SPEED
        and not _is_wet(shape, motion, half)
    }
    return [
        ("splash", motion.zone, motion.pose.position)
        for key, shape, motion, half in (_over_seas(scene) if falling else ())
        if key in falling and _is_wet(shape, motion, half)
    ][:MAX_SPLASHES]


def _over_seas(scene: Scene) -> Iterator[tuple[tuple[str, object], Shape, Motion, float]]:
    """The players and props of the zones that have water: a key for each, and last half its height."""
    seas = {name: zone.shape for name, zone in scene.atlas.items() if sea_radius(zone.shape)}
    for avatar in scene.avatars if seas else ():
        if (zone := avatar.motion.zone) in seas and not avatar.is_replay:
            yield (zone, avatar.name), seas[zone], avatar.motion, HEIGHT / 2
    for id, (_, motion) in scene.props.items() if seas else ():
        if motion.zone in seas:
            yield (motion.zone, id), seas[motion.zone], motion, HALF_SIZE


def _is_wet(shape: Shape, motion: Motion, half_height: float) -> bool:
    return submersion(shape, motion.pose.position - shape.up(motion.pose.position) * half_height) > 0
