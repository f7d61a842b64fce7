"""Build mode: its keys, its palette and its buttons. The cursor's part is in `build_cursor`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from warpgarden_shared.building.blueprints import Blueprint

from ...input.wheel import Scroll
from ...render.scene import Scene
from ...render.thumbnails import Thumbnails
from ...session.session import Session
from ...session.world.viewpoint import Viewpoint
from ...settings.settings import Preferences
from ...ui.building.palette import Palette, ToolButton
from ...ui.gui import Gui
from ...ui.text_input import TextInput
from ..camera.camera_control import CameraControl
from ..courses.course_list import CourseList
from ..layouts.panel import LayoutPanel
from ..layouts.saver import LayoutSaver
from ..mode import Mode, Pointer, Submit
from .build_buttons import listed_buttons, tool_buttons
from .build_cursor import BuildCursor
from .build_hints import PAD_HINTS, SEARCH_HINTS, drag_hints, key_hints
from .build_panels import BuildPanels
from .build_state import BuildState
from .item_settings import has_settings
from .tool_menu import ToolMenu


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
        self._session, self._submit, self._thumbnails, self._saver = session, submit, thumbnails, saver
        self._camera, self._preferences, self._open_tool, self._show_model = camera, preferences, open_tool, show_model
        self._add_model = partial(open_tool, "add_model")
        self._panels = BuildPanels(session, submit, courses, preferences, self)
        self._state = state = BuildState(session, submit, camera, self._panels)
        self._cursor = BuildCursor(session, submit, state, self._panels, preferences, show_model)
        self._palette = Palette(
            state.catalogue, thumbnails.kind_image, state.choose, state.paint, self._mix_paint, self._add_model
        )

    @property
    def key_hints(self) -> str:
        state = self._state
        if self.text_input:
            return SEARCH_HINTS
        if state.drag and state.drag.is_under_way:
            return drag_hints(on_pad=self._preferences.on_pad)
        if self._preferences.on_pad:
            return PAD_HINTS
        has_selection, in_map = bool(state.selection.ids), self._camera.in_map
        return key_hints(state.hand, state.tool, grid=state.grid, has_selection=has_selection, in_map=in_map)

    @property
    def bottom_margin(self) -> int:
        return self._palette.top

    @property
    def text_input(self) -> TextInput | None:
        return self._palette.search if self._palette.search.is_open else None

    @property
    def is_dragged(self) -> bool:
        return self._cursor.is_dragged

    def begin(self, name: str = "") -> None:
        """Start building, with the kind of that name, or else the one that was last in hand."""
        state = self._state
        state.selection.ids, self.next_mode = [], None
        self._palette.search.close(clear=True)  # an old search would hide the rest of the catalogue
        self._follow_catalogue()
        if name in state.catalogue:
            state.last_kind, state.tint = state.catalogue[name], None
            self._palette.turn_to(state.last_kind)
        state.choose(state.last_kind)

    def layout_panel(self, back: Mode, selected: list[int]) -> LayoutPanel:
        return LayoutPanel(
            self._session, self._submit, self._thumbnails, self._saver, back, self._take_layout, selected
        )

    def act(self, action: str) -> bool:
        return self._act_on_hand(action) or self._act_on_palette(action) or self._act_on_items(action)

    def end_text_input(self, *, confirmed: bool) -> None:
        self._palette.search.close(clear=not confirmed)
        if confirmed:
            self._palette.choose_after(None)

    def click(self) -> None:
        self._palette.search.close()
        self._cursor.click()

    def drag(self) -> None:
        self._cursor.is_dragged = True

    def release(self) -> None:
        self._cursor.release()

    def interrupt(self) -> None:
        self._state.drag = None

    def end(self) -> None:
        self.interrupt()

    def scroll(self, scroll: Scroll) -> None:
        state, pointer = self._state, self._cursor.pointer
        if pointer.is_covered:
            self._palette.turn_page(-scroll.notches)
        elif state.hand and not state.drag:
            state.hand.turn(scroll.notches, finely=pointer.control or pointer.shift)
        else:
            self._camera.zoom(scroll.amount)

    def update_scene(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        self._follow_catalogue()
        return self._cursor.update_scene(scene, me, pointer)

    def declare(self, gui: Gui) -> None:
        session, state = self._session, self._state
        coins, keys = session.coins if session.builder.pays else None, self._preferences.shown_keys
        tools = tool_buttons(
            session,
            keys,
            state.tool,
            toggle_tool=state.toggle_tool,
            decorate=self._panels.room,
            open_tool=self._open_tool,
            act=self.act,
        )
        if (held := state.hand.kind if state.hand else None) and held.mesh:
            tools.append(ToolButton("This model…", partial(self._show_model, held.name), False))
        self._palette.declare(gui, keys, held, state.tint, coins, tools)
        self._cursor.declare(gui)

    def _act_on_hand(self, action: str) -> bool:
        """The actions that change what is in hand, and how it is placed."""
        state, pointed, on_pad = self._state, self._cursor.pointed, self._preferences.on_pad
        if action in ("empty_hand", "menu") and state.cancel():
            pass
        elif pointed and (action == "pick" or (action == "empty_hand" and on_pad)):
            state.pick(pointed)
        elif action == "empty_hand":
            state.choose(state.last_kind)
        elif action in ("turn_left", "turn_right"):
            self.scroll(Scroll(notches := 1 if action == "turn_left" else -1, notches))
        elif action == "wire":
            state.toggle_tool("wire")
        elif action == "fine" and on_pad:
            state.is_fine = not state.is_fine
        elif action == "grid":
            state.grid = not state.grid
        elif action == "layouts":
            self.next_mode = self.layout_panel(self, state.selection.ids)
        else:
            return False
        return True

    def _act_on_palette(self, action: str) -> bool:
        palette, hand = self._palette, self._state.hand
        if action.startswith("kind_"):
            for kind in palette.shown[int(action[-1]) - 1 :][:1]:
                self._state.choose(kind)
        elif action in ("next_kind", "previous_kind"):
            palette.choose_after(hand.kind if hand else None, 1 if action == "next_kind" else -1)
        elif action == "next_category":
            palette.show_next_category()
            palette.choose_after(None)
        elif action == "search":
            palette.start_search()
        else:
            return False
        return True

    def _act_on_items(self, action: str) -> bool:
        """The actions on what has been built."""
        session, zone, selection = self._session, self._session.replica.zone, self._state.selection
        if action == "click":
            self.click()
        elif action == "configure":
            self._configure()
        elif action in ("undo", "redo"):
            self._submit(session.redo() if action == "redo" or self._cursor.pointer.shift else session.undo())
        elif action == "delete":
            self._state.delete()
        elif action == "copy" and selection.targets:
            self._state.take_items(copy=True)
        elif action == "joined" and selection.targets:
            selection.add_joined(zone, session.builder)
        elif action == "link" and selection.hovered and selection.hovered.id in zone.gates:
            self._panels.link(selection.hovered)
        else:
            return False
        return True

    def _configure(self) -> None:
        """Open the settings of the item under the cursor or, if it has none, wait for a click on another."""
        if (pointed := self._cursor.pointed) and has_settings(self._session.replica.zone, pointed):
            self._panels.settings(pointed)
        elif self._preferences.on_pad:  # which has no cursor to reach the palette's buttons
            more = listed_buttons(self.act, {"grid": self._state.grid, "fine": self._state.is_fine})
            more.append(ToolButton("Add a model…", self._add_model, False))
            tools = [ToolButton("Colour…", self._mix_paint, False), *self._palette.tools, *more]
            self.next_mode = ToolMenu(tools, self)
        else:
            self._state.toggle_tool("configure")

    def _mix_paint(self) -> None:
        self._panels.paint(self._state.tint, self._state.paint)

    def _follow_catalogue(self) -> None:
        if self._state.follow_catalogue():
            self._palette.offer(self._state.catalogue)

    def _take_layout(self, path: Path, blueprint: Blueprint) -> Mode:
        self._state.take_layout(path, blueprint)
        return self
