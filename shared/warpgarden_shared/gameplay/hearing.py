"""How a voice reaches an ear: directly or through one open portal, fading with distance, and muffled by walls."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import Annotated, NamedTuple

from pydantic import Field
from pyglm import glm

from ..geometry import FORWARD, RIGHT, ZERO, Quat, Vec, turned, yaw_of
from ..zones.portals import Opening
from ..zones.zone import Atlas, Zone

MAX_VOICES = 8  # that one listener hears at once
MAX_PORTALS = 8  # that one listener hears through: the nearest
FULL_VOLUME_SHARE = 0.12  # of the host's distance, within which a voice does not fade
MUFFLED_GAIN = 0.45
STEREO_WIDTH = 0.8  # with 1, a sound from the side would be silent in the other ear
BLUR_METRES = 4.0
LOUDNESS_STEPS, DIRECTIONS = 4, 8

_STRETCH_METRES = 5.0  # a line on a planet bends this often, to follow the ground
_WALL_METRES = 0.7  # a voice goes round whatever is narrower than this, such as a post
_MAX_OBSTACLES = 6  # that are looked at along one stretch
_BEFORE_PORTAL_METRES = 0.3  # so that a portal's own wall is not in the way


class Way(NamedTuple):
    """A way by which a zone's sounds reach an ear. They go to `point`, from which it is `metres` more."""

    zone: str
    point: Vec
    metres: float = 0.0
    portal: Opening | None = None
    mouth: Vec = ZERO  # where they come out of that portal, in the ear's zone

    def heard_at(self, speaker: Vec) -> Vec:
        """Where in the ear's zone a voice seems to come from."""
        return self.mouth if self.portal else speaker


class Arrival(NamedTuple):
    """A voice as it reaches an ear. `offset` points from the ear to where it seems to be."""

    gain: float = 0.0
    offset: Vec = ZERO
    is_muffled: bool = False


class Bearing(NamedTuple):
    """All that the server tells of where a voice is.

    `loudness` is from 4, within a quarter of the host's distance, down to 0, out of earshot. `direction` is the yaw in
    eighths of a turn. It is in the frame of the listener's body, so it does not change as they look round.
    """

    loudness: Annotated[int, Field(ge=0, le=LOUDNESS_STEPS)] = 0
    direction: Annotated[int, Field(ge=0, lt=DIRECTIONS)] = 0

    @staticmethod
    def of(offset: Vec, frame: Quat, share: float) -> "Bearing":
        """For a voice that has come that share of the host's distance."""
        eighths = round(yaw_of(offset * frame) * DIRECTIONS / 360)
        return Bearing(math.ceil(LOUDNESS_STEPS * (1 - share)), eighths % DIRECTIONS)

    def arrival(self, frame: Quat) -> Arrival:
        if not self.loudness:
            return Arrival()
        share = 1 - (self.loudness - 0.5) / LOUDNESS_STEPS
        return Arrival(faded(share), frame * turned(self.direction * 360 / DIRECTIONS) * FORWARD)


def faded(share: float) -> float:
    """The gain of a voice that has come that share of the host's distance."""
    return min(max((1 - share) / (1 - FULL_VOLUME_SHARE), 0.0), 1.0) ** 2


def panned(gain: float, offset: Vec, rotation: Quat) -> tuple[float, float]:
    """The gains of the left and the right ear, for a sound at that offset from a head that is turned so."""
    side = STEREO_WIDTH * glm.dot(offset, rotation * RIGHT) / max(glm.length(offset), 1.0)
    return gain * math.sqrt((1 - side) / 2), gain * math.sqrt((1 + side) / 2)


def blurred(point: Vec) -> Vec:
    """The middle of its cell, which is all that voice goes by in the dark.

    Rounding only the bearing would not do: a listener could walk about, note where it changes, and draw the lines.
    """
    return (glm.floor(point / BLUR_METRES) + 0.5) * BLUR_METRES


def ways_to(zone: Zone, ear: Vec, reach: float) -> list[Way]:
    through = []
    for portal in zone.open_portals:
        if (metres := glm.distance(ear, mouth := portal.nearest(ear))) < reach:
            through.append(Way(portal.exit.zone, portal.warp.point(mouth), metres, portal, mouth))
    return [Way(zone.name, ear), *sorted(through, key=lambda it: it.metres)[:MAX_PORTALS]]


def arrival(atlas: Atlas, ways: list[Way], zone: str, speaker: Vec, reach: float, source: int | None = None) -> Arrival:
    """A voice at a point of a zone, by the loudest of the ways that `ways_to` has found.

    If an item is the sound's `source`, that is not in its way.
    """
    here, ear, loudest = atlas[ways[0].zone], ways[0].point, Arrival()
    for way in (it for it in ways if it.zone == zone):
        if (gain := faded((way.metres + glm.distance(way.point, speaker)) / reach)) <= loudest.gain:
            continue
        if portal := way.portal:
            entry = way.mouth + portal.normal * _BEFORE_PORTAL_METRES
            exit = way.point + Vec(*portal.exit.normal) * _BEFORE_PORTAL_METRES
            is_muffled = has_wall(here, ear, entry) or has_wall(atlas[zone], exit, speaker, source)
        else:
            is_muffled = has_wall(here, ear, speaker, source)
        if (gain := gain * MUFFLED_GAIN if is_muffled else gain) > loudest.gain:
            loudest = Arrival(gain, way.heard_at(speaker) - ear, is_muffled)
    return loudest


def has_wall(zone: Zone, start: Vec, end: Vec, source: int | None = None) -> bool:
    """Whether a wall, a shut door or the like is between two points. The ground never is, as a planet is so small."""
    return any(_meets_wall(zone, *stretch, source) for stretch in pairwise(_line(zone, start, end)))


def _line(zone: Zone, start: Vec, end: Vec) -> Iterable[Vec]:
    if not zone.shape.curvature:
        return start, end
    count = math.ceil(glm.distance(start, end) / _STRETCH_METRES) or 1
    low, high = glm.length(start), glm.length(end)
    shares = (step / count for step in range(count + 1))
    return (zone.shape.up(glm.mix(start, end, it)) * (low + (high - low) * it) for it in shares)


def _meets_wall(zone: Zone, start: Vec, end: Vec, source: int | None) -> bool:
    if (left := glm.distance(start, end)) < 0.01:
        return False
    direction = (end - start) / left
    for _ in range(_MAX_OBSTACLES):
        if left <= 0 or (hit := zone.ray(start, direction, left)) is None or hit.item is None or hit.item == source:
            break
        if any(2 * sorted(box.half)[1] >= _WALL_METRES for box in zone.boxes(zone.items[hit.item])):
            return True
        start, left = start + direction * (hit.distance + 0.01), left - hit.distance - 0.01
    return False
