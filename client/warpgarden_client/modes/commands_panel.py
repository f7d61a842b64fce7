"""The panel that /help opens: the slash commands, with those for admins on a tab of their own."""

from collections.abc import Callable
from functools import partial

from ..session.session import Session
from ..ui.canvas import Area
from ..ui.gui import Gui
from ..ui.theme import CARD, GOLD, MUTED
from .mode import Mode
from .panel import Panel

ROW_PITCH = 28
TWO_LINES_UNDER = 640  # the width under which a summary goes below its command


class CommandsPanel(Panel):
    def __init__(self, session: Session, start_typing: Callable[[str], None], back: Mode) -> None:
        super().__init__(back)
        self._session, self._start_typing = session, start_typing
        self._shows_admins = False

    @property
    def key_hints(self) -> str:
        return "Click a command to type it · Wheel pages · {menu} back"

    def declare(self, gui: Gui) -> None:
        welcome, inside = self._session.welcome, self.dialog.frame(gui, "Commands", 800, 600, self.leave, icon="chat")
        if self._session.builder.admin:
            x = inside.x
            for label, admins in (("For everyone", False), ("For admins", True)):
                chosen = admins == self._shows_admins
                x = gui.chip(label, x, inside.top - 24, partial(self._show, admins), chosen=chosen).right + 6
            inside = inside._replace(height=inside.height - 30)
        gui.line(f"Zones: {', '.join(welcome.zones)}", inside._replace(height=22), size=10, ink=MUTED)
        listing, is_narrow = inside._replace(y=inside.y + 26, height=inside.height - 26), inside.width < TWO_LINES_UNDER
        commands = [it for it in welcome.commands if it.admin == self._shows_admins]
        for command, row in self.dialog.rows(gui, commands, listing, ROW_PITCH + 16 * is_narrow):
            gui.card(row, CARD, partial(self._type, command.usage))
            if is_narrow:
                usage, summary = row._replace(y=row.middle[1], height=20), row._replace(height=20)
            else:
                usage = row._replace(width=row.width * 0.45)
                summary = Area(usage.right, row.y, row.width - usage.width, row.height)
            gui.line(command.usage, usage, size=10, ink=GOLD)
            gui.line(command.summary, summary, size=10)

    def _show(self, admins: bool) -> None:
        self._shows_admins = admins
        self.dialog.turn_page(-len(self._session.welcome.commands))  # back to the first

    def _type(self, usage: str) -> None:
        name, space, _ = usage.partition(" ")
        self.leave()
        self._start_typing(name + space)
