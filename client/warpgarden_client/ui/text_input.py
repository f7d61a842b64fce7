"""A line of text that is being typed."""

import unicodedata

from warpgarden_shared.text import plain


class TextInput:
    def __init__(self, max_length: int, text: str = "") -> None:
        self.text, self.caret = text, len(text)
        self.is_open = False
        self._max_length = max_length

    def open(self) -> None:
        self.is_open = True

    def close(self, *, clear: bool = False) -> None:
        self.is_open = False
        if clear:
            self.set_text("")

    def set_text(self, text: str) -> None:
        self.text = text[: self._max_length]
        self.caret = len(self.text)

    def type(self, text: str) -> None:
        """Insert what was typed or pasted. Some systems send an accent or a syllable in pieces."""
        before, after = self.text[: self.caret], self.text[self.caret :]
        typed = plain(" ".join(text[: 4 * self._max_length].strip("\r\n").splitlines()))
        before = unicodedata.normalize("NFC", before + typed)[: self._max_length - len(after)]
        self.text, self.caret = before + after, len(before)

    def move(self, by: int) -> None:
        self.caret = min(max(self.caret + by, 0), len(self.text))

    def erase(self, by: int) -> None:
        """Take out that many characters after the caret or, if negative, before it."""
        start, end = sorted((self.caret, max(self.caret + by, 0)))
        self.text, self.caret = self.text[:start] + self.text[end:], start
