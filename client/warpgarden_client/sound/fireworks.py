"""The sounds of fireworks, which carry all the way round their planet."""

from collections.abc import Iterator
from functools import partial

from pyglm import glm

from warpgarden_shared.geometry import Vec

from ..render.fireworks import RISE_SECONDS, rockets_of
from ..render.scene import Scene
from .spatialization import Sound, StereoGain, pan, spatialize

FARTHEST_METRES = 14.0  # one that is farther away is as loud as at this distance


def firework_sounds(before: Scene, scene: Scene) -> Iterator[Sound]:
    for firework, age in scene.fireworks:
        was = next((was for it, was in before.fireworks if it == firework), -1.0)
        for number, rocket in enumerate(rockets_of(firework) if firework.zone == scene.camera.zone else ()):
            for name, time in (("rocket", rocket.delay), ("firework", rocket.delay + RISE_SECONDS)):
                if was < time <= age:
                    gains_in = partial(_gains, firework.zone, Vec(*rocket.top))
                    yield Sound(name, gains_in(scene), 0.9 + 0.1 * number, gains_in)


def _gains(zone: str, top: Vec, scene: Scene) -> StereoGain:
    if zone != scene.camera.zone:
        return spatialize(scene.atlas, scene.camera, zone, top)
    return pan(scene.camera, top, min(glm.distance(top, scene.camera.eye), FARTHEST_METRES))
