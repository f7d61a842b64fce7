"""What users may type: names, and lines that stay plain text wherever they are shown."""

import math
import re
import unicodedata

MAX_NAME_LENGTH = 24
MAX_LINE_LENGTH = 300
CONSOLE_NAME = "console"

_JOINERS = "_-.\u0f0b\u30fb\u00b7"  # the last three part Tibetan syllables, and Japanese and Chinese names
_BREAKING_CATEGORIES = frozenset({"Cc", "Cs", "Zl", "Zp"})
_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
# Letters and marks that show as nothing, with which one name could pass for another.
_INVISIBLE = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def plain(text: str) -> str:
    """Blank out whatever could break a line, drive a terminal or reverse the text around it."""
    return "".join(
        " " if unicodedata.category(char) in _BREAKING_CATEGORIES or char in _DIRECTION_OVERRIDES else char
        for char in text
    )


def clean_name(name: str) -> str:
    """Normalise the name of a player or a zone, or raise ValueError. A name is one word of a command."""
    name = unicodedata.normalize("NFKC", _INVISIBLE.sub("", unicodedata.normalize("NFKC", name))).strip()
    allowed = all(unicodedata.category(char)[0] in "LMN" or char in _JOINERS for char in name)
    if not (allowed and len(name) <= MAX_NAME_LENGTH and any(char.isalnum() for char in name)):
        raise ValueError(f"a name is 1 to {MAX_NAME_LENGTH} letters, digits, '_', '-' or '.', with no spaces")
    return name


def name_key(name: str) -> str:
    """The form in which two names are compared."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def split_slash(line: str) -> tuple[str, str]:
    """A slash command's name, in lower case, and the rest of its line. The slash itself may be left out."""
    name, *rest = line.strip().removeprefix("/").split(maxsplit=1) or [""]
    return name.lower(), "".join(rest)


def number_of(word: str) -> float:
    """NaN if it is none, which then fails any check of its range."""
    try:
        return float(word)
    except ValueError:
        return math.nan


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
