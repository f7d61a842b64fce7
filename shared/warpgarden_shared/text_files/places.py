"""Places in a file's text: finding a key's, which neither `json` nor `tomllib` keeps, and showing one."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

KeyPath = tuple[str | int, ...]
KeyReader = Callable[[str], Sequence[str]]  # from a key as it is written to its parts; only TOML's have several

MARK = "▶"
SHOWN = 30  # characters on each side of the mark, since a minified file is one line

_STRING = r'"(?:[^"\\]|\\.)*+"' + r"|'[^']*+'"
_LONG_STRING = r'"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}' + r"|'''.*?'{3,5}"
_KEY = rf"(?:{_STRING}|[\w-]++)(?:[ \t]*+\.[ \t]*+(?:{_STRING}|[\w-]++))*+"
_GAP = re.compile(r"(?:[\s,]|#.*)*+")
_HEADER = re.compile(rf"\[(?P<array>\[?)\s*(?P<key>{_KEY})\s*\]\]?")
_ASSIGNMENT = re.compile(rf"(?P<key>{_KEY})\s*[=:]\s*")
_SCALAR = re.compile(rf"{_LONG_STRING}|{_STRING}|[^,\]}}#\n]+", re.DOTALL)


def shown(text: str, at: int) -> str:
    """Such as: line 3, column 9: `price = ▶"ten"`."""
    start = text.rfind("\n", 0, at) + 1
    before, after = text[start:at].lstrip(), text[at:].partition("\n")[0]
    before = f"…{before[-SHOWN:]}" if len(before) > SHOWN else before
    after = f"{after[:SHOWN]}…" if len(after) > SHOWN else after
    line = text.count("\n", 0, at) + 1
    return f"line {line}, column {at - start + 1}: `{before}{MARK}{after}`"


def place_of(path: KeyPath, text: str, read_key: KeyReader, *, of_key: bool = False) -> int | None:
    """Where a value, or its key, starts in valid JSON or TOML. Of a key that is given twice, the second."""
    wanted, exact, within = list(path), None, None
    for found, key_at, value_at in _values(text, read_key):
        if found == wanted:
            exact = key_at if of_key else value_at
        elif within is None and found[: len(wanted)] == wanted:  # TOML makes a table by naming a key in it
            within = key_at
    return within if exact is None else exact


def _values(text: str, read_key: KeyReader) -> Iterator[tuple[list[str | int], int, int]]:
    """The path of each value, with the places of its key and of itself. The next step changes that list."""
    path: list[str | int] = []
    table_depth, table_counts = 0, Counter[KeyPath]()
    brackets: list[tuple[int, int | None]] = []  # for each that is open: its path's length and, of a list, its count
    at = 0
    while (gap := _GAP.match(text, at)) and (at := gap.end()) < len(text):
        if text[at] in "]}":
            brackets.pop()
            at += 1
            continue
        if not brackets and (header := _HEADER.match(text, at)):
            path = _table(read_key(header["key"]), table_counts, is_array=bool(header["array"]))
            yield path, at, at
            table_depth, at = len(path), header.end()
            continue
        key_at, (depth, count) = at, brackets[-1] if brackets else (table_depth, None)
        if count is not None:
            path[depth:], brackets[-1] = [count], (depth, count + 1)
        elif assignment := _ASSIGNMENT.match(text, at):
            path[depth:], at = read_key(assignment["key"]), assignment.end()
        yield path, key_at, at
        if text[at] in "[{":
            brackets.append((len(path), 0 if text[at] == "[" else None))
            at += 1
        else:
            at = scalar.end() if (scalar := _SCALAR.match(text, at)) else at + 1


def _table(keys: Sequence[str], counts: Counter[KeyPath], *, is_array: bool) -> list[str | int]:
    """The path that a TOML header opens. `counts` holds the length so far of each array of tables."""
    path: KeyPath = ()
    for number, key in enumerate(keys, start=1):
        path += (key,)
        if is_array and number == len(keys):
            counts[path] += 1
        if path in counts:
            path += (counts[path] - 1,)
    return list(path)
