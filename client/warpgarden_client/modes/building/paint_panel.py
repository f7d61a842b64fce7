"""The panel in which a builder mixes a paint of any colour."""

from collections.abc import Callable

from ...settings.settings import Preferences
from ...ui import colour_picker
from ...ui.colour_picker import ColourPicker, remember_colours
from ...ui.gui import Gui
from ...ui.text_input import TextInput
from ...ui.theme import MARGIN, ROW_HEIGHT
from ..mode import Mode
from ..panel import Panel


class PaintPanel(Panel):
    def __init__(
        self, preferences: Preferences, tint: str | None, paint: Callable[[str | None], None], back: Mode
    ) -> None:
        super().__init__(back)
        self._preferences, self._paint = preferences, paint
        self._picker = ColourPicker(tint, preferences.settings.recent_colours)

    @property
    def key_hints(self) -> str:
        return "Type a code · Enter done" if self.text_input else "Arrows choose and change · {menu} back"

    @property
    def text_input(self) -> TextInput | None:
        return self._picker.text_input

    def end_text_input(self, *, confirmed: bool) -> None:
        self._picker.end_typing(confirmed=confirmed)

    def declare(self, gui: Gui) -> None:
        width, height = colour_picker.WIDTH + 2 * MARGIN, colour_picker.HEIGHT + ROW_HEIGHT + 70
        inside = self.dialog.frame(gui, "Colour", width, height, self.leave, icon="brush")
        self._picker.declare(gui, inside.x, inside.top)
        gui.button("Paint with it", inside._replace(height=ROW_HEIGHT), self._use)

    def _use(self) -> None:
        remember_colours(self._preferences, colour := self._picker.colour)
        self._paint(colour)
        self.leave()
