"""The panel that says which models of a pack were added, and why each of the others was not."""

from warpgarden_shared.text import counted

from ...session.model_drafts import Batch
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.theme import ALARM, MARGIN, ROW_HEIGHT
from ..mode import Mode
from ..panel import Panel
from .services import ModelServices

WIDTH, PITCH, MOST_ROWS = 620, 84, 4


class OutcomePanel(Panel):
    starts_focused = True

    def __init__(self, services: ModelServices, batch: Batch, back: Mode) -> None:
        super().__init__(back)
        self._services, self._batch = services, batch

    @property
    def key_hints(self) -> str:
        return super().key_hints if len(self._batch.failures) > MOST_ROWS else "{menu} back"

    def declare(self, gui: Gui) -> None:
        added, failures = self._batch
        title = f"{counted(len(added), 'model')} added" if added else "Nothing was added"
        height = 150 + PITCH * min(len(failures), MOST_ROWS) + 30 * (len(failures) > MOST_ROWS)
        inside = self.dialog.frame(gui, title, WIDTH, height, None, icon="tick" if added else "warning")
        button = Area(inside.right - 180, inside.y, 180, ROW_HEIGHT)
        gui.button("Build with them" if added else "Back", button, self._build if added else self.leave)
        words = ["Everyone finds them in the palette, under Models."] * bool(added)
        words += [f"{len(failures)} could not be added:"] * bool(added and failures)
        top = gui.text(" ".join(words), inside.x, inside.top, anchor_y=1, size=10, width=inside.width).y - 4
        listing = inside._replace(y=button.top + MARGIN, height=top - button.top - MARGIN)
        for why, row in self.dialog.rows(gui, failures, listing, PITCH):
            gui.rect(row, ALARM)
            gui.text(why, row.x, row.middle[1], anchor_y=0.5, size=10 if row.width > 500 else 9, width=row.width)

    def _build(self) -> None:
        self.next_mode = self._services.take(self._batch.models[0].settings.name)
