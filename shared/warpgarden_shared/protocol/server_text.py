"""Text from a server, made fit to print: with no escapes, and cut to a length that no honest line reaches."""

from typing import Annotated

from pydantic import AfterValidator

from ..text import plain

MAX_LINE_CHARACTERS = 2_000  # the kind of a stored item can take 1,800
MAX_REPLY_LINES = 2_000
MAX_REPLY_CHARACTERS = 200_000


def clean_line(text: str) -> str:
    if len(text) > MAX_LINE_CHARACTERS:
        text = _cut(text, MAX_LINE_CHARACTERS)
    return text if text.isprintable() else plain(text)  # the test is a hundred times as quick


def clean_reply(text: str) -> str:
    """Like `clean_line`, but it keeps the newlines."""
    lines = _cut(text, MAX_REPLY_CHARACTERS).split("\n")
    if len(lines) > MAX_REPLY_LINES:
        lines[MAX_REPLY_LINES - 1 :] = ["…"]
    return "\n".join(map(clean_line, lines))


def clean_value(value: object) -> object:
    """Clean all the text in a value of no declared type."""
    match value:
        case str():
            return clean_reply(value)
        case tuple():
            return tuple(map(clean_value, value))
        case dict():
            return {clean_value(key): clean_value(inner) for key, inner in value.items()}
    return value


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


Line = Annotated[str, AfterValidator(clean_line)]
