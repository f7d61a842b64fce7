"""A line of text that is being typed, with its caret and its selection."""

import unicodedata

from warpgarden_shared.text import plain

_JOINER = "\u200d"
_SKIN_TONES = "🏻🏼🏽🏾🏿"


class TextInput:
    def __init__(self, max_length: int, text: str = "") -> None:
        self.text, self.caret = text, len(text)
        self.is_open = False
        self.first_shown = 0  # how many characters its box has scrolled past
        self._anchor: int | None = None  # the end of the selection that the caret is not at
        self.max_length = max_length

    @property
    def selection(self) -> tuple[int, int]:
        """Where it starts and ends. If nothing is selected, both are the caret."""
        anchor = self.caret if self._anchor is None else self._anchor
        return min(anchor, self.caret), max(anchor, self.caret)

    @property
    def selected(self) -> str:
        return self.text[slice(*self.selection)]

    def open(self) -> None:
        self.is_open = True

    def close(self, *, clear: bool = False) -> None:
        self.is_open, self._anchor = False, None
        if clear:
            self.set_text("")

    def set_text(self, text: str) -> None:
        self.text = text[: self.max_length]
        self.move_to(len(self.text))

    def type(self, text: str) -> None:
        """Put what was typed or pasted in for the selection. Some systems send an accent or a syllable in pieces."""
        if typed := plain(" ".join(text[: 4 * self.max_length].strip("\r\n").splitlines())):
            start, end = self.selection
            before, after = self.text[:start], self.text[end:]
            before = unicodedata.normalize("NFC", before + typed)[: self.max_length - len(after)]
            self.text = before + after
            self.move_to(len(before))

    def move_to(self, at: int, *, selecting: bool = False) -> None:
        self._anchor = (self.caret if self._anchor is None else self._anchor) if selecting else None
        self.caret = min(max(at, 0), len(self.text))

    def select(self, start: int, end: int) -> None:
        self.move_to(start)
        self.move_to(end, selecting=True)

    def select_word(self) -> None:
        """Select the word that the caret is in or beside."""
        start = end = self.caret
        while self._is_in_word(start - 1):
            start -= 1
        while self._is_in_word(end):
            end += 1
        self.select(start, end)

    def erase(self, by: int) -> None:
        """Take out the selection, or else that many characters after the caret or, if negative, before it."""
        start, end = self.selection if self.selected else sorted((self.caret, max(self.caret + by, 0)))
        self.text = self.text[:start] + self.text[end:]
        self.move_to(start)

    def next_letter(self, way: int) -> int:
        """The place one letter after the caret or, with -1, before it. Accents and an emoji's parts go with it."""
        at = min(max(self.caret + way, 0), len(self.text))
        while self.is_inside_letter(at):
            at += way
        return at

    def next_word(self, way: int) -> int:
        """The end of the word after the caret or, with -1, the start of the one before it."""
        at, behind = self.caret, way < 0
        while 0 <= at - behind < len(self.text) and not self._is_in_word(at - behind):
            at += way
        while self._is_in_word(at - behind):
            at += way
        return at

    def is_inside_letter(self, at: int) -> bool:
        if not 0 < at < len(self.text):
            return False
        before, char = self.text[at - 1], self.text[at]
        return _JOINER in (before, char) or char in _SKIN_TONES or unicodedata.category(char) in ("Mn", "Me")

    def _is_in_word(self, index: int) -> bool:
        if not 0 <= index < len(self.text):
            return False
        return self.text[index] in "_'’" or unicodedata.category(self.text[index])[0] in "LMN"
