"""Works out the views that one frame needs: the camera's own, and one through each visible portal. No GL here."""

import heapq
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, count
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from pyglm import glm

from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.portals import HALF_HEIGHT, HALF_WIDTH, Opening
from warpgarden_shared.zones.zone import Atlas, Zone

from .cameras.camera import Camera
from .cameras.cutaway import NO_CUTAWAY, Cutaway

MAX_VIEWS = 24  # through portals, in one frame
CLIP_GAP_METRES = 0.001  # a view is clipped this far in front of its exit, so that the exit's wall never shows

_Given = TypeVarTuple("_Given")
_Made = TypeVar("_Made")


class Rect(NamedTuple):
    """A part of the screen, which runs from -1 to 1 both ways."""

    left: float = -1.0
    bottom: float = -1.0
    right: float = 1.0
    top: float = 1.0

    @property
    def area(self) -> float:
        return max(self.right - self.left, 0) * max(self.top - self.bottom, 0)


class Plane(NamedTuple):
    normal: Vec  # toward the side that is kept
    offset: float

    @classmethod
    def through(cls, point: Vec, normal: Vec) -> "Plane":
        return cls(normal, -glm.dot(point, normal))

    def signed_distance(self, point: Vec) -> float:
        return glm.dot(point, self.normal) + self.offset

    def as_vec4(self) -> tuple[float, ...]:
        return (*self.normal.to_tuple(), self.offset)


NO_CLIP = Plane(Vec(), 1.0)  # a clip plane that keeps everything


@dataclass(eq=False)
class RenderView:
    """One zone, seen by one camera, in one part of the screen. It is a node of the view tree."""

    zone: Zone
    camera: Camera
    aspect: float
    rect: Rect = field(default_factory=Rect)
    path: tuple[Opening, ...] = ()  # the portals that it is seen through
    # Each visible portal and the view through it, or None if it is closed, too deep or over the budget.
    portals: dict[Opening, "RenderView | None"] = field(default_factory=dict)
    cutaway: Cutaway = NO_CUTAWAY
    _cache: dict[object, tuple[object, object, Any]] = field(default_factory=dict, init=False, repr=False)

    def cached(self, make: Callable[["RenderView", *_Given], _Made], *given: *_Given, version: object = None) -> _Made:
        """`make(self, *given)`, which is called again only if `given` or `version` differs from the last time.

        A view lasts for as long as its camera and the zones stay as they are. Pass as `version` whatever else the
        result depends on, and do not change the result.
        """
        was = self._cache.get(make)
        if was is None or was[0] != given or was[1] != version:
            was = self._cache[make] = given, version, make(self, *given)
        made: _Made = was[2]
        return made

    @property
    def via(self) -> Opening | None:
        """The last portal that it is seen through, or None for the root."""
        return self.path[-1] if self.path else None

    @property
    def depth(self) -> int:
        return len(self.path)

    @cached_property
    def clip(self) -> Plane:
        """The plane that cuts away whatever is behind the exit portal."""
        if self.via is None:
            return NO_CLIP
        normal = Vec(*self.via.exit.normal)
        return Plane.through(self.via.exit_pose.position + normal * CLIP_GAP_METRES, normal)

    @cached_property
    def frustum(self) -> list[Plane]:
        """The planes that enclose what it can show: left, right, bottom, top and its clip."""
        camera, (left, bottom, right, top) = self.camera, self.rect
        x, y = self._spread
        sides = (Vec(1, 0, left * x), Vec(-1, 0, -right * x), Vec(0, 1, bottom * y), Vec(0, -1, -top * y))
        normals = [camera.rotation * glm.normalize(it) for it in sides]
        return [Plane(it, -glm.dot(camera.eye, it)) for it in normals] + [self.clip]

    def faces(self, direction: Vec, radians: float) -> bool:
        """Whether it may show anything infinitely far away, within that angle of a unit direction."""
        (left, _), (right, _), (bottom, _), (top, _), _ = self.frustum
        dot = glm.dot
        return (
            dot(left, direction) > -radians
            and dot(right, direction) > -radians
            and dot(bottom, direction) > -radians
            and dot(top, direction) > -radians
        )

    def walk(self) -> Iterator["RenderView"]:
        """This view, and all that are seen through it."""
        yield self
        for view in filter(None, self.portals.values()):
            yield from view.walk()

    def rect_of(self, opening: Opening) -> Rect | None:
        """The bounding rectangle of a portal on the screen, or None if this view cannot see it."""
        camera = self.camera
        if opening.local(camera.eye).z <= 0 or opening.portal.host in self.cutaway.items:
            return None
        outline = _outline(opening)
        if self.via is None and self._is_hidden(outline):
            return None
        for plane in self.frustum:
            if not (outline := _clip_polygon(outline, plane)):
                return None
        x, y = self._spread
        seen = [(corner - camera.eye) * camera.rotation for corner in outline]
        xs = [corner.x / max(-corner.z, 1e-9) / x for corner in seen]
        ys = [corner.y / max(-corner.z, 1e-9) / y for corner in seen]
        return Rect(min(xs), min(ys), max(xs), max(ys))

    @property
    def _spread(self) -> tuple[float, float]:
        slope = math.tan(math.radians(self.camera.field_of_view / 2))
        return slope * self.aspect, slope

    def _is_hidden(self, outline: list[Vec]) -> bool:
        """Whether the ground hides a portal. Between two hills, only the middle of an edge may show."""
        middles = (glm.mix(it, outline[number - 1], 0.5) for number, it in enumerate(outline))
        return all(map(self._under_horizon, chain(outline, middles if self.zone.shape.is_uneven else ())))

    def _under_horizon(self, point: Vec) -> bool:
        eye = self.camera.eye
        distance = glm.distance(eye, point)
        hit = self.zone.shape.ray(eye, (point - eye) / distance) if self.zone.shape.curvature else None
        return hit is not None and hit.distance < distance - 0.5


