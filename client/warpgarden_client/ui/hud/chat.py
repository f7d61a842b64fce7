"""The chat box: its history, the speech bubbles' text, and the line being typed."""

from collections import deque
from collections.abc import Callable
from itertools import islice, takewhile
from typing import NamedTuple

from warpgarden_shared.protocol.notifications import Chat
from warpgarden_shared.text import MAX_LINE_LENGTH

from ..canvas import Area
from ..gui import Gui
from ..text_input import TextInput
from ..theme import ALARM, BACKDROP, GOLD, LILAC, MARGIN, MUTED, PAPER, SHADE, Colour
from .completion import Suggestion, Vocabulary, suggestions

KEPT_LINES = 500
SHOWN_LINES, SHOWN_LINES_WHILE_OPEN = 7, 16
SHOWN_SECONDS = 12.0
MAX_BUBBLE_CHARACTERS = 120
MAX_SUGGESTIONS = 6
WIDTH = 560  # of the line being typed, and of the history while that is open
MIN_CLOSED_WIDTH = 280


class _Line(NamedTuple):
    text: str
    ink: Colour
    background: Colour
    until: float
    sign: str = ""  # before a message of the game's, which is reworded as it is shown


class ChatBox:
    def __init__(self, me: str) -> None:
        self.draft = TextInput(MAX_LINE_LENGTH)
        self.vocabulary = Vocabulary()
        self.reword: Callable[[str], str] = str  # for the game's messages, and never for a player's line
        self._me = me
        self._lines: deque[_Line] = deque(maxlen=KEPT_LINES)
        self._bubbles: dict[str, tuple[str, float]] = {}  # by player: the text, and the time at which it disappears
        self._sent: deque[str] = deque(maxlen=100)  # the latest first
        self._recalled, self._unsent = -1, ""  # the index in `_sent` being shown, and the draft that it replaced
        self._offered: list[Suggestion] = []  # the suggestions that Tab is cycling through
        self._scrollback = 0  # lines
        self._time = 0.0

    @property
    def speech(self) -> dict[str, str]:
        """The text of each player's speech bubble."""
        self._bubbles = {name: it for name, it in self._bubbles.items() if self._time < it[1]}
        return {name: text for name, (text, _) in self._bubbles.items()}

    def receive(self, line: Chat) -> None:
        if line.name is None:
            self.add(line.text)
        elif line.to:
            who = f"You whisper to {line.to}" if line.name == self._me else f"{line.name} whispers"
            self._add(f"{who}: {line.text}", LILAC, SHADE)
        else:
            self._add(f"{line.name}: {line.text}", PAPER, SHADE)
            shown = line.text if len(line.text) <= MAX_BUBBLE_CHARACTERS else line.text[:MAX_BUBBLE_CHARACTERS] + "…"
            self._bubbles[line.name] = (shown, self._time + 4 + len(shown) / 15)

    def add(self, text: str) -> None:
        """Show a message from the game. It is marked, so that no player's line can pass for one."""
        for line in text.splitlines():
            self._add(line, GOLD, SHADE, "· ")

    def warn(self, text: str) -> None:
        self._add(text, PAPER, ALARM, "! ")

    def open(self, text: str = "") -> None:
        self.draft.set_text(text)
        self.draft.open()
        self._recalled, self._scrollback = -1, 0

    def close(self) -> str:
        """Close the text input, and return what had been typed."""
        line, self._scrollback = self.draft.text.strip(), 0
        self.draft.close(clear=True)
        return line

    def remember(self, line: str) -> None:
        if not self._sent or self._sent[0] != line:
            self._sent.appendleft(line)

    def recall(self, step: int) -> None:
        """Step through the lines that were sent: 1 for an earlier one, -1 for a later one."""
        self._unsent = self.draft.text if self._recalled < 0 else self._unsent
        self._recalled = min(max(self._recalled + step, -1), len(self._sent) - 1)
        self.draft.set_text(self._sent[self._recalled] if self._recalled >= 0 else self._unsent)

    def complete(self) -> None:
        found = self._suggestions()
        if lines := [it.line for it in found]:
            self._offered = found if len(lines) > 1 else []
            at = lines.index(self.draft.text) + 1 if self.draft.text in lines else 0
            self.draft.set_text(lines[at % len(lines)])

    def scroll(self, lines: int) -> None:
        self._scrollback = min(max(self._scrollback + lines, 0), max(len(self._lines) - 3, 0))

    def declare(self, gui: Gui, bottom: float, top: float, seconds: float) -> None:
        self._time += seconds
        width, y, is_open = min(WIDTH, gui.size[0] - 2 * MARGIN), bottom, self.draft.is_open
        if is_open:
            gui.field(self.draft, Area(MARGIN, y, width, 28), "Say something, or type / for commands")
            y = self._declare_suggestions(gui, y + 32, width)
            if self._scrollback:
                y = gui.caption(f"↓ {self._scrollback} newer", MARGIN, y, size=9, ink=MUTED).top + 2
        else:  # out of the middle third of the picture, where the player and the crosshair are
            beside = gui.size[0] // 3 - MARGIN
            width = min(width, max(beside, MIN_CLOSED_WIDTH))
            top = top if width <= beside else min(top, gui.size[1] * 0.4)
        lines = islice(reversed(self._lines), self._scrollback, None)
        due = list(lines if is_open else takewhile(lambda line: self._time < line.until, lines))
        for count, (text, ink, background, _, sign) in enumerate(due):
            if y > top:
                break
            if count == (SHOWN_LINES_WHILE_OPEN if is_open else SHOWN_LINES):
                how = "Page Up or the wheel scrolls" if is_open else "open the chat, and scroll"
                gui.caption(f"↑ {len(due) - count} more: {how}", MARGIN, y, size=9, ink=MUTED, max_top=top)
                break
            text = sign + self.reword(text) if sign else text
            y = (
                gui.text(
                    text, MARGIN, y, width=width, ink=ink, background=background, max_top=top if count else None
                ).top
                + 2
            )

    def _declare_suggestions(self, gui: Gui, y: float, width: float) -> float:
        found = self._suggestions()
        at = next((at for at, it in enumerate(found) if it.line == self.draft.text), 0)
        for it in reversed(found[max(at - MAX_SUGGESTIONS + 1, 0) :][:MAX_SUGGESTIONS]):
            gui.rect(row := Area(MARGIN, y, width, 22), BACKDROP, radius=4)
            gui.line(
                f"› {it.shown}" if it is found[at] else it.shown, row, size=10, ink=GOLD if it is found[at] else MUTED
            )
            y = row.top
        return y + 4 * bool(found)

    def _suggestions(self) -> list[Suggestion]:
        is_cycling = any(it.line == self.draft.text for it in self._offered)
        return self._offered if is_cycling else suggestions(self.draft.text, self.vocabulary)

    def _add(self, text: str, ink: Colour, background: Colour, sign: str = "") -> None:
        self._lines.append(_Line(text, ink, background, self._time + SHOWN_SECONDS, sign))
        self.scroll(bool(self._scrollback))
