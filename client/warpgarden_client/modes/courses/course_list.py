"""What the window knows of the published courses, and starting one."""

import math
from collections.abc import Sequence
from itertools import pairwise

from warpgarden_shared.gameplay.courses import LISTED_AT_ONCE
from warpgarden_shared.protocol.results import CourseInfo

from ...session.session import Session, clock
from ..mode import Submit

REFRESH_SECONDS = 10.0


class CourseList:
    """Its methods return what is known so far, and ask the server for what is not."""

    def __init__(self, session: Session, submit: Submit) -> None:
        self.listed: list[CourseInfo] | None = None  # until the first answer
        self._session, self._submit = session, submit
        self._has_more = False
        self._found: dict[str, CourseInfo | None] = {}  # by the name that was asked for
        self._asked_at: dict[str, float] = {}
        self.refresh()

    def refresh(self) -> None:
        self._asked_at = {}
        self._load([])

    def load_more(self) -> None:
        if self._has_more and self.listed:
            self._load(self.listed)

    def find(self, zone: str) -> CourseInfo | None:
        """A course, if it is published."""

        def receive(courses: Sequence[CourseInfo]) -> None:
            self._found[zone], self._asked_at[zone] = next(iter(courses), None), clock()

        if clock() > self._asked_at.get(zone, -math.inf) + REFRESH_SECONDS:
            self._asked_at[zone] = math.inf
            self._submit(self._session.call("courses", 0, zone), lambda why: receive(()), receive)
        return self._found.get(zone)

    def is_answered(self, zone: str) -> bool:
        return zone in self._found

    def after(self, zone: str) -> CourseInfo | None:
        """The next in the list."""
        return next((later for it, later in pairwise(self.listed or ()) if it.zone == zone), None)

    def play(self, zone: str, friends: Sequence[str] = ()) -> None:
        """Start a course and ask some friends to come, or join the one of them who has asked already."""
        session = self._session

        async def start() -> str:
            for party in await session.call("parties") if friends else ():
                if party.zone == zone and party.name in friends:
                    return await session.command(f"/play {zone} {party.name}")
            reply = await session.command(f"/play {zone}")
            return "\n".join([await session.command(f"/play {zone} {name}") for name in friends]) or reply

        self._submit(start())

    def _load(self, earlier: list[CourseInfo]) -> None:
        def receive(courses: Sequence[CourseInfo]) -> None:
            # A course can change its place between two pages, as it is played.
            self.listed = list({it.zone: it for it in (*earlier, *courses)}.values())
            self._has_more = len(courses) == LISTED_AT_ONCE
            self._found.update((it.zone, it) for it in courses)
            self._asked_at.update((it.zone, clock()) for it in courses)

        self._has_more = False
        self._submit(self._session.call("courses", len(earlier)), on_result=receive)
