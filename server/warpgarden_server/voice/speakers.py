"""Choosing whom one listener hears, among those who are speaking."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from pyglm import glm

from warpgarden_shared.gameplay.hearing import MAX_VOICES, Bearing, Way, blurred, ways_to
from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.zone import Atlas

from .talker import Heard, Speaker, Talker


class _Group:
    """The speakers of one zone."""

    def __init__(self, speakers: list[Speaker], *, is_dark: bool) -> None:
        self._speakers = speakers
        self._points = [blurred(it.eye) if is_dark else it.eye for it in speakers]
        self._array = np.array([it.to_tuple() for it in self._points])

    def nearest_first(self, point: Vec) -> Iterator[tuple[Speaker, Vec]]:
        offsets = self._array - point.to_tuple()
        for index in np.einsum("ij,ij->i", offsets, offsets).argsort():
            yield self._speakers[index], self._points[index]


class Speakers:
    """Those who are speaking at one moment.

    Closed places and the copies of courses need no rule here, since no open portal leads into them.
    """

    def __init__(self, speakers: Iterable[Speaker], atlas: Atlas, metres: float) -> None:
        self._atlas, self._metres = atlas, metres
        self._by_zone: defaultdict[str, list[Speaker]] = defaultdict(list)
        self._groups: dict[tuple[str, bool], _Group] = {}
        self.zones = {it: it.zone for it in speakers}
        self._by_name = {it.name: it for it in self.zones}
        for speaker, zone in self.zones.items():
            self._by_zone[zone].append(speaker)

    def heard_by(self, listener: Talker, party: tuple[str, ...]) -> list[Heard]:
        """Those of their party, and then the nearest."""
        if not self.zones:
            return []
        body, nearby = listener.avatar.body, list[tuple[float, Speaker, Vec]]()
        here = self._atlas[body.zone]
        for way in ways_to(here, ear := body.eye, self._metres):
            if way.zone in self._by_zone:
                along = self._along(way, listener, is_dark=bool(here.cone or self._atlas[way.zone].cone))
                nearby += islice(along, MAX_VOICES)
        bearings = {it: Bearing() for it in map(self._by_name.get, party) if it}
        for metres, speaker, point in sorted(nearby, key=lambda it: it[0]):
            if not bearings.get(speaker, Bearing()).loudness:
                bearings[speaker] = Bearing.of(point - ear, body.frame, metres / self._metres)
        return [Heard(it, bearing, it.name in party) for it, bearing in islice(bearings.items(), MAX_VOICES)]

    def _along(self, way: Way, listener: Talker, *, is_dark: bool) -> Iterator[tuple[float, Speaker, Vec]]:
        """Each speaker in earshot, with how far their voice has come, and where it seems to be."""
        if (group := self._groups.get((way.zone, is_dark))) is None:
            group = self._groups[way.zone, is_dark] = _Group(self._by_zone[way.zone], is_dark=is_dark)
        for speaker, point in group.nearest_first(way.point):
            if (metres := way.metres + glm.distance(way.point, point)) >= self._metres:
                return
            is_there = speaker.zone == way.zone  # a round takes several turns of the loop, so they may have left
            if is_there and speaker.name != listener.name and speaker.name not in listener.member.blocked:
                yield metres, speaker, way.heard_at(point)
