"""What happened while the player was away: as a card in a corner, and as a panel."""

from collections.abc import Callable, Sequence
from functools import partial

from warpgarden_shared.gameplay.news import NewsLine

from ...ui.canvas import Area
from ...ui.gui import Callback, Gui
from ...ui.theme import BACKDROP, CARD, GOLD, MARGIN, MUTED
from ..mode import Mode
from ..panel import Panel

TITLE = "While you were away"
CARD_WIDTH, CARD_LINES, PITCH = 380, 5, 44

Follow = Callable[[NewsLine], None]


def declare_card(
    gui: Gui, top: float, lines: Sequence[NewsLine], footnote: str, follow: Follow, close: Callback
) -> None:
    """It takes clicks on itself, and no keys."""
    shown = lines[: max(min(CARD_LINES, int((top - 220) // PITCH)), 1)]
    width, height = min(CARD_WIDTH, gui.size[0] - 2 * MARGIN), 62 + PITCH * len(shown)
    box = Area(gui.size[0] - MARGIN - width, top - height, width, height)
    gui.card(box, BACKDROP, under=True)
    gui.line(TITLE, Area(box.x + 4, box.top - 36, width - 80, 32), size=13, ink=GOLD)
    gui.chip("Close", box.right - 8, box.top - 32, close, anchor_x=1)
    for at, line in enumerate(shown):
        _declare_line(gui, Area(box.x + 8, box.top - 34 - PITCH * (at + 1), width - 16, PITCH - 4), line, follow)
    more = f"And {len(lines) - len(shown)} more. " * (len(lines) > len(shown))
    gui.line(more + footnote, Area(box.x + 4, box.y + 3, width - 8, 22), size=9, ink=MUTED)


class NewsPanel(Panel):
    def __init__(self, lines: Sequence[NewsLine], follow: Follow, back: Mode) -> None:
        super().__init__(back)
        self._lines, self._follow = lines, follow

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, TITLE, 560, 60 + PITCH * min(len(self._lines), 9), self.leave, icon="clock")
        for line, row in self.dialog.rows(gui, self._lines, inside, PITCH):
            _declare_line(gui, row, line, self._follow)


def _declare_line(gui: Gui, row: Area, line: NewsLine, follow: Follow) -> None:
    verb = "Read" if line.topic == "letters" else "" if not line.zone else "Race" if line.topic == "course" else "Go"
    gui.rect(row, CARD)
    gui.text(line.text, row.x, row.middle[1], anchor_y=0.5, size=10, width=row.width - 60 * bool(verb))
    if verb:
        gui.raise_layer()
        gui.button(verb, Area(row.right - 60, row.y + 8, 54, 24), partial(follow, line), size=10)
