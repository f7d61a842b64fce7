"""A camera's smooth flight from one view to another. No GL here."""

from dataclasses import replace

from pyglm import glm

from warpgarden_shared.geometry import NO_TURN, Quat, Vec, smallest_rotation
from warpgarden_shared.zones.shape import Shape

from .camera import Camera, over_ground

TRANSITION_SECONDS = 0.45
MAX_STEP_SECONDS = 0.1  # or the slow frame that first draws the palette would skip the flight


class CameraTransition:
    def __init__(self) -> None:
        self._start: Camera | None = None
        self._progress = 0.0

    @property
    def is_under_way(self) -> bool:
        return self._start is not None

    def begin(self, start: Camera | None) -> None:
        self._start, self._progress = start, 0.0

    def toward(self, end: Camera, shape: Shape, seconds: float) -> Camera:
        """Advance by `seconds`. The end may move meanwhile. On a planet the way leads round it, and never through."""
        self._progress += min(seconds, MAX_STEP_SECONDS) / TRANSITION_SECONDS
        if (start := self._start) is None or start.zone != end.zone or self._progress >= 1:
            self._start = None
            return end
        share: float = glm.smoothstep(0.0, 1.0, self._progress)
        whole = smallest_rotation(shape.up(start.eye), shape.up(end.eye))
        so_far, back = glm.slerp(NO_TURN, whole, share), glm.conjugate(whole)

        def point(first: Vec, last: Vec) -> Vec:
            return so_far * (first + (back * last - first) * share)

        def turn(first: Quat, last: Quat) -> Quat:
            return so_far * glm.slerp(first, back * last, share)

        eye = over_ground(shape, point(start.eye, end.eye), min(shape.height(start.eye), shape.height(end.eye)))
        rotation, frame = turn(start.rotation, end.rotation), turn(start.frame, end.frame)
        focus = point(start.looked_at, end.looked_at)
        return replace(end, eye=eye, rotation=rotation, frame=frame, anchor=eye, focus=focus)
