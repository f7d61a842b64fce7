"""Straight lines that carry on through open portals: shots, sight, cameras and carried props."""

from typing import NamedTuple

from pyglm import glm

from ..geometry import NO_WARP, Hit, Quat, Vec, Warp, aimed, levelled
from ..zones.portals import Opening
from ..zones.zone import Atlas, Zone
from .body import Body

MAX_PASSES = 250  # portals that face each other are at least a metre apart, so no shot needs more
EYE_MARGIN = 0.1  # metres that the eye of a leaning body keeps from walls


class Trace(NamedTuple):
    """Where a line ends."""

    zone: Zone
    point: Vec
    distance: float = 0.0  # of the latest straight stretch, through all its portals
    hit: Hit | None = None  # what ended it, if not its length
    warp: Warp = NO_WARP  # from where it started to where it is
    passed: tuple[tuple[Opening, Vec], ...] = ()  # each portal, and where it went in

    def frame(self, start: Quat, atlas: Atlas) -> Quat:
        """A level frame from where the line started, carried along it."""
        for opening, point in self.passed:
            start = opening.carried(start, point, atlas[opening.exit.zone].shape)
        return levelled(start, self.zone.shape.up(self.point))


def trace(
    atlas: Atlas,
    start: Trace,
    offset: Vec,
    *,
    margin: float = 0.0,
    ignore: int | None = None,
    solid: bool = True,
    sealed: int | None = None,
) -> Trace:
    """Extend a line by `offset`, given in the axes that it started in. It stops `margin` short of any solid.

    It passes the item `ignore`, and every item unless `solid`. It does not pass the portal `sealed`.
    """
    zone, point, _, _, warp, passed = start
    length = left = glm.length(offset)
    hit = None
    while left > 1e-12 and len(passed) < MAX_PASSES:
        direction = warp.rotation * offset / length
        hit = _first_solid(zone, point, direction, left, margin, ignore) if solid else None
        # A portal lies in its surface, so rounding may put either first.
        reach = min(hit.distance + 1e-4, left) if hit else left
        crossings = [
            (share, opening)
            for opening in zone.portals_along(point, direction, reach)
            if opening.is_open
            and opening.portal.id != sealed
            and (share := opening.crossing(point, point + direction * reach)) is not None
        ]
        if not crossings:
            gone = max(hit.distance - _backing(zone, point, direction, hit, margin), 0) if hit else left
            point, left = point + direction * gone, left - gone
            break
        share, opening = min(crossings, key=lambda crossing: crossing[0])
        entry = point + direction * (reach * share)
        zone, point, left, hit = atlas[opening.exit.zone], opening.warp.point(entry), left - reach * share, None
        warp, passed = warp.then(opening.warp), (*passed, (opening, entry))
    return Trace(zone, point, length - left, hit, warp, passed)


def to_eye(atlas: Atlas, body: Body, centre: Trace | None = None) -> Trace:
    """The line from a body's centre to its eye, which may be on the other side of a portal."""
    centre = centre or Trace(atlas[body.zone], body.centre)
    return trace(atlas, centre, body.eye - body.centre, margin=EYE_MARGIN)


def gaze(body: Body, yaw: float, pitch: float) -> Quat:
    return body.frame * aimed(yaw, pitch)


def _first_solid(
    zone: Zone, origin: Vec, direction: Vec, reach: float, margin: float, ignore: int | None
) -> Hit | None:
    hit = zone.ray(origin, direction, reach, margin=margin, ignore=ignore)
    if not margin:
        return hit
    for box in (box for opening in zone.portals_along(origin, direction, reach) for box in opening.plinth):
        hit = box.ray(origin, direction, hit.distance if hit else reach, margin) or hit
    if hit and _in_a_mouth(zone, origin + direction * hit.distance, margin):
        return zone.ray(origin, direction, reach, ignore=ignore)  # there is nothing here to keep away from
    return hit


def _backing(zone: Zone, origin: Vec, direction: Vec, hit: Hit, margin: float) -> float:
    """How far to back away from a rim, which a line that came through a mouth has met with no margin."""
    point = origin + direction * hit.distance
    near_rim = margin and any(it.is_open and it.holds(point, 1e-3, inset=-1) for it in zone.portals_near(point))
    return margin if near_rim else 0.0


def _in_a_mouth(zone: Zone, point: Vec, margin: float) -> bool:
    return any(opening.holds(point, margin + 1e-4, inset=margin) for opening in zone.mouths(point))
