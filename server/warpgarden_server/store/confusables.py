"""Names that look alike, by the confusables of Unicode's technical standard 39."""

import unicodedata
from functools import cache

from warpgarden_shared.text import name_key

_DIRECTION_MARK = "\u200e"  # which the library's table has around right-to-left letters


def skeletons(name: str) -> tuple[str, str]:
    """Two names look alike if they share one of these: the name as it is written, and in lower case.

    Both are needed, since a Cyrillic capital may pass for a Latin one while their small letters differ, or the reverse.
    """
    return _skeleton(name_key(_skeleton(name))), _skeleton(name_key(_skeleton(name_key(name))))


def _skeleton(text: str) -> str:
    prototypes = _prototypes()
    return "".join(prototypes.get(char, char) for char in unicodedata.normalize("NFD", text))


@cache
def _prototypes() -> dict[str, str]:
    """The library lists each pair both ways round. A prototype is the one that several others point to."""
    from confusable_homoglyphs.confusables import confusables_data  # here, since it is slow to import

    alike = {
        char.strip(_DIRECTION_MARK): [other["c"].strip(_DIRECTION_MARK) for other in others]
        for char, others in confusables_data.items()
    }
    pairs = ((char, others[0]) for char, others in alike.items() if len(others) == 1)
    return {
        char: unicodedata.normalize("NFD", other)
        for char, other in pairs
        if len(alike[other]) > 1 or (len(char), char) < (len(other), other)
    }
