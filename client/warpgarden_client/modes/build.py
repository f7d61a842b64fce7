"""Build mode. The cursor places what is in hand, or moves, paints, wires or configures what is already there."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from pyglm import glm

from warpgarden_shared.building.blueprints import Blueprint, Target
from warpgarden_shared.building.decorating import may_decorate
from warpgarden_shared.building.groups import groups
from warpgarden_shared.building.snapping import TURN_STEP
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import UP, Vec
from warpgarden_shared.movement.raycast import Trace
from warpgarden_shared.text import counted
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
from .camera_control import CameraControl
from .course_list import CourseList
from .gates import GatePanel
from .hand import Hand
from .item_settings import SettingsPanel, has_settings
from .layout_saver import LayoutSaver
from .layouts import LayoutPanel
from .mode import Mode, Pointer, Submit, Tooltip, refused
from .paint_panel import PaintPanel
from .room_panel import RoomPanel
from .tool_menu import ToolMenu
from .wire_tool import WireTool

FINE_TURN_DEGREES = 1.0  # degrees
SETTLE_PIXELS = 12  # after placing, a blocked ghost stays hidden until the cursor has moved this far
PAD_HINTS = (
    "{click} click · {previous_kind}, {next_kind} kind · {next_category} category · {turn_left}, {turn_right} turn · "
    "{empty_hand} empty hand · {delete} remove · {wire} wire · {configure} settings · {undo} undo · {build} done"
)

Tool = Literal["move", "paint", "wire", "configure"]  # what a click with an empty hand does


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
    ) -> None:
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
        self._is_dragged = False
        self._pointer = Pointer()
        self._placed_at: tuple[float, float] | None = None  # where the cursor was when something was last placed
        self._tooltip = Tooltip()

    @property
    def key_hints(self) -> str:
        if self.text_input:
            return "Type a name · Enter takes the first · Esc cancel"
        if self._preferences.on_pad:
            return PAD_HINTS
        if self._hand and self._hand.kind and self._hand.kind.covers:
            keys = "Click or drag lay panels · {fine} free · {menu} empty hand"
        elif self._hand:
            grid = "on" if self._grid else "off"
            keys = (
                f"Click put down · Wheel turn · {{fine}} fine and free · {{grid}} grid ({grid}) · {{menu}} empty hand"
            )
        elif self._tool == "wire":
            keys = "Click a source, then a target · Again removes · {run} keep source · {menu} stop"
        elif self._tool != "move":
            keys = f"Click {'paint' if self._tool == 'paint' else 'an item for its settings'} · {{menu}} stop"
        else:
            keys = "Click move · {run}-click select · {joined} joined · {copy} copy · {delete} remove · {link} link"
        keys += " · {wire} wire · {configure} settings" * (self._tool == "move")
        view = "{map} 3D" if self._camera.in_map else "Right-drag look"
        return keys + " · {undo} undo · {redo} redo · {layouts} layouts · " + view + " · {build} done"

    @property
    def bottom_margin(self) -> int:
        return self._palette.top

    @property
    def text_input(self) -> TextInput | None:
        return self._palette.search if self._palette.search.is_open else None

    def begin(self) -> None:
        """Start building, with the kind that was last in hand."""
        self._selected, self.next_mode = [], None
        self._choose(self._last_kind)

    def layout_panel(self, back: Mode, selected: list[int]) -> LayoutPanel:
        return LayoutPanel(
            self._session, self._submit, self._thumbnails, self._saver, back, self._take_layout, selected
        )

    def act(self, action: str) -> bool:
        session, palette, hand = self._session, self._palette, self._hand
        if action.startswith("kind_"):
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
        if hand and hand.target:
            self._put(hand, hand.target)
        elif hand:
            self._placed_at = None  # so that the blocked ghost and its reason show
        elif self._tool == "wire":
            self._wire_tool.click(self._session.replica.zone, item, keep_source=pointer.shift)
        elif self._tool == "configure":
            self._open_settings(item)
        elif item and self._tool == "paint":
            self._submit(self._session.paint(item.id, self._tint))
        elif item and (pointer.shift or pointer.control):
            self._selected = [id for id in self._selected if id != item.id] + [item.id] * (
                item.id not in self._selected
            )
        elif item:
            self._selected = self._selected if item.id in self._selected else []
            self._take_items(copy=False)
        else:
            self._selected = []

    def drag(self) -> None:
        self._is_dragged = True

    def scroll(self, scroll: Scroll) -> None:
        pointer = self._pointer
        if pointer.is_covered:
            self._palette.turn_page(-scroll.notches)
        elif self._hand:
            fine = pointer.control or pointer.shift
            self._hand.yaw += scroll.notches * (90 if self._hand.joined else FINE_TURN_DEGREES if fine else TURN_STEP)
            if scroll.notches:
                self._hand.turned_by_hand = self._hand.joined
        else:
            self._camera.zoom(scroll.amount)

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        zone = me.atlas[me.body.zone]
        self._pointer, self._hovered, self._pointed, self._tooltip = pointer, None, None, Tooltip()
        is_dragged, self._is_dragged = self._is_dragged, False
        self._selected = [id for id in self._selected if id in zone.items]
        try:
            selection = self._hand.selection(zone) if self._hand else None
        except Refused:  # someone has removed the held items, or the player has left the zone
            selection = self._hand = None
        if self._hand:
            self._hand.target = None
        selected = tuple(zone.items[id] for id in (selection and selection.moved) or self._selected)
        scene = replace(scene, selected=selected, show_wires=True)
        if pointer.is_covered:
            return scene
        # Items that are being moved are still in the zone, but must not block the cursor's ray. Open doors must.
        atlas = {**me.atlas, zone.name: (selection.rest if selection else zone).as_built}
        line = scene.pick(atlas, pointer.x, pointer.y, pointer.size)
        if line.hit and not line.passed:
            self._pointed = zone.items.get(line.hit.item or 0)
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
        self._palette.declare(gui, keys, self._hand.kind if self._hand else None, self._tint, coins, tools)
        if keys.on_pad:
            declare_dot(gui, *self._pointer[:2])
        if tooltip:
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
        self._tooltip = Tooltip(hand.remark, is_error=True)
        return replace(scene, ghost=ghost)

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
        if item_id is None:
            self._tooltip = Tooltip("Click a sign, a door or another mechanism." * (self._tool == "configure"))
            return
        self._hovered = item = zone.items[item_id]
        kind, keys = zone.catalogue[item.kind], self._preferences.shown_keys
        try:
            self._session.builder.take(zone, item_id)
        except Refused as refusal:
            self._tooltip = Tooltip(refusal.message, is_error=True)
            return
        if self._tool == "configure":
            is_error = not has_settings(zone, item)
            self._tooltip = Tooltip(
                f"A {item.label} has no settings." if is_error else f"Set up the {item.label}", is_error
            )
        elif len(self._selected) > 1 and item_id in self._selected:
            self._tooltip = Tooltip(counted(len(self._selected), "item"))
        elif kind.gate and not kind.fixture:
            self._tooltip = Tooltip(f"{item.label} · {keys.label('link')} links it")
        else:
            self._tooltip = Tooltip(item.label + f" · {keys.label('configure')} settings" * has_settings(zone, item))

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
        self._wire_tool.source = self._laying_on = None

    def _choose(self, kind: Kind) -> None:
        facing = self._session.controls.yaw if self._camera.orbit.first_person else self._session.body.facing
        if kind.gate or kind.behaviour in ("sign", "scoreboard", "dispenser"):  # it faces whoever places it
            facing = self._session.controls.yaw + 180
        yaw = round(facing / TURN_STEP) * TURN_STEP  # so that things can be lined up with a room
        self._hold(Hand.new(self._session, kind, self._tint, yaw))
        self._last_kind, self._selected = kind, []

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