class ViewPlanner:
    """Keeps the latest view tree, and so its views' caches, while the camera and the zones do not change."""

    def __init__(self) -> None:
        self._root: RenderView | None = None
        self._planned_for: object = None

    def unchanged(self, atlas: Atlas, camera: Camera, aspect: float, depth: int, cutaway: Cutaway) -> RenderView | None:
        """The latest root, if `plan` would give the same again."""
        return self._root if self._planned_for == (atlas, camera, aspect, depth, cutaway) else None

    def plan(self, atlas: Atlas, camera: Camera, aspect: float, depth: int, cutaway: Cutaway) -> RenderView:
        self._planned_for = dict(atlas), camera, aspect, depth, cutaway
        self._root = build_view_tree(atlas, camera, aspect, depth, cutaway=cutaway)
        return self._root


def build_view_tree(
    atlas: Atlas, camera: Camera, aspect: float, depth: int, budget: int = MAX_VIEWS, cutaway: Cutaway = NO_CUTAWAY
) -> RenderView:
    """Return the root view, with portal views at most `depth` deep. The largest on screen get the `budget`."""
    root = RenderView(atlas[camera.zone], camera, aspect, cutaway=cutaway)
    queue: list[tuple[float, int, RenderView, Opening, Rect]] = []
    order = count()

    def queue_portals(view: RenderView) -> None:
        for opening in view.zone.openings:
            if rect := view.rect_of(opening):
                view.portals[opening] = None
                if opening.is_open and view.depth < depth:
                    heapq.heappush(queue, (-rect.area, next(order), view, opening, rect))

    queue_portals(root)
    for _ in range(budget):
        if not queue:
            break
        _, _, parent, opening, rect = heapq.heappop(queue)
        far = atlas[opening.exit.zone]
        view = RenderView(far, _camera_through(parent.camera, opening, far), aspect, rect, (*parent.path, opening))
        parent.portals[opening] = view
        queue_portals(view)
    return root


def _camera_through(camera: Camera, opening: Opening, far: Zone) -> Camera:
    """The camera behind the exit that sees what this one sees through a portal."""
    # Its sky is that of the nearest point of the opening, which is where it will be if it goes through.
    nearest = opening.nearest(camera.eye)
    eye, rotation = opening.warp.pose(camera.pose)
    frame = opening.carried(camera.frame, nearest, far.shape)
    return Camera(far.name, eye, rotation, frame, opening.warp.point(nearest), camera.field_of_view)


@lru_cache(256)
def _outline(opening: Opening) -> list[Vec]:
    return [opening.point(Vec(x * HALF_WIDTH, y * HALF_HEIGHT, 0)) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def _clip_polygon(outline: list[Vec], plane: Plane) -> list[Vec]:
    """The part of a convex polygon that a plane keeps."""
    normal, offset = plane
    distances = [glm.dot(corner, normal) + offset for corner in outline]
    if min(distances) >= 0:
        return outline
    kept = []
    for index, (corner, distance) in enumerate(zip(outline, distances, strict=True)):
        earlier = distances[index - 1]
        if (earlier >= 0) != (distance >= 0):
            kept.append(glm.mix(outline[index - 1], corner, earlier / (earlier - distance)))
        if distance >= 0:
            kept.append(corner)
    return kept
