"""The form that runs any slash command, and the list from which one of its arguments is picked."""

from collections.abc import Callable
from functools import partial

from warpgarden_shared.protocol.results import SlashHelp
from warpgarden_shared.text import MAX_LINE_LENGTH, name_key, number_of

from ...ui.gui import Gui
from ...ui.text_input import TextInput
from ...ui.theme import MUTED
from ..mode import Mode
from .arguments import Argument, Choices, Options, arguments_of, missing
from .slash_panel import NOTE_HEIGHT, CommandServices, SlashPanel, rows_of

WIDTH, PITCH = 520, 38
SHOWN_BY_THE_GAME = ("/save", "/load", "/help")  # each has a question or a panel of its own


class CommandForm(SlashPanel):
    def __init__(self, services: CommandServices, command: SlashHelp, back: Mode) -> None:
        super().__init__(services, back)
        self._command, self._name, self._choices = command, command.usage.split()[0], Choices(services)
        self._arguments = arguments_of(command.usage, self._session.position)

    def declare(self, gui: Gui) -> None:
        count, summary = len(self._arguments) + 1, self._command.summary
        inside = self._frame(gui, summary[0].upper() + summary[1:], WIDTH, 60 + NOTE_HEIGHT + PITCH * count, "book")
        *rows, last = rows_of(inside, count)
        for argument, row in zip(self._arguments, rows, strict=True):
            text, blank = argument.value.text, "Optional" if argument.is_optional else "Choose…"
            if argument.start is not None:
                gui.stepper(argument.label, text or blank, row, partial(self._step, argument))
                continue
            gui.line(argument.label, row._replace(width=150))
            box = row._replace(x=row.x + 150, width=row.width - 150)
            if (options := self._options(argument)) is None:
                self._field(gui, argument.value, box, "Optional" if argument.is_optional else "Write here…")
            else:
                label = next((it for it in options if options[it] == text), text)
                gui.button(label or blank, box, partial(self._pick, argument))
        gui.line(f"Typed, this is {self._name}", last._replace(width=last.width - 130), size=10, ink=MUTED)
        gui.button("Do it", last._replace(x=last.right - 120, width=120), self._do)

    def _options(self, argument: Argument) -> Options | None:
        return self._choices.options(self._name, argument, self._arguments[0].value.text)

    def _pick(self, argument: Argument) -> None:
        self.end_text_input(confirmed=False)
        self.next_mode = Picker(self._services, argument, partial(self._options, argument), self)

    def _step(self, argument: Argument, by: int) -> None:
        """The first step on an optional number gives all of those their values."""
        if argument.value.text:
            argument.value.set_text(f"{number_of(argument.value.text) + by:g}")
        for it in self._arguments:
            if it.start is not None and not it.value.text:
                it.value.set_text(f"{it.start:g}")

    def _do(self) -> None:
        line = " ".join([self._name, *filter(None, (it.value.text.strip() for it in self._arguments))])
        if lacking := missing(self._arguments):
            self._refuse(f"Fill in “{lacking.label}” first.")
        elif self._name in SHOWN_BY_THE_GAME:
            self.next_mode = self._services.walk
            self._services.run_typed(line)
        else:
            self._run(line)

    def _succeed(self, reply: str) -> None:
        """Most commands do something that is to be seen in the world."""
        self._services.tell(reply)
        self.next_mode = self._services.walk


class Picker(SlashPanel):
    """What is written in its box narrows the list, and can be taken as it is."""

    def __init__(
        self, services: CommandServices, argument: Argument, options: Callable[[], Options | None], back: Mode
    ) -> None:
        super().__init__(services, back)
        self._argument, self._options, self._written = argument, options, TextInput(MAX_LINE_LENGTH)

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, self._argument.label, WIDTH, 400, self.leave)
        gui.navigate_by_position()
        written, options = self._written.text.strip(), self._options() or {}
        shown = [it for it in options.items() if name_key(written) in name_key(it[0])]
        if written and written not in options:
            shown.append((f"Use “{written}”", written))
        if self._argument.is_optional:
            shown.append(("Leave it out", ""))
        listing = inside._replace(y=inside.y + PITCH, height=inside.height - PITCH)
        for (label, word), row in self.dialog.rows(gui, shown, listing, 34, columns=2):
            gui.button(label, row, partial(self._take, word))
        if not shown:
            gui.line("There is none to choose from.", listing, anchor_x=0.5, ink=MUTED)
        self._field(gui, self._written, inside._replace(height=30), "Search, or write another…")

    def _take(self, word: str) -> None:
        self._argument.value.set_text(word)
        self.leave()
