"""Build mode. The cursor places what is in hand, or moves, paints, wires or configures what is already there."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from warpgarden_shared.building.blueprints import Blueprint, Target
from warpgarden_shared.building.patterns import pattern_of
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import Vec
from warpgarden_shared.movement.raycast import Trace
from warpgarden_shared.zones.catalogue import Kind
from warpgarden_shared.zones.zone import Item, Zone

from ...input.wheel import Scroll
from ...render.scene import Scene
from ...render.thumbnails import Thumbnails
from ...session.session import Session
from ...session.world.viewpoint import Viewpoint
from ...settings.settings import Preferences
from ...ui.building.palette import Palette, ToolButton
from ...ui.gui import Gui
from ...ui.hud.crosshair import declare_dot
from ...ui.text_input import TextInput
from ..camera.camera_control import CameraControl
from ..courses.course_list import CourseList
from ..layouts.panel import LayoutPanel
from ..layouts.saver import LayoutSaver
from ..mode import Mode, Pointer, Submit, Tooltip, refused
from ..wording import reworded
from .build_buttons import listed_buttons, tool_buttons
from .build_hints import PAD_HINTS, SEARCH_HINTS, Tool, declare_tooltip, drag_hints, item_tooltip, key_hints
from .build_panels import BuildPanels
from .build_selection import BuildSelection
from .drags import Drag, FillDrag, SelectDrag
from .hand import Hand, first_yaw
from .item_settings import has_settings
from .placing import Placing
from .tool_menu import ToolMenu
from .wire_tool import WireTool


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
        show_model: Callable[[str], object],
    ) -> None:
        """`open_tool` is given the action of a tool that is a mode of its own, and `show_model` a model's name."""
        self._open_tool, self._show_model = open_tool, show_model
        self._session, self._submit, self._camera = session, submit, camera
        self.catalogue, self._preferences = session.replica.zone.catalogue, preferences
        self._add_model = partial(open_tool, "add_model")
        self._palette = Palette(
            self.catalogue, thumbnails.kind_image, self._choose, self._paint, self._mix_paint, self._add_model
        )
        self._thumbnails, self._saver = thumbnails, saver
        self._last_kind = self._palette.listed[0]
        self._hand: Hand | None = None
        self._tint: str | None = None
        self._tool: Tool = "move"
        self._wire_tool = WireTool(session, submit)
        self._grid = False
        self._is_fine = False  # a gamepad has no button to hold for that, so it is switched on and off
        self._selection = BuildSelection()
        self._panels = BuildPanels(session, submit, courses, preferences, self)
        self._placing = Placing(submit, self._panels, lambda: self._hand)
        self._pointed: Item | None = None  # under the cursor, even while something is in hand
        self.is_dragged = False  # whether the mouse has moved since the last scene, with its button down
        self._drag: Drag | None = None  # while the button is down, if a move would make a drag of the click
        self._ground: Vec | None = None  # the point under the cursor
        self._pointer = Pointer()
        self._tooltip = Tooltip()

    @property
    def key_hints(self) -> str:
        if self.text_input:
            return SEARCH_HINTS
        if self._drag and self._drag.is_under_way:
            return drag_hints(on_pad=self._preferences.on_pad)
        if self._preferences.on_pad:
            return PAD_HINTS
        has_selection, in_map = bool(self._selection.ids), self._camera.in_map
        return key_hints(self._hand, self._tool, grid=self._grid, has_selection=has_selection, in_map=in_map)

    @property
    def bottom_margin(self) -> int:
        return self._palette.top

    @property
    def text_input(self) -> TextInput | None:
        return self._palette.search if self._palette.search.is_open else None

    def begin(self, name: str = "") -> None:
        """Start building, with the kind of that name, or else the one that was last in hand."""
        self._selection.ids, self.next_mode = [], None
        self._palette.search.close(clear=True)  # an old search would hide the rest of the catalogue
        self._follow_catalogue()
        if name in self.catalogue:
            self._last_kind, self._tint = self.catalogue[name], None
            self._palette.turn_to(self._last_kind)
        self._choose(self._last_kind)

    def _follow_catalogue(self) -> None:
        """A model may be added, changed or removed at any time."""
        if (catalogue := self._session.replica.zone.catalogue) is self.catalogue:
            return
        self.catalogue, was = catalogue, self._last_kind
        self._palette.offer(catalogue)
        self._last_kind = (
            catalogue[was.name] if was.name in catalogue else next(it for it in catalogue if not it.fixture)
        )
        if self._hand and (held := self._hand.kind) and catalogue[held.name] != held:
            self._hand = self._drag = None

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
        elif action in ("empty_hand", "menu") and (hand or self._tool != "move" or self._selection.ids):
            self._selection.ids = self._selection.ids if hand else []
            self._hold(None)
        elif action == "pick" or (action == "empty_hand" and self._preferences.on_pad and self._pointed):
            self._pick()
        elif action == "empty_hand":
            self._choose(self._last_kind)
        elif action == "search":
            palette.start_search()
        elif action == "fine" and self._preferences.on_pad:
            self._is_fine = not self._is_fine
        elif action == "grid":
            self._grid = not self._grid
        elif action in ("undo", "redo"):
            self._submit(session.redo() if action == "redo" or self._pointer.shift else session.undo())
        elif action == "layouts":
            self.next_mode = self.layout_panel(self, self._selection.ids)
        else:
            return self._act_on_items(action)
        return True

    def end_text_input(self, *, confirmed: bool) -> None:
        self._palette.search.close(clear=not confirmed)
        if confirmed:
            self._palette.choose_after(None)

    def click(self) -> None:
        pointer, hand, item = self._pointer, self._hand, self._selection.hovered
        self._palette.search.close()
        self._drag = None
        if hand and hand.kind and hand.aim and pattern_of(hand.kind):
            self._drag = FillDrag(self._session, hand, partial(self._put, hand, hand.target) if hand.target else None)
            self._placing.placed_at = None
        elif hand and hand.target:
            self._put(hand, hand.target)
        elif hand:
            self._placing.placed_at = None  # so that the blocked ghost and its reason show
        elif self._tool == "wire":
            self._wire_tool.click(self._session.replica.zone, item, keep_source=pointer.shift)
        elif item and self._tool == "configure" and self._is_plain_model(item):
            self._show_model(item.kind)
        elif self._tool == "configure":
            self._panels.settings(item)
        elif item and self._tool == "paint":
            self._submit(self._session.paint(item.id, self._tint))
        elif self._tool == "move":
            adds = pointer.shift or pointer.control
            on_click = partial(self._click_item, item, adds=adds)
            self._drag = SelectDrag(self._session, pointer, self._ground, self._selection.ids * adds, on_click)

    def drag(self) -> None:
        self.is_dragged = True

    def release(self) -> None:
        drag, self._drag = self._drag, None
        if drag and not drag.is_under_way:
            drag.click()
        elif isinstance(drag, SelectDrag):
            self._selection.ids = drag.ids
        elif isinstance(drag, FillDrag):
            self._submit(drag.put())
            self._placing.placed_at = self._pointer

    def interrupt(self) -> None:
        self._drag = None

    def end(self) -> None:
        self._drag = None

    def _click_item(self, item: Item | None, *, adds: bool) -> None:
        if item is None:
            self._selection.clear()
        elif adds:
            self._selection.toggle(item)
        else:
            self._selection.lead_with(item)
            self._take_items(copy=False)

    def scroll(self, scroll: Scroll) -> None:
        pointer = self._pointer
        if pointer.is_covered:
            self._palette.turn_page(-scroll.notches)
        elif self._hand and not self._drag:
            self._hand.turn(scroll.notches, finely=pointer.control or pointer.shift)
        else:
            self._camera.zoom(scroll.amount)

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        self._follow_catalogue()
        zone = me.atlas[me.body.zone]
        pointer = pointer._replace(control=self._is_fine) if self._preferences.on_pad else pointer
        self._pointer, self._pointed, self._tooltip = pointer, None, Tooltip()
        is_dragged, self.is_dragged = self.is_dragged, False
        self._selection.start_frame(zone)
        try:
            held = self._hand.selection(zone) if self._hand else None
        except Refused:  # someone has removed the held items, or the player has left the zone
            held = self._hand = None
        if self._hand:
            self._hand.target = self._hand.aim = None
        if self._drag and self._drag.zone != zone.name:
            self._drag = None
        selected = tuple(zone.items[id] for id in (held and held.moved) or self._selection.ids)
        scene = replace(scene, selected=selected, show_wires=True)
        if pointer.is_covered and not self._drag:
            return scene
        # Items that are being moved are still in the zone, but must not block the cursor's ray. Open doors must.
        atlas = {**me.atlas, zone.name: (held.rest if held else zone).as_built}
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
            self._selection.hovered, (self._tooltip, wire) = (
                self._pointed,
                self._wire_tool.aim(zone, self._pointed, end),
            )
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
        return replace(scene, hovered=self._selection.hovered)

    def declare(self, gui: Gui) -> None:
        session = self._session
        coins, keys = session.coins if session.builder.pays else None, self._preferences.shown_keys
        tools = tool_buttons(
            session,
            keys,
            self._tool,
            toggle_tool=self._toggle_tool,
            decorate=self._panels.room,
            open_tool=self._open_tool,
            act=self.act,
        )
        if (held := self._hand.kind if self._hand else None) and held.mesh:
            tools.append(ToolButton("This model…", partial(self._show_model, held.name), False))
        self._palette.declare(gui, keys, held, self._tint, coins, tools)
        if keys.on_pad:
            declare_dot(gui, *self._pointer[:2])
        if isinstance(self._drag, SelectDrag) and self._drag.is_under_way:
            self._drag.declare(gui)
        declare_tooltip(gui, self._tooltip._replace(text=reworded(session, self._tooltip.text)), self._pointer)

    def _with_ghost(self, scene: Scene, hand: Hand, zone: Zone, line: Trace, *, is_dragged: bool) -> Scene:
        ghost = hand.ghost(zone, line.point, grid=self._grid, free=self._pointer.control)
        if is_dragged and hand.target and hand.is_tiled and self._placing.continues_laying(ghost):
            self._put(hand, hand.target)
        if self._placing.is_settling(self._pointer) and not ghost.allowed:
            # What blocks it is the new item, which should be seen, not painted red. A gamepad's cursor never moves.
            is_new = self._pointed and hand.kind and self._pointed.kind == hand.kind.name
            if is_new or not self._preferences.on_pad:
                return scene
        self._tooltip = Tooltip(hand.remark, is_error=not ghost.allowed)
        return replace(scene, ghost=ghost, selected=hand.replaced or scene.selected)

    def _put(self, hand: Hand, target: Target) -> None:
        kind = hand.kind
        self._placing.put(hand, target, self._pointer)
        if (kind and (kind.gate or kind.behaviour == "sign")) or hand.selection(self._session.replica.zone).moved:
            self._hold(None)

    def _hover(self, zone: Zone, item_id: int | None) -> None:
        self._selection.hovered = None if item_id is None else zone.items[item_id]
        keys, builder = self._preferences.shown_keys, self._session.builder
        self._tooltip = item_tooltip(zone, builder, self._selection.hovered, self._selection.ids, self._tool, keys)

    def _is_plain_model(self, item: Item) -> bool:
        return bool(self.catalogue[item.kind].mesh) and not has_settings(self._session.replica.zone, item)

    def _toggle_tool(self, tool: Tool) -> None:
        was, self._selection.ids = self._tool, []
        self._hold(None)
        self._tool = "move" if was == tool else tool

    def _configure(self) -> None:
        """Open the settings of the item under the cursor or, if it has none, wait for a click on another."""
        if self._pointed and has_settings(self._session.replica.zone, self._pointed):
            self._panels.settings(self._pointed)
        elif self._preferences.on_pad:  # which has no cursor to reach the palette's buttons
            more = listed_buttons(self.act, {"grid": self._grid, "fine": self._is_fine})
            more.append(ToolButton("Add a model…", self._add_model, False))
            tools = [ToolButton("Colour…", self._mix_paint, False), *self._palette.tools, *more]
            self.next_mode = ToolMenu(tools, self)
        else:
            self._toggle_tool("configure")

    def _act_on_items(self, action: str) -> bool:
        session, zone = self._session, self._session.replica.zone
        if action == "delete":
            moving = self._hand.selection(zone).moved[:1] if self._hand and not self._selection.ids else ()
            if ids := self._selection.targets or list(moving):
                self._submit(session.remove(ids))
                self._hold(None)
        elif action == "copy" and self._selection.targets:
            self._take_items(copy=True)
        elif action == "joined" and self._selection.targets:
            self._selection.add_joined(zone, session.builder)
        elif action == "link" and self._selection.hovered and self._selection.hovered.id in zone.gates:
            self._panels.link(self._selection.hovered)
        else:
            return False
        return True

    def _hold(self, hand: Hand | None) -> None:
        self._hand, self._selection.hovered, self._tool = hand, None, "move"
        self._wire_tool.source = self._drag = None
        self._placing.reset()

    def _choose(self, kind: Kind) -> None:
        yaw = first_yaw(self._session, kind, first_person=self._camera.orbit.first_person)
        self._hold(Hand.new(self._session, kind, self._tint, yaw))
        self._last_kind, self._selection.ids = kind, []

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
            self._last_kind, self._tint, self._selection.ids = self.catalogue[item.kind], item.tint, []

    def _take_items(self, *, copy: bool) -> None:
        try:
            self._hold(Hand.of_items(self._session, self._selection.targets, copy=copy))
        except Refused as refusal:
            self._submit(refused(refusal))

    def _take_layout(self, path: Path, blueprint: Blueprint) -> Mode:
        self._selection.clear()
        yaw = round(self._session.controls.yaw / 90) * 90 + 180  # so that a house turns its door to the player
        self._hold(Hand.of_layout(self._session, path, blueprint, yaw))
        return self

    def _paint(self, tint: str | None) -> None:
        """Paint the kind in hand, or else the selection, or else whatever is clicked next."""
        self._tint, hand = tint, self._hand
        if hand and hand.kind:
            self._hold(Hand.new(self._session, hand.kind, tint, hand.yaw))
        elif self._selection.ids:
            self._submit(self._session.paint(self._selection.ids, tint))
        else:
            self._hold(None)
            self._tool = "paint"

    def _mix_paint(self) -> None:
        self._panels.paint(self._tint, self._paint)
