"""The palette's buttons as a list, for a gamepad."""

from collections.abc import Sequence
from functools import partial

from ...ui.building.palette import ToolButton
from ...ui.gui import Gui
from ...ui.theme import ROW_HEIGHT
from ..mode import Mode
from ..panel import Panel

WIDTH, PITCH = 440, ROW_HEIGHT + 4


class ToolMenu(Panel):
    def __init__(self, tools: Sequence[ToolButton], back: Mode) -> None:
        super().__init__(back)
        self._tools = tools

    @property
    def key_hints(self) -> str:
        return "Arrows choose · {menu} back"

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, "Tools", WIDTH, 60 + PITCH * -(-len(self._tools) // 2), self.leave, icon="cube")
        gui.navigate_by_position()
        for tool, row in self.dialog.rows(gui, self._tools, inside, PITCH, columns=2):
            gui.button(tool.label, row, partial(self._take, tool), chosen=tool.is_chosen)

    def _take(self, tool: ToolButton) -> None:
        """A tool that has a panel leads straight to that."""
        tool.on_click()
        self.next_mode, self._back.next_mode = self._back.next_mode or self._back, None
