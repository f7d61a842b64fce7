"""Text that runs from right to left: the order of a line's runs, and the joining of Arabic letters.

The order is the heart of Unicode's bidirectional algorithm, without its overrides, which plain text cannot have.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import chain, groupby, pairwise
from typing import TypeVar

Run = TypeVar("Run")

_NUMBER = re.compile(r"\d+(?:[.,:/]\d+)*%?")
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
_LAM_ALEF = re.compile("\u0644[\u0622\u0623\u0625\u0627]")
_TATWEEL = "\u0640"  # a stroke that joins on both sides, and has no forms


def is_right_to_left(text: str) -> bool:
    """A text takes the direction of its first letter."""
    return next((it for it in map(_direction, text) if it is not None), False)


def levels_of(line: str, *, right_to_left: bool) -> list[int]:
    """For each character, how deeply it is nested in text of the other direction. Odd levels run to the left."""
    digits = {index for number in _NUMBER.finditer(line) for index in range(*number.span())}
    directions: list[bool | None] = []
    last = right_to_left
    for index, char in enumerate(line):
        follows = index in digits or (is_mark(char) and directions[-1:] != [None])
        directions.append(direction := last if follows else _direction(char))
        last = last if direction is None else direction
    levels, before = [], right_to_left
    for index, direction in enumerate(directions):
        if direction is None:  # a space or a sign goes with its neighbours if they agree
            after = next((it for it in directions[index:] if it is not None), right_to_left)
            leftward = before if before == after else right_to_left
        else:
            leftward = before = direction
        levels.append(1 + (index in digits) if leftward else 2 * right_to_left)
    return levels


def in_visual_order(runs: Sequence[tuple[int, Run]]) -> list[tuple[int, Run]]:
    """Runs, each after its level, as they stand from left to right."""

    def reversed_from(level: int, ordered: Sequence[tuple[int, Run]]) -> list[tuple[int, Run]]:
        groups = groupby(ordered, key=lambda run: run[0] >= level)
        return [run for is_nested, group in groups for run in list(group)[:: -1 if is_nested else 1]]

    return reversed_from(1, reversed_from(2, runs))


def shaped_by_hand(run: str) -> str:
    """A right-to-left run, for a layout that can only put one character to the right of another."""
    letters: list[str] = []  # each with its marks
    for char in _LAM_ALEF.sub(lambda pair: _forms()[pair[0]]["isolated"], run):
        if letters and is_mark(char):
            letters[-1] += char
        else:
            letters.append(char)
    forms = [_forms().get(unicodedata.normalize("NFKC", it[0]), {}) for it in letters]
    joins = [False, *("initial" in a and "final" in b for a, b in pairwise(forms)), False]
    shaped = [
        form.get((("isolated", "initial"), ("final", "medial"))[before][after], letter[0]) + letter[1:]
        for letter, form, before, after in zip(letters, forms, joins, joins[1:], strict=False)
    ]
    return "".join(reversed(shaped)).translate(_MIRRORED)


def is_mark(char: str) -> bool:
    """Whether it belongs to the character before it, as an accent or a joiner does."""
    return unicodedata.category(char) in ("Mn", "Mc", "Me", "Cf")


def _direction(char: str) -> bool | None:
    return {"L": False, "R": True, "AL": True}.get(unicodedata.bidirectional(char))


@cache
def _forms() -> dict[str, dict[str, str]]:
    """For each Arabic letter or ligature, its shapes by their place in a word, from Unicode's presentation forms."""
    forms = {_TATWEEL: dict.fromkeys(("isolated", "initial", "medial", "final"), _TATWEEL)}
    for char in map(chr, chain(range(0xFB50, 0xFC00), range(0xFE80, 0xFEFD))):
        if decomposition := unicodedata.decomposition(char):
            place, *codes = decomposition.split()
            forms.setdefault("".join(chr(int(code, 16)) for code in codes), {})[place.strip("<>")] = char
    return forms
