"""The Commands panel, which /help opens too: the slash commands, with those for admins on a tab of their own."""

from functools import partial

from warpgarden_shared.protocol.results import SlashHelp

from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.theme import CARD, GOLD
from ..mode import Mode
from ..panel import Panel
from .form import CommandForm
from .slash_panel import CommandServices

ROW_PITCH = 28
TWO_LINES_UNDER = 640  # the width under which a summary goes below its command


class CommandsPanel(Panel):
    def __init__(self, services: CommandServices, back: Mode) -> None:
        super().__init__(back)
        self._services, self._session = services, services.session
        self._shows_admins = False

    @property
    def key_hints(self) -> str:
        return "Choose a command to fill it in · {menu} back"

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, "Commands", 800, 600, self.leave, icon="book")
        if self._session.builder.admin:
            x = inside.x
            for label, admins in (("For everyone", False), ("For admins", True)):
                chosen = admins == self._shows_admins
                x = gui.chip(label, x, inside.top - 24, partial(self._show, admins), chosen=chosen).right + 6
            inside = inside._replace(height=inside.height - 30)
        is_narrow = inside.width < TWO_LINES_UNDER
        commands = [it for it in self._session.welcome.commands if it.admin == self._shows_admins]
        for command, row in self.dialog.rows(gui, commands, inside, ROW_PITCH + 16 * is_narrow):
            gui.card(row, CARD, partial(self._fill_in, command))
            if is_narrow:
                usage, summary = row._replace(y=row.middle[1], height=20), row._replace(height=20)
            else:
                usage = row._replace(width=row.width * 0.45)
                summary = Area(usage.right, row.y, row.width - usage.width, row.height)
            gui.line(command.usage, usage, size=10, ink=GOLD)
            gui.line(command.summary, summary, size=10)

    def _show(self, admins: bool) -> None:
        self._shows_admins = admins
        self.dialog.turn_to_first_page()

    def _fill_in(self, command: SlashHelp) -> None:
        self.next_mode = CommandForm(self._services, command, self)
