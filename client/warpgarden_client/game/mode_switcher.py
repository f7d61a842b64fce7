"""Holds the game's current mode, and the ways into walking and building."""

from collections.abc import Callable

from warpgarden_shared.gameplay.courses import is_copy

from ..modes.building.build import BuildMode
from ..modes.layouts.panel import LayoutPanel
from ..modes.mode import Mode
from ..modes.panel import Panel
from ..modes.walking.walk import WalkMode
from ..session.session import Session
from ..settings.settings import Preferences
from ..ui.gui import Gui
from ..ui.hud.chat import ChatBox

NO_BUILDING = "A course cannot be changed while it is played. {give_up} leaves it."


class ModeSwitcher:
    def __init__(
        self,
        session: Session,
        gui: Gui,
        chat: ChatBox,
        preferences: Preferences,
        walk: WalkMode,
        make_build: Callable[[], BuildMode],
    ) -> None:
        """`make_build` is called when the player first builds."""
        self.walk = walk
        self.build: BuildMode | None = None
        self.current: Mode = walk
        self._session, self._gui, self._chat, self._preferences = session, gui, chat, preferences
        self._make_build = make_build

    @property
    def is_walking(self) -> bool:
        return self.current is self.walk

    @property
    def in_build_mode(self) -> bool:
        return self.current is self.build

    @property
    def in_panel(self) -> bool:
        return isinstance(self.current, Panel)

    def switch(self, mode: Mode) -> None:
        if mode is not self.current:
            self.current.end()
            is_focused = isinstance(mode, Panel) and (mode.starts_focused or self._preferences.on_pad)
            self.current, self._gui.focus = mode, 0 if is_focused and not mode.text_input else None

    def switch_if_asked(self) -> None:
        """Go to the mode that the current one has put in its `next_mode`, if any."""
        if next_mode := self.current.next_mode:
            self.current.next_mode = None
            self.switch(next_mode)

    def return_mode(self) -> Mode:
        """The mode to which a panel that opens now should return."""
        return self.current if self.in_build_mode else self.walk

    def check_may_build(self) -> bool:
        """Return whether the player may enter build mode here. If not, the chat says why."""
        if in_course := is_copy(self._session.zone):
            self._chat.warn(self._preferences.shown_keys.format_keys(NO_BUILDING))
        return not in_course

    def start_building(self) -> None:
        self.switch(build := self._build_mode())
        build.begin()

    def holding(self, kind: str) -> Mode:
        """Put a kind in the builder's hand, and return the mode to go on in."""
        if not self.check_may_build():
            return self.walk
        (build := self._build_mode()).begin(kind)
        return build

    def show_layouts(self) -> LayoutPanel:
        self.switch(panel := self._build_mode().layout_panel(self.return_mode(), selected=[]))
        return panel

    def _build_mode(self) -> BuildMode:
        self.build = self.build or self._make_build()
        return self.build
