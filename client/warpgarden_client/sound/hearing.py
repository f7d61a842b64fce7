"""How loud something is in each ear, by the direct way or through a portal."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from pyglm import glm

from warpgarden_shared.geometry import RIGHT, Vec
from warpgarden_shared.zones.portals import Opening
from warpgarden_shared.zones.zone import Atlas

from ..render.camera import Camera

FULL_WITHIN = 6.0  # metres; the camera is about this far behind one's own steps
SILENT_FROM = 45.0
WIDTH = 0.8  # of the stereo picture; with 1, one ear would get nothing
ROUND_THE_BACK = 0.3  # of the loudness, for whatever is behind a portal's plane


class Ears(NamedTuple):
    left: float = 0.0
    right: float = 0.0


def heard(atlas: Atlas, camera: Camera, zone: str, point: Vec) -> Ears:
    """By whichever way is the loudest."""
    ways = [toward(camera, point, glm.distance(camera.eye, point))] if zone == camera.zone else []
    for opening, mouth, muffling in openings_to(atlas, camera, zone):
        metres = glm.distance(camera.eye, mouth) + glm.distance(opening.warp.point(mouth), point)
        is_before = glm.dot(point - opening.exit_pose.position, Vec(*opening.exit.normal)) >= -0.5
        ways.append(toward(camera, mouth, metres, muffling * (1 if is_before else ROUND_THE_BACK)))
    return max(ways, key=sum, default=Ears())


def openings_to(atlas: Atlas, camera: Camera, zone: str) -> Iterator[tuple[Opening, Vec, float]]:
    """Each portal from the camera's zone to that one, its nearest point, and how much of its sound gets round."""
    for opening in atlas[camera.zone].open_portals:
        if opening.exit.zone == zone:
            yield opening, opening.nearest(camera.eye), 1 if opening.local(camera.eye).z >= 0 else ROUND_THE_BACK


def toward(camera: Camera, point: Vec, metres: float, gain: float = 1.0) -> Ears:
    """A sound from the direction of a point, that has come that far."""
    gain *= FULL_WITHIN / max(metres, FULL_WITHIN) * max(1 - (metres / SILENT_FROM) ** 2, 0)
    offset = point - camera.eye
    side = WIDTH * glm.dot(offset, camera.rotation * RIGHT) / max(glm.length(offset), 1.0)
    return Ears(gain * math.sqrt((1 - side) / 2), gain * math.sqrt((1 + side) / 2))
