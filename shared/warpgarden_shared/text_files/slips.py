"""What someone did to make a parser stop. A parser only says what it expected instead."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

LOOK_BACK = 200  # characters


class Slip(NamedTuple):
    """Its patterns are for the text up to where the parser stopped, and from there on. The first moves the mark."""

    before: str
    after: str
    cause: str


_CURLY = 'a curly quote; type a straight one (")'
_COMMON = (
    Slip("", "[“”„‘’«»]", _CURLY),
    Slip("", "```", "a Markdown fence; remove its line"),
    Slip("", r"\x00", "a zero byte, as in UTF-16; save it as UTF-8"),
    Slip(r"(?<=\d)", r",\d", "a decimal comma; write a point"),
    Slip("", r"(?=(?i:true|false)\b)(?!true|false)", "true and false are written in small letters"),
    Slip("", r"[-+]?\.\d", "a number needs a digit before its point"),
)
_CLOSING_CURLY = Slip(r'(?<=[^\s"])[“”][^“”\n]*', "", _CURLY)
_BACKSLASH = "a backslash in quotes must be doubled; in a path, / will do"

JSON = (
    Slip(r"(?<=\d),", r"\d", "a decimal comma; write a point"),
    Slip(r",\s*", r"[\]}]", "a comma after the last entry; remove it"),
    Slip("", r",\s*[\]}]", "a comma after the last entry; remove it"),  # where Python stops from 3.13 on
    Slip("", r"//|/\*|#", "a comment, and JSON has none; remove it"),
    Slip("", r"(?i:none|null|nil)\b", "no value is written null"),
    Slip("", "'", 'a single quote; type a double one (")'),
    Slip("", r"\\", _BACKSLASH),
    *_COMMON,
    _CLOSING_CURLY,
    Slip(r"(?<=[\s:,\[])-?\d[\d.]*", r"[\w.]", "a number is written like 0.5 or -12, with no unit"),
    Slip(r"(?<=[{,:\[])\s*", r"[^\W\d]", 'text needs double quotes (") around it'),
)
TOML = (
    Slip(r",\s*", "}", "a comma after the last entry between { and }; remove it"),
    Slip("", r"//|/\*|;", "a comment starts with #"),
    Slip(r"(?<==)[ \t]*", r"#[0-9a-fA-F]{3}", 'a colour needs quotes (") around it'),
    Slip(r"(?<==)[ \t]*", r"\n|#|\Z", "the value is missing"),
    Slip("", ":", "a key and its value have = between them"),
    Slip(r'\\[^\\"]?', "", _BACKSLASH),
    *_COMMON,
    _CLOSING_CURLY,
    Slip(r"(?<=[\s=,\[])-?\d[\d.]*", r"[\w.%]", "a number is written like 0.5 or -12, with no unit"),
    Slip(r"(?<=[=\[,])[ \t]*", r"[^\W\d]", 'text needs quotes (") around it, unless it is true or false'),
)

# The start of a parser's own message, for the faults that it does know.
_REWORDED = {
    "Expecting ',' delimiter": "a comma or a closing bracket is missing",
    "Expecting ':' delimiter": "a colon is missing",
    "Expecting property name": "a key in double quotes should come next",
    "Expecting value": "a value should come next",
    "Extra data": "there is more after the last closing bracket",
    "Invalid control character": "a closing quote is missing, or there is a tab within quotes",
    "Unterminated string": "a closing quote is missing",
    "Illegal character '\\n'": "a closing quote is missing",
    'Expected "\'"': "a closing quote is missing",
    "Cannot overwrite a value": "this key is given twice",
    "Duplicate inline table key": "this key is given twice",
    "Cannot declare": "this table is given twice",
    "Unclosed array": "a comma or a ] is missing",
    "Unclosed inline table": "a comma or a } is missing; what is between { and } stays on one line",
    "Invalid statement": "a line is a key = value, a [table] or a # comment",
    "Expected newline": "there is more on the line after its value",
}


def explained(slips: Iterable[Slip], text: str, at: int, message: str) -> tuple[str, int]:
    """The cause of a parser's message, and the place to mark."""
    if not text.strip():
        return "it is empty", 0
    for slip in slips:
        before = re.compile(rf"(?:{slip.before})\Z").search(text, max(at - LOOK_BACK, 0), at)
        if before and re.compile(slip.after).match(text, at):
            return slip.cause, at - len(before[0].lstrip())
    if (char := text[at : at + 1]) > "~" and not char.isalnum():
        name = unicodedata.name(char, "character").lower()
        return f"a {name} (U+{ord(char):04X}); remove it, or type the plain character", at
    cause = next((words for start, words in _REWORDED.items() if message.startswith(start)), None)
    if not text[at:].strip():
        return cause or "it ends too soon", len(text.rstrip())
    return cause or message[:1].lower() + message[1:100], at
