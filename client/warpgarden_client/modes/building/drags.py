"""What a builder drags out with the button held: many items of a kind, or a rectangle that selects."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from pyglm import glm

from warpgarden_shared.building.fill import Fill, fill
from warpgarden_shared.building.fitting import lacks_doorsteps
from warpgarden_shared.building.patterns import Plan, plan
from warpgarden_shared.building.permissions import check_affords, costs
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import Box, Vec, xyz
from warpgarden_shared.movement.raycast import Trace
from warpgarden_shared.text import counted
from warpgarden_shared.zones.zone import Edit, Zone

from ...render.scene import Ghost, Scene
from ...session.session import Session
from ...ui.canvas import Area
from ...ui.gui import Gui
from ..mode import Pointer, Tooltip
from .hand import NO_DOORSTEPS, Hand, feet_in, price_of

MIN_PIXELS = 10  # a hand that slips less than this has clicked
MIN_METRES = 1.2  # likewise, for a drag that places
STEADY_METRES = 0.1  # how far a drag's end must move before it is planned again
BELOW_METRES = 1.6  # a piece that is farther under a drag's plane is only seen through it
FILL, EDGE = (86, 174, 232, 50), (255, 255, 255, 230)


class Drag(ABC):
    """It starts as a click, and stays one unless the cursor leaves the point where the button went down."""

    def __init__(self, session: Session, on_click: Callable[[], None] | None) -> None:
        self.zone, self.is_under_way, self.tooltip = session.zone, False, Tooltip()
        self._session, self._on_click = session, on_click

    def click(self) -> None:
        if self._on_click:
            self._on_click()

    @abstractmethod
    def follow(self, scene: Scene, zone: Zone, line: Trace, pointer: Pointer, *, may_start: bool) -> bool:
        """Stretch it to the cursor, whose ray is `line`. Returns whether it is under way."""

    @abstractmethod
    def shown_in(self, scene: Scene, zone: Zone) -> Scene: ...


class FillDrag(Drag):
    """Its ghost and its price come from the rule that the server will apply."""

    def __init__(self, session: Session, hand: Hand, on_click: Callable[[], None] | None) -> None:
        super().__init__(session, on_click)
        assert hand.kind and hand.aim
        self._kind, self._tint, self._start, self._end = hand.kind, hand.tint, hand.aim, hand.aim.point
        self._up = hand.plane
        self._planned: tuple[Zone, Plan] | None = None
        self._feet = feet_in(session, session.replica.zone)
        self._fill = Fill(Edit(), [])
        self._refusal: Refused | None = None

    def follow(self, scene: Scene, zone: Zone, line: Trace, pointer: Pointer, *, may_start: bool) -> bool:
        end = self._end_at(scene, zone, line, pointer)
        if end is not None and not self.is_under_way:
            pixel = scene.pixel_of(self._start.point, pointer.size)
            has_left = pixel is None or math.dist(pixel, pointer[:2]) > MIN_PIXELS
            self.is_under_way = may_start and has_left and glm.distance(end, self._start.point) > MIN_METRES
        if self.is_under_way:
            self._stretch(zone, self._end if end is None else end)
        return self.is_under_way

    def shown_in(self, scene: Scene, zone: Zone) -> Scene:
        items = self._fill.edit.added or tuple(item for item, _ in self._fill.skipped)
        return replace(scene, ghost=Ghost(zone.name, items, allowed=self._refusal is None))

    async def put(self) -> None:
        if self._refusal:
            raise self._refusal
        point, turn, snap = self._start
        await self._session.fill(self._kind.name, xyz(point), xyz(self._end), turn, snap=snap, tint=self._tint)

    def _end_at(self, scene: Scene, zone: Zone, line: Trace, pointer: Pointer) -> Vec | None:
        """On the ground or, in a house, on the level where it began. Furniture and trees are looked through."""
        if scene.map_camera or scene.camera.zone != zone.name:
            return line.point if line.hit and line.zone.name == zone.name else None
        eye, ray = scene.camera.eye, scene.camera.ray(pointer.x, pointer.y, pointer.size)
        if self._up is None:
            hit = zone.shape.ray(eye, ray)
            return eye + ray * hit.distance if hit else None
        piece = zone.items.get(line.hit.item or 0) if line.hit and not line.passed else None
        is_near_level = glm.dot(line.point - self._start.point, self._up) > -BELOW_METRES
        if piece and zone.catalogue[piece.kind].is_structure and is_near_level:
            return line.point
        slope, rise = glm.dot(ray, self._up), glm.dot(self._start.point - eye, self._up)
        return eye + ray * (rise / slope) if rise * slope > 1e-6 else None

    def _stretch(self, zone: Zone, end: Vec) -> None:
        session, feet = self._session, feet_in(self._session, zone)
        has_moved = feet.keys() != self._feet.keys() or any(glm.distance(feet[it], self._feet[it]) > 0.5 for it in feet)
        is_current = self._planned is not None and self._planned[0].items is zone.items and not has_moved
        if is_current and glm.distance(end, self._end) < STEADY_METRES:
            return
        self._end, was, self._planned = end, self._planned if is_current else None, None
        try:
            self._planned = (zone, places := plan(zone, self._kind, self._start, end))
            if not was or was[1].places != places.places:  # checking them all takes far longer than planning
                self._fill, self._feet = fill(zone, session.builder, places, self._tint, feet), feet
            session.replica.round.check_allows_changes(zone.name)
            edit = self._fill.checked(zone, session.builder)
            removed = [zone.items[id] for id in edit.removed]
            check_affords(costs(removed, edit.added), {session.name: session.coins})
        except Refused as refusal:
            self._refusal, self.tooltip = refusal, Tooltip(refusal.message, is_error=True)
            return
        text = f"{places.size} · {counted(len(edit.added), 'item')}{price_of(session, removed, edit.added)}"
        if cleared := sum(not zone.catalogue[it.kind].is_structure for it in removed):
            text += f"\nClears {counted(cleared, 'wild plant')}."
        if any(lacks_doorsteps(zone, it, edit.added) for it in edit.added):
            text += f"\n{NO_DOORSTEPS}"
        if skipped := self._fill.skipped:
            text += f"\n{len(skipped)} skipped. {skipped[0][1]}"
        self._refusal, self.tooltip = None, Tooltip(text)


class SelectDrag(Drag):
    """A rectangle on the screen. Its first corner keeps to the ground, since with a gamepad only the view moves."""

    def __init__(
        self, session: Session, pointer: Pointer, anchor: Vec | None, kept: list[int], on_click: Callable[[], None]
    ) -> None:
        super().__init__(session, on_click)
        self.ids, self._kept = kept, kept
        zone, builder = session.replica.zone, session.builder
        mine = (
            it for it in zone.items.values() if builder.may_change(zone, it) and not zone.catalogue[it.kind].fixture
        )
        self._candidates = cache(lambda: {it.id: zone.catalogue[it.kind].bounds(it.pose) for it in mine})
        self._anchor, self._corner, self._area = anchor, pointer[:2], Area(pointer.x, pointer.y, 0, 0)

    def follow(self, scene: Scene, zone: Zone, line: Trace, pointer: Pointer, *, may_start: bool) -> bool:
        if self._anchor is not None:
            self._corner = scene.pixel_of(self._anchor, pointer.size) or self._corner
        self.is_under_way |= may_start and math.dist(self._corner, pointer[:2]) > MIN_PIXELS
        if self.is_under_way:
            (left, right), (bottom, top) = (sorted(it) for it in zip(self._corner, pointer[:2], strict=True))
            self._area = area = Area(left, bottom, right - left, top - bottom)
            hidden = scene.cutaway.items - scene.cutaway.stubs
            shown = ((id, box) for id, box in self._candidates().items() if id not in hidden)
            inside = (id for id, box in shown if _shows_in(scene, zone, box, area, pointer.size))
            self.ids = list(dict.fromkeys((*self._kept, *inside)))
            self.tooltip = Tooltip(counted(len(self.ids), "item"))
        return self.is_under_way

    def shown_in(self, scene: Scene, zone: Zone) -> Scene:
        return replace(scene, selected=tuple(zone.items[id] for id in self.ids if id in zone.items))

    def declare(self, gui: Gui) -> None:
        x, y, width, height = area = self._area
        gui.rect(Area(x, y, max(width, 2), max(height, 2)), FILL, under=True, radius=0)
        for edge in ((x, y, width, 0), (x, area.top, width, 0), (x, y, 0, height), (area.right, y, 0, height)):
            gui.rect(Area(*edge).grown(1), EDGE, under=True, radius=0)


def _shows_in(scene: Scene, zone: Zone, box: Box, area: Area, size: tuple[int, int]) -> bool:
    """Whether its middle is in an area of the screen, and not behind the planet."""
    middle = box.centre
    if (pixel := scene.pixel_of(middle, size)) is None or not area.contains(*pixel):
        return False
    if scene.map_camera or not zone.shape.curvature:
        return True
    eye = scene.camera.eye
    hit = zone.shape.ray(eye, glm.normalize(middle - eye))
    return hit is None or hit.distance > glm.distance(eye, middle) - box.radius
