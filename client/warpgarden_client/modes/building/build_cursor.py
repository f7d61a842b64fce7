"""Build mode's cursor: what it points at in each frame, and what a click or a drag does there."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from warpgarden_shared.building.blueprints import Target
from warpgarden_shared.building.patterns import pattern_of
from warpgarden_shared.geometry import Vec
from warpgarden_shared.movement.raycast import Trace
from warpgarden_shared.zones.zone import Item, Zone

from ...render.scene import Scene
from ...session.session import Session
from ...session.world.viewpoint import Viewpoint
from ...settings.settings import Preferences
from ...ui.gui import Gui
from ...ui.hud.crosshair import declare_dot
from ..mode import Pointer, Submit, Tooltip
from ..wording import reworded
from .build_hints import declare_tooltip, item_tooltip
from .build_panels import BuildPanels
from .build_state import BuildState
from .drags import FillDrag, SelectDrag
from .hand import Hand
from .item_settings import has_settings


class BuildCursor:
    def __init__(
        self,
        session: Session,
        submit: Submit,
        state: BuildState,
        panels: BuildPanels,
        preferences: Preferences,
        show_model: Callable[[str], object],
    ) -> None:
        self._session, self._submit, self._state, self._panels = session, submit, state, panels
        self._preferences, self._show_model = preferences, show_model
        self.pointer = Pointer()
        self.pointed: Item | None = None  # under the cursor, even while something is in hand
        self.is_dragged = False  # whether the mouse has moved since the last scene, with its button down
        self._ground: Vec | None = None  # the point under the cursor
        self._tooltip = Tooltip()

    def click(self) -> None:
        state, pointer = self._state, self.pointer
        hand, item, state.drag = state.hand, state.selection.hovered, None
        if hand and hand.kind and hand.aim and pattern_of(hand.kind):
            state.drag = FillDrag(self._session, hand, partial(self._put, hand, hand.target) if hand.target else None)
            state.placing.placed_at = None
        elif hand and hand.target:
            self._put(hand, hand.target)
        elif hand:
            state.placing.placed_at = None  # so that the blocked ghost and its reason show
        elif state.tool == "wire":
            state.wire_tool.click(self._session.replica.zone, item, keep_source=pointer.shift)
        elif item and state.tool == "configure" and self._is_plain_model(item):
            self._show_model(item.kind)
        elif state.tool == "configure":
            self._panels.settings(item)
        elif item and state.tool == "paint":
            self._submit(self._session.paint(item.id, state.tint))
        elif state.tool == "move":
            adds = pointer.shift or pointer.control
            on_click = partial(self._click_item, item, adds=adds)
            state.drag = SelectDrag(self._session, pointer, self._ground, state.selection.ids * adds, on_click)

    def release(self) -> None:
        state = self._state
        drag, state.drag = state.drag, None
        if drag and not drag.is_under_way:
            drag.click()
        elif isinstance(drag, SelectDrag):
            state.selection.ids = drag.ids
        elif isinstance(drag, FillDrag):
            self._submit(drag.put())
            state.placing.placed_at = self.pointer

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        """Cast the cursor's ray, and return the scene with the selection, and with a ghost, a wire or a drag."""
        state, zone = self._state, me.atlas[me.body.zone]
        pointer = pointer._replace(control=state.is_fine) if self._preferences.on_pad else pointer
        self.pointer, self.pointed, self._tooltip = pointer, None, Tooltip()
        is_dragged, self.is_dragged = self.is_dragged, False
        held = state.start_frame(zone)
        selected = tuple(zone.items[id] for id in (held and held.moved) or state.selection.ids)
        scene = replace(scene, selected=selected, show_wires=True)
        if pointer.is_covered and not state.drag:
            return scene
        # Items that are being moved are still in the zone, but must not block the cursor's ray. Open doors must.
        atlas = {**me.atlas, zone.name: (held.rest if held else zone).as_built}
        line = scene.pick(atlas, pointer.x, pointer.y, pointer.size)
        if line.hit and not line.passed:
            self.pointed = zone.items.get(line.hit.item or 0)
        self._ground = line.point if line.hit and not line.passed else None
        may_start = is_dragged or self._preferences.on_pad  # walking moves the ground under a mouse that is still
        if state.drag and state.drag.follow(scene, zone, line, pointer, may_start=may_start):
            self._tooltip = state.drag.tooltip
            return state.drag.shown_in(scene, zone)
        return self._aim_at(scene, zone, line, is_dragged=is_dragged)

    def declare(self, gui: Gui) -> None:
        if self._preferences.on_pad:
            declare_dot(gui, *self.pointer[:2])
        if isinstance(drag := self._state.drag, SelectDrag) and drag.is_under_way:
            drag.declare(gui)
        declare_tooltip(gui, self._tooltip._replace(text=reworded(self._session, self._tooltip.text)), self.pointer)

    def _aim_at(self, scene: Scene, zone: Zone, line: Trace, *, is_dragged: bool) -> Scene:
        """Show what a click would do at the end of the cursor's ray."""
        state = self._state
        gates = (it.portal.host for it, _ in line.passed[:1] if it.portal.slot is None and it.portal.host in zone.items)
        if state.tool == "wire":
            end = line.passed[0][1] if line.passed else line.point
            state.selection.hovered = self.pointed
            self._tooltip, wire = state.wire_tool.aim(zone, self.pointed, end)
            scene = replace(scene, pending_wire=wire, selected=(wire.source,) if wire else ())
        elif state.hand is None and (gate := next(gates, None)):
            self._hover(zone, gate)
        elif line.zone.name != zone.name:
            self._tooltip = Tooltip(f"Go through the portal to build in {line.zone.name}.")
        elif state.hand is None:
            self._hover(zone, line.hit.item if line.hit else None)
        elif line.hit is None:
            self._tooltip = Tooltip("Point at the ground.")
        else:
            return self._with_ghost(scene, state.hand, zone, line, is_dragged=is_dragged)
        return replace(scene, hovered=state.selection.hovered)

    def _with_ghost(self, scene: Scene, hand: Hand, zone: Zone, line: Trace, *, is_dragged: bool) -> Scene:
        state = self._state
        ghost = hand.ghost(zone, line.point, grid=state.grid, free=self.pointer.control)
        if is_dragged and hand.target and hand.is_tiled and state.placing.continues_laying(ghost):
            self._put(hand, hand.target)
        if state.placing.is_settling(self.pointer) and not ghost.allowed:
            # What blocks it is the new item, which should be seen, not painted red. A gamepad's cursor never moves.
            is_new = self.pointed and hand.kind and self.pointed.kind == hand.kind.name
            if is_new or not self._preferences.on_pad:
                return scene
        self._tooltip = Tooltip(hand.remark, is_error=not ghost.allowed)
        return replace(scene, ghost=ghost, selected=hand.replaced or scene.selected)

    def _put(self, hand: Hand, target: Target) -> None:
        self._state.put(hand, target, self.pointer)

    def _hover(self, zone: Zone, item_id: int | None) -> None:
        state = self._state
        state.selection.hovered = None if item_id is None else zone.items[item_id]
        keys, builder = self._preferences.shown_keys, self._session.builder
        self._tooltip = item_tooltip(zone, builder, state.selection.hovered, state.selection.ids, state.tool, keys)

    def _click_item(self, item: Item | None, *, adds: bool) -> None:
        if item is None:
            self._state.selection.clear()
        elif adds:
            self._state.selection.toggle(item)
        else:
            self._state.selection.lead_with(item)
            self._state.take_items(copy=False)

    def _is_plain_model(self, item: Item) -> bool:
        return bool(self._state.catalogue[item.kind].mesh) and not has_settings(self._session.replica.zone, item)
