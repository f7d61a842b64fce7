"""The requests that list courses, their times and their parties."""

from typing import NamedTuple

from ..results import BestTime, CourseInfo, CoursePreview, Party
from .declaring import Natural, Word, request


@request("courses", tuple[CourseInfo, ...], budget="commands", acts=False)
class Courses(NamedTuple):
    """Ask for 50 of the published courses from `offset` on: the built-in ones in their order, then the most played.

    With a `zone`, it answers only with that course, if it is published.
    """

    offset: Natural = 0
    zone: Word | None = None


@request("best_times", tuple[BestTime, ...], budget="commands", acts=False)
class BestTimes(NamedTuple):
    """Ask for the best 100 times of a course, one for each player, best first."""

    zone: Word


@request("course_preview", CoursePreview, budget="commands", acts=False)
class PreviewCourse(NamedTuple):
    """Ask what a published course looks like."""

    zone: Word


@request("parties", tuple[Party, ...], budget="commands", acts=False)
class Parties(NamedTuple):
    """Ask who waits for me to join them in a course."""
