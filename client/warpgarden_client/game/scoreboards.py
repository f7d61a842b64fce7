"""Fetches what the scoreboards near the camera show."""

import math
from collections.abc import Callable, Coroutine, Iterator
from dataclasses import replace
from typing import Any

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.titles import default_title
from warpgarden_shared.geometry import xyz

from ..render.scene import Scene, Scores
from ..render.zone.boards import READ_METRES, course_of
from ..session.session import Session

SEARCH_SECONDS = 0.5  # between searches for scoreboards. Each fetches at most one course's times
FRESH_SECONDS = 20.0
MAX_COURSES = 16  # the nearest
SHOWN_TIMES = 5

Submit = Callable[[Coroutine[Any, Any, Scores], Callable[[str], None], Callable[[Scores], None]], None]


class Scoreboards:
    def __init__(self, session: Session, submit: Submit) -> None:
        self._session, self._submit = session, submit
        self._scores: dict[str, Scores] = {}
        self._due: dict[str, float] = {}  # by course, the time at which to fetch it again
        self._next_search, self._has_finished = 0.0, False

    def update_scene(self, scene: Scene, now: float) -> Scene:
        attempt = self._session.course
        had_finished, self._has_finished = self._has_finished, bool(attempt and attempt.finished)
        if self._has_finished and not had_finished:
            self._due, self._next_search = {}, now + SEARCH_SECONDS
        if now >= self._next_search:
            self._next_search = now + SEARCH_SECONDS
            self._fetch_one(courses_near(scene), now)
        return replace(scene, scores=self._scores) if self._scores else scene

    def _fetch_one(self, near: list[str], now: float) -> None:
        self._due = {course: when for course, when in self._due.items() if when > now}
        self._scores = {course: it for course, it in self._scores.items() if course in near or course in self._due}
        if course := next((it for it in near if it not in self._due), None):
            self._due[course] = now + FRESH_SECONDS
            self._submit(fetch_scores(self._session, course), lambda why: None, lambda it: self._keep(course, it))

    def _keep(self, course: str, scores: Scores) -> None:
        self._scores = self._scores | {course: scores}


async def fetch_scores(session: Session, course: str) -> Scores:
    try:
        listed = await session.call("courses", 0, course)
    except Refused as refusal:
        if refusal.code not in ("not_found", "invalid"):
            raise
        return Scores(default_title(course), note="There is no such course")
    if not listed:
        return Scores(default_title(course), note="Not a published course")
    return Scores(listed[0].title, tuple((await session.best_times(course))[:SHOWN_TIMES]))


async def with_scores(session: Session, scene: Scene) -> Scene:
    """For a still picture."""
    return replace(scene, scores={course: await fetch_scores(session, course) for course in courses_near(scene)})


def courses_near(scene: Scene) -> list[str]:
    """Those of the scoreboards that are near enough to read, directly or through a portal, nearest first."""
    near = sorted(it for it in _scoreboards(scene) if it[0] < READ_METRES)
    return list(dict.fromkeys(course for _, course in near))[:MAX_COURSES]


def _scoreboards(scene: Scene) -> Iterator[tuple[float, str]]:
    eye, here = scene.camera.eye, scene.atlas[scene.camera.zone]
    eyes = {here.name: [xyz(eye)]}
    for opening in here.open_portals:
        if math.dist(eye, opening.pose.position) < READ_METRES:
            eyes.setdefault(opening.exit.zone, []).append(xyz(opening.warp.point(eye)))
    for name, points in eyes.items():
        zone = scene.atlas[name]
        kinds = {kind.name for kind in zone.catalogue if kind.behaviour == "scoreboard"}
        for item in zone.mechanisms.items.values():
            if item.kind in kinds:
                yield min(math.dist(it, item.position) for it in points), course_of(zone, item)
