"""How loud something is in each ear, by the direct way or through a portal."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from pyglm import glm

from warpgarden_shared.geometry import RIGHT, Vec
from warpgarden_shared.zones.portals import Opening
from warpgarden_shared.zones.zone import Atlas

from ..render.camera import Camera

FULL_VOLUME_METRES = 6.0  # metres; the camera is about this far behind one's own steps
SILENT_METRES = 45.0
STEREO_WIDTH = 0.8  # of the stereo picture; with 1, one ear would get nothing
BEHIND_PORTAL_GAIN = 0.3  # of the loudness, for whatever is behind a portal's plane


class StereoGain(NamedTuple):
    left: float = 0.0
    right: float = 0.0


def spatialize(atlas: Atlas, camera: Camera, zone: str, point: Vec) -> StereoGain:
    """By whichever way is the loudest."""
    routes = [pan(camera, point, glm.distance(camera.eye, point))] if zone == camera.zone else []
    for opening, mouth, muffling in openings_to(atlas, camera, zone):
        metres = glm.distance(camera.eye, mouth) + glm.distance(opening.warp.point(mouth), point)
        is_in_front = glm.dot(point - opening.exit_pose.position, Vec(*opening.exit.normal)) >= -0.5
        routes.append(pan(camera, mouth, metres, muffling * (1 if is_in_front else BEHIND_PORTAL_GAIN)))
    return max(routes, key=sum, default=StereoGain())


def openings_to(atlas: Atlas, camera: Camera, zone: str) -> Iterator[tuple[Opening, Vec, float]]:
    """Each portal from the camera's zone to that one, its nearest point, and how much of its sound gets round."""
    for opening in atlas[camera.zone].open_portals:
        if opening.exit.zone == zone:
            yield opening, opening.nearest(camera.eye), 1 if opening.local(camera.eye).z >= 0 else BEHIND_PORTAL_GAIN


def pan(camera: Camera, point: Vec, metres: float, gain: float = 1.0) -> StereoGain:
    """A sound from the direction of a point, that has come that far."""
    gain *= FULL_VOLUME_METRES / max(metres, FULL_VOLUME_METRES) * max(1 - (metres / SILENT_METRES) ** 2, 0)
    offset = point - camera.eye
    side = STEREO_WIDTH * glm.dot(offset, camera.rotation * RIGHT) / max(glm.length(offset), 1.0)
    return StereoGain(gain * math.sqrt((1 - side) / 2), gain * math.sqrt((1 + side) / 2))
