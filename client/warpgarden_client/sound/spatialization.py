"""Spatialization: a sound's gain in each ear, by the direct route or through one portal."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from pyglm import glm

from warpgarden_shared.gameplay.hearing import panned
from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.portals import Opening
from warpgarden_shared.zones.zone import Atlas

from ..render.cameras.camera import Camera
from ..render.scene import Scene

FULL_VOLUME_METRES = 6.0  # the camera is about this far behind the player's own footsteps
SILENT_METRES = 45.0
MIN_GAIN = 0.03  # quieter sounds are not played
BEHIND_PORTAL_GAIN = 0.3  # for a source or a listener behind a portal's plane


class StereoGain(NamedTuple):
    left: float = 0.0
    right: float = 0.0


class Sound(NamedTuple):
    name: str
    gains: StereoGain  # as it starts
    pitch: float = 1.0
    gains_in: Callable[[Scene], StereoGain] | None = None  # in a later scene; without it they stay as they are


def placed_sound(scene: Scene, name: str, zone: str, point: Vec, pitch: float = 1.0, owner: str = "") -> Sound:
    """Return a sound that stays at its point or, if it has an owner, goes along with that avatar."""

    def gains_in(now: Scene) -> StereoGain:
        motion = next((it.motion for it in now.avatars if it.name == owner), None) if owner else None
        return spatialize(now.atlas, now.camera, *((motion.zone, motion.pose.position) if motion else (zone, point)))

    return Sound(name, gains_in(scene), pitch, gains_in)


def spatialize(atlas: Atlas, camera: Camera, zone: str, point: Vec) -> StereoGain:
    """Return the gains of a sound at a point of a zone, by its loudest route to the camera."""
    routes = [pan(camera, point, glm.distance(camera.eye, point))] if zone == camera.zone else []
    for opening, mouth, muffling in openings_to(atlas, camera, zone):
        metres = glm.distance(camera.eye, mouth) + glm.distance(opening.warp.point(mouth), point)
        is_in_front = glm.dot(point - opening.exit_pose.position, Vec(*opening.exit.normal)) >= -0.5
        routes.append(pan(camera, mouth, metres, muffling * (1 if is_in_front else BEHIND_PORTAL_GAIN)))
    return max(routes, key=sum, default=StereoGain())


def openings_to(atlas: Atlas, camera: Camera, zone: str) -> Iterator[tuple[Opening, Vec, float]]:
    """Yield each portal from the camera's zone to `zone`, its point nearest the camera, and its gain."""
    for opening in atlas[camera.zone].open_portals:
        if opening.exit.zone == zone:
            yield opening, opening.nearest(camera.eye), 1 if opening.local(camera.eye).z >= 0 else BEHIND_PORTAL_GAIN


def pan(camera: Camera, point: Vec, metres: float, gain: float = 1.0) -> StereoGain:
    """Return the gains of a sound that arrives from the direction of `point` after travelling `metres`."""
    gain *= FULL_VOLUME_METRES / max(metres, FULL_VOLUME_METRES) * max(1 - (metres / SILENT_METRES) ** 2, 0)
    return StereoGain(*panned(gain, point - camera.eye, camera.rotation))
