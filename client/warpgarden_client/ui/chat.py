"""The latest lines of chat, and the line being typed."""

from collections import deque
from typing import NamedTuple

from warpgarden_shared.text import MAX_LINE_LENGTH

from .widgets import ALARM, GOLD, INK, MARGIN, PAPER, SHADE, Entry, Layer, Note

SHOWN_LINES = 8
SHOWN_SECONDS = 12.0
WIDTH = 560  # pixels
HEADROOM = 90  # pixels at the top that are left to the place and the keys


class _Line(NamedTuple):
    text: str
    note: Note
    until: float


class ChatBox:
    def __init__(self) -> None:
        self.draft = Entry(MAX_LINE_LENGTH)
        self._layer = Layer()
        self._lines: deque[_Line] = deque()
        self._entry = Note(self._layer, ink=INK, plate=PAPER)
        self._time = 0.0

    def add(self, text: str, *, speaker: str | None = None, alarm: bool = False) -> None:
        ink = PAPER if speaker or alarm else GOLD
        note = Note(self._layer, ink=ink, plate=ALARM if alarm else SHADE)
        self._lines.append(_Line(f"{speaker}: {text}" if speaker else text, note, self._time + SHOWN_SECONDS))
        if len(self._lines) > SHOWN_LINES:
            self._lines.popleft().note.delete()

    def draw(self, size: tuple[int, int], bottom: int, seconds: float) -> None:
        self._time += seconds
        width = min(WIDTH, size[0] - 2 * MARGIN)
        self._entry.write(f"> {self.draft.shown('')}" if self.draft.is_open else "", width)
        self._entry.put(MARGIN, bottom)
        y = bottom + (self._entry.height and self._entry.height + 4)
        for text, note, until in reversed(self._lines):
            note.write(text if self.draft.is_open or self._time < until else "", width)
            note.put(MARGIN, y)
            y += note.height and note.height + 2
            note.show(y <= size[1] - HEADROOM or note is self._lines[-1].note)
        self._layer.draw()
