"""Build mode. The cursor places what is in hand, or moves, paints, wires or configures what is already there."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from pyglm import glm

from warpgarden_shared.building.blueprints import Blueprint, Target
from warpgarden_shared.building.decorating import may_decorate
from warpgarden_shared.building.groups import groups
from warpgarden_shared.building.patterns import pattern_of
from warpgarden_shared.building.snapping import TURN_STEP
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import UP, Vec
from warpgarden_shared.movement.raycast import Trace
from warpgarden_shared.zones.catalogue import Kind
from warpgarden_shared.zones.zone import Item, Zone

from ..input.wheel import Scroll
from ..render.scene import Scene
from ..render.thumbnails import Thumbnails
from ..session.session import Session
from ..session.viewpoint import Viewpoint
from ..settings.settings import Preferences
from ..ui.crosshair import declare_dot
from ..ui.gui import Gui
from ..ui.palette import Palette, ToolButton
from ..ui.text_input import TextInput
from ..ui.theme import ALARM, MARGIN, SHADE
from .build_hints import PAD_HINTS, SEARCH_HINTS, Tool, drag_hints, item_tooltip, key_hints
from .camera_control import CameraControl
from .course_list import CourseList
from .drags import Drag, FillDrag, SelectDrag
from .gates import GatePanel
from .hand import Hand
from .item_settings import SettingsPanel, has_settings
from .layout_saver import LayoutSaver
from .mode import Mode, Pointer, Submit, Tooltip, refused
from .paint_panel import PaintPanel
from .room_panel import RoomPanel
from .sharing.panel import LayoutPanel
from .tool_menu import ToolMenu
from .wire_tool import WireTool
from .wording import reworded

FACING_THEIR_PLACER = ("sign", "seek_sign", "scoreboard", "dispenser", "guest_book")
FINE_TURN_DEGREES = 1.0  # degrees
SETTLE_PIXELS = 12  # after placing, a blocked ghost stays hidden until the cursor has moved this far


class BuildMode(Mode):
    context = "building"

    def __init__(
        self,
        session: Session,
        submit: Submit,
        thumbnails: Thumbnails,
        saver: LayoutSaver,
        camera: CameraControl,
        courses: CourseList,
        preferences: Preferences,
        open_tool: Callable[[str], object],
    ) -> None:
        """`open_tool` is given the action of a tool that is a mode of its own."""
        self._open_tool = open_tool
        self._session, self._submit, self._camera = session, submit, camera
        self.catalogue, self._preferences = session.replica.catalogue, preferences
        self._palette = Palette(self.catalogue, thumbnails.kind_image, self._choose, self._paint, self._mix_paint)
        self._thumbnails, self._saver, self._courses = thumbnails, saver, courses
        self._last_kind = self._palette.listed[0]
        self._hand: Hand | None = None
        self._tint: str | None = None
        self._tool: Tool = "move"
        self._wire_tool = WireTool(session, submit)
        self._grid = False
        self._selected: list[int] = []
        self._hovered: Item | None = None
        self._pointed: Item | None = None  # under the cursor, even while something is in hand
        self._laying_on: Vec | None = None  # the normal of the panel that was laid last, once the server has it
        self.is_dragged = False  # whether the mouse has moved since the last scene, with its button down
        self._drag: Drag | None = None  # while the button is down, if a move would make a drag of the click
        self._ground: Vec | None = None  # the point under the cursor
        self._pointer = Pointer()
        self._placed_at: tuple[float, float] | None = None  # where the cursor was when something was last placed
        self._tooltip = Tooltip()

    @property
    def key_hints(self) -> str:
        if self.text_input:
            return SEARCH_HINTS
        if self._drag and self._drag.is_under_way:
            return drag_hints(on_pad=self._preferences.on_pad)
        if self._preferences.on_pad:
            return PAD_HINTS
        has_selection, in_map = bool(self._selected), self._camera.in_map
        return key_hints(self._hand, self._tool, grid=self._grid, has_selection=has_selection, in_map=in_map)

    @property
    def bottom_margin(self) -> int:
        return self._palette.top

    @property
    def text_input(self) -> TextInput | None:
        return self._palette.search if self._palette.search.is_open else None

    def begin(self) -> None:
        """Start building, with the kind that was last in hand."""
        self._selected, self.next_mode = [], None
        self._palette.search.close(clear=True)  # an old search would hide the rest of the catalogue
        self._choose(self._last_kind)

    def layout_panel(self, back: Mode, selected: list[int]) -> LayoutPanel:
        return LayoutPanel(
            self._session, self._submit, self._thumbnails, self._saver, back, self._take_layout, selected
        )

    def act(self, action: str) -> bool:
        session, palette, hand = self._session, self._palette, self._hand
        if action in ("empty_hand", "menu") and self._drag:
            self._drag = None
        elif action.startswith("kind_"):
            for kind in palette.shown[int(action[-1]) - 1 :][:1]:
                self._choose(kind)
        elif action in ("next_kind", "previous_kind"):
            palette.choose_after(hand.kind if hand else None, 1 if action == "next_kind" else -1)
        elif action == "next_category":
            palette.show_next_category()
            palette.choose_after(None)
        elif action == "click":
            self.click()
        elif action in ("turn_left", "turn_right"):
            self.scroll(Scroll(notches := 1 if action == "turn_left" else -1, notches))
        elif action == "wire":
            self._toggle_tool("wire")
        elif action == "configure":
            self._configure()
        elif action in ("empty_hand", "menu") and self._wire_tool.source:
            self._wire_tool.source = None
        elif action in ("empty_hand", "menu") and (hand or self._tool != "move" or self._selected):
            self._selected = self._selected if hand else []
            self._hold(None)
        elif action == "pick" or (action == "empty_hand" and self._preferences.on_pad and self._pointed):
            self._pick()
        elif action == "empty_hand":
            self._choose(self._last_kind)
        elif action == "search":
            palette.start_search()
        elif action == "grid":
            self._grid = not self._grid
        elif action in ("undo", "redo"):
            self._submit(session.redo() if action == "redo" or self._pointer.shift else session.undo())
        elif action == "layouts":
            self.next_mode = self.layout_panel(self, self._selected)
        else:
            return self._act_on_items(action)
        return True

    def end_text_input(self, *, confirmed: bool) -> None:
        self._palette.search.close(clear=not confirmed)
        if confirmed:
            self._palette.choose_after(None)

    def click(self) -> None:
        pointer, hand, item = self._pointer, self._hand, self._hovered
        self._palette.search.close()
        self._drag = None
        if hand and hand.kind and hand.aim and pattern_of(hand.kind):
            self._drag = FillDrag(self._session, hand, partial(self._put, hand, hand.target) if hand.target else None)
            self._placed_at = None
        elif hand and hand.target:
            self._put(hand, hand.target)
        elif hand:
            self._placed_at = None  # so that the blocked ghost and its reason show
        elif self._tool == "wire":
            self._wire_tool.click(self._session.replica.zone, item, keep_source=pointer.shift)
        elif self._tool == "configure":
            self._open_settings(item)
        elif item and self._tool == "paint":
            self._submit(self._session.paint(item.id, self._tint))
        elif self._tool == "move":
            adds = pointer.shift or pointer.control
            on_click = partial(self._click_item, item, adds=adds)
            self._drag = SelectDrag(self._session, pointer, self._ground, self._selected * adds, on_click)

    def drag(self) -> None:
        self.is_dragged = True

    def release(self) -> None:
        drag, self._drag = self._drag, None
        if drag and not drag.is_under_way:
            drag.click()
        elif isinstance(drag, SelectDrag):
            self._selected = drag.ids
        elif isinstance(drag, FillDrag):
            self._submit(drag.put())
            self._placed_at = (self._pointer.x, self._pointer.y)

    def interrupt(self) -> None:
        self._drag = None

    def end(self) -> None:
        self._drag = None

    def _click_item(self, item: Item | None, *, adds: bool) -> None:
        if item and adds:
            self._selected = [id for id in self._selected if id != item.id] + [item.id] * (
                item.id not in self._selected
            )
        elif item:
            self._selected = self._selected if item.id in self._selected else []
            self._hovered = item
            self._take_items(copy=False)
        else:
            self._selected = []

    def scroll(self, scroll: Scroll) -> None:
        pointer = self._pointer
        if pointer.is_covered:
            self._palette.turn_page(-scroll.notches)
        elif self._hand and not self._drag:
            fine = pointer.control or pointer.shift
            self._hand.yaw += scroll.notches * (90 if self._hand.joined else FINE_TURN_DEGREES if fine else TURN_STEP)
            if scroll.notches:
                self._hand.turned_by_hand = self._hand.joined
        else:
            self._camera.zoom(scroll.amount)

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        zone = me.atlas[me.body.zone]
        self._pointer, self._hovered, self._pointed, self._tooltip = pointer, None, None, Tooltip()
        is_dragged, self.is_dragged = self.is_dragged, False
        self._selected = [id for id in self._selected if id in zone.items]
        try:
            selection = self._hand.selection(zone) if self._hand else None
        except Refused:  # someone has removed the held items, or the player has left the zone
            selection = self._hand = None
        if self._hand:
            self._hand.target = self._hand.aim = None
        if self._drag and self._drag.zone != zone.name:
            self._drag = None
        selected = tuple(zone.items[id] for id in (selection and selection.moved) or self._selected)
        scene = replace(scene, selected=selected, show_wires=True)
        if pointer.is_covered and not self._drag:
            return scene
        # Items that are being moved are still in the zone, but must not block the cursor's ray. Open doors must.
        atlas = {**me.atlas, zone.name: (selection.rest if selection else zone).as_built}
        line = scene.pick(atlas, pointer.x, pointer.y, pointer.size)
        if line.hit and not line.passed:
            self._pointed = zone.items.get(line.hit.item or 0)
        self._ground = line.point if line.hit and not line.passed else None
        may_start = is_dragged or self._preferences.on_pad  # walking moves the ground under a mouse that is still
        if self._drag and self._drag.follow(scene, zone, line, pointer, may_start=may_start):
            self._tooltip = self._drag.tooltip
            return self._drag.shown_in(scene, zone)
        gates = (it.portal.host for it, _ in line.passed[:1] if it.portal.slot is None and it.portal.host in zone.items)
        if self._tool == "wire":
            end = line.passed[0][1] if line.passed else line.point
            self._hovered, (self._tooltip, wire) = self._pointed, self._wire_tool.aim(zone, self._pointed, end)
            scene = replace(scene, pending_wire=wire, selected=(wire.source,) if wire else ())
        elif self._hand is None and (gate := next(gates, None)):
            self._hover(zone, gate)
        elif line.zone.name != zone.name:
            self._tooltip = Tooltip(f"Go through the portal to build in {line.zone.name}.")
        elif self._hand is None:
            self._hover(zone, line.hit.item if line.hit else None)
        elif line.hit is None:
            self._tooltip = Tooltip("Point at the ground.")
        else:
            return self._with_ghost(scene, self._hand, zone, line, is_dragged=is_dragged)
        return replace(scene, hovered=self._hovered)

    def declare(self, gui: Gui) -> None:
        size, session, (tooltip, is_error) = gui.size, self._session, self._tooltip
        coins, keys = session.coins if session.builder.pays else None, self._preferences.shown_keys
        labels: dict[Tool, str] = {"wire": "Wire", "configure": "Settings"}
        tools = [
            ToolButton(f"{keys.label(it)}  {labels[it]}", partial(self._toggle_tool, it), self._tool == it)
            for it in labels
        ]
        if may_decorate(session.replica.zone, session.builder):
            tools.append(ToolButton("Walls and floor", self._decorate, False))
        for action in ("ground", "planet") if session.replica.zone.shape.curvature else ():
            label = f"{keys.label(action)}  " * (not keys.on_pad) + action.capitalize()
            tools.append(ToolButton(label, partial(self._open_tool, action), False))
        label = f"{keys.label('layouts')}  " * (not keys.on_pad) + "Layouts"
        tools.append(ToolButton(label, partial(self.act, "layouts"), False))
        self._palette.declare(gui, keys, self._hand.kind if self._hand else None, self._tint, coins, tools)
        if keys.on_pad:
            declare_dot(gui, *self._pointer[:2])
        if isinstance(self._drag, SelectDrag) and self._drag.is_under_way:
            self._drag.declare(gui)
        if tooltip := reworded(session, tooltip):
            gui.raise_layer()
            x, y = self._pointer.x, self._pointer.y
            leftward = x > size[0] / 2
            room = (x if leftward else size[0] - x) - 18 - MARGIN
            background = ALARM if is_error else SHADE
            gui.text(
                tooltip, x + (-18 if leftward else 18), y + 14, anchor_x=leftward, width=room, background=background
            )

    def _with_ghost(self, scene: Scene, hand: Hand, zone: Zone, line: Trace, *, is_dragged: bool) -> Scene:
        ghost = hand.ghost(zone, line.point, grid=self._grid, free=self._pointer.control)
        if is_dragged and hand.target and hand.is_tiled and self._laying_on is not None:
            is_same_surface = glm.dot(ghost.items[0].pose.rotation * UP, self._laying_on) > 0.99
            if is_same_surface:
                self._put(hand, hand.target)
        if self._placed_at and math.dist(self._pointer[:2], self._placed_at) < SETTLE_PIXELS and not ghost.allowed:
            # What blocks it is the new item, which should be seen, not painted red. A gamepad's cursor never moves.
            is_new = self._pointed and hand.kind and self._pointed.kind == hand.kind.name
            if is_new or not self._preferences.on_pad:
                return scene
        self._tooltip = Tooltip(hand.remark, is_error=not ghost.allowed)
        return replace(scene, ghost=ghost, selected=hand.replaced or scene.selected)

    def _put(self, hand: Hand, target: Target) -> None:
        kind = hand.kind
        self._submit(hand.put(target), on_result=self._follow_up if kind else None)
        self._placed_at, self._laying_on = (self._pointer.x, self._pointer.y), None
        if (kind and (kind.gate or kind.behaviour == "sign")) or hand.selection(self._session.replica.zone).moved:
            self._hold(None)

    def _follow_up(self, item: object) -> None:
        """A new gate needs a link and a new sign its text. After a panel, a drag lays more."""
        assert isinstance(item, Item)
        kind = self.catalogue[item.kind]
        if kind.gate:
            self._offer_link(item)
        elif kind.behaviour == "sign":
            self._open_settings(item)
        elif kind.covers and self._hand and self._hand.kind is kind:
            self._laying_on = item.pose.rotation * UP

    def _hover(self, zone: Zone, item_id: int | None) -> None:
        self._hovered = None if item_id is None else zone.items[item_id]
        keys, builder = self._preferences.shown_keys, self._session.builder
        self._tooltip = item_tooltip(zone, builder, self._hovered, self._selected, self._tool, keys)

    def _toggle_tool(self, tool: Tool) -> None:
        was, self._selected = self._tool, []
        self._hold(None)
        self._tool = "move" if was == tool else tool

    def _configure(self) -> None:
        """Open the settings of the item under the cursor or, if it has none, wait for a click on another."""
        if self._pointed and has_settings(self._session.replica.zone, self._pointed):
            self._open_settings(self._pointed)
        elif self._preferences.on_pad:  # which has no cursor to reach the palette's buttons
            self.next_mode = ToolMenu([ToolButton("Colour…", self._mix_paint, False), *self._palette.tools], self)
        else:
            self._toggle_tool("configure")

    def _open_settings(self, item: Item | None) -> None:
        session, zone = self._session, self._session.replica.zone
        try:
            if item and has_settings(zone, session.builder.take(zone, item.id)):
                self.next_mode = SettingsPanel(session, self._submit, self._courses, item, self)
        except Refused as refusal:
            self._submit(refused(refusal))

    def _target_items(self) -> list[int]:
        """The ids that a key applies to. The hovered one comes first, since a group is held by its first item."""
        hovered = [self._hovered.id] if self._hovered else []
        return sorted(self._selected, key=lambda id: id not in hovered) or hovered

    def _act_on_items(self, action: str) -> bool:
        session, zone = self._session, self._session.replica.zone
        if action == "delete":
            moving = self._hand.selection(zone).moved[:1] if self._hand and not self._selected else ()
            if ids := self._target_items() or list(moving):
                self._submit(session.remove(ids))
                self._hold(None)
        elif action == "copy" and self._target_items():
            self._take_items(copy=True)
        elif action == "joined" and (wanted := {*self._selected, *([self._hovered.id] if self._hovered else [])}):
            joined = (
                group for group in groups(zone.catalogue, zone.items.values()) if any(it.id in wanted for it in group)
            )
            self._selected = [it.id for group in joined for it in group if session.builder.may_change(zone, it)]
        elif action == "link" and self._hovered and self._hovered.id in zone.gates:
            self._offer_link(self._hovered)
        else:
            return False
        return True

    def _hold(self, hand: Hand | None) -> None:
        self._hand, self._hovered, self._placed_at, self._tool = hand, None, None, "move"
        self._wire_tool.source = self._laying_on = self._drag = None

    def _choose(self, kind: Kind) -> None:
        facing = self._session.controls.yaw if self._camera.orbit.first_person else self._session.body.facing
        if kind.gate or kind.behaviour in FACING_THEIR_PLACER:
            facing = self._session.controls.yaw + 180
        yaw = round(facing / TURN_STEP) * TURN_STEP  # so that things can be lined up with a room
        self._hold(Hand.new(self._session, kind, self._tint, yaw))
        self._last_kind, self._selected = kind, []

    def _pick(self) -> None:
        """Take in hand a new item like the one under the cursor, with its paint and its turn."""
        if (item := self._pointed) is None:
            return
        try:
            copy = Hand.like(self._session, item)
        except Refused as refusal:
            self._submit(refused(refusal))
        else:
            self._hold(copy)
            self._last_kind, self._tint, self._selected = self.catalogue[item.kind], item.tint, []

    def _take_items(self, *, copy: bool) -> None:
        try:
            self._hold(Hand.of_items(self._session, self._target_items(), copy=copy))
        except Refused as refusal:
            self._submit(refused(refusal))

    def _take_layout(self, path: Path, blueprint: Blueprint) -> Mode:
        self._selected = []
        self._hold(Hand.of_layout(self._session, path, blueprint))
        return self

    def _paint(self, tint: str | None) -> None:
        """Paint the kind in hand, or else the selection, or else whatever is clicked next."""
        self._tint, hand = tint, self._hand
        if hand and hand.kind:
            self._hold(Hand.new(self._session, hand.kind, tint, hand.yaw))
        elif self._selected:
            self._submit(self._session.paint(self._selected, tint))
        else:
            self._hold(None)
            self._tool = "paint"

    def _decorate(self) -> None:
        if may_decorate(self._session.replica.zone, self._session.builder):  # they may have left since it was drawn
            self.next_mode = RoomPanel(self._session, self._submit, self._preferences, self)

    def _mix_paint(self) -> None:
        self.next_mode = PaintPanel(self._preferences, self._tint, self._paint, self)

    def _offer_link(self, gate: Item) -> None:
        """Open the panel that links a gate, if it is one that players may link."""
        if not self._session.replica.catalogue[gate.kind].fixture:
            self.next_mode = GatePanel(self._session, self._submit, gate, self)
