"""Rewrite the second half of docs/reference/protocol.md from the declarations of the messages."""

import inspect
import json
import re
import textwrap
import types
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel

from warpgarden_shared.geometry import XYZ, XYZW, Coordinate, Quat, Vec
from warpgarden_shared.protocol import notifications, records, requests
from warpgarden_shared.protocol.results import Welcome
from warpgarden_shared.zones.catalogue import Colour
from warpgarden_shared.zones.zone import MAX_ITEMS

PAGE = Path(__file__).parent.parent / "docs" / "reference" / "protocol.md"
MARK = "<!-- scripts/protocol_page.py writes the rest of this page. -->\n"
WIDTH = 120

# The types that have a name of their own on the page.
NAMED: list[tuple[Any, str]] = [
    (bool, "boolean"),
    (int, "integer"),
    (float, "number"),
    (str, "text"),
    (bytes, "binary"),
    (type(None), "nil"),
    (requests.Natural, "natural"),
    (requests.Ids, f"one item's id, or an array of 1 to {MAX_ITEMS:,} ids"),
    (Coordinate, "number"),
    (Colour, "colour"),
    (Vec, "`[x, y, z]`"),
    (XYZ, "`[x, y, z]`"),
    (Quat, "`[x, y, z, w]`"),
    (XYZW, "`[x, y, z, w]`"),
]
LEGEND = (
    "In these tables, a *natural* is an integer from 0 to 2⁵³ - 1, and a *colour* is text of the form `#rrggbb`. "
    "*3 × number* is an array of exactly three numbers. A field with a default may be left out."
)
CALLERS = {"stranger": "It must be the first request.", "anyone": "", "avatar": "It needs an avatar."}


class Reference:
    def __init__(self) -> None:
        self._records: list[type] = [Welcome]

    def blocks(self) -> Iterator[str]:
        """The headings, paragraphs and tables, in order."""
        yield "## Requests"
        yield _paragraph(f'The client sends these. In their descriptions, "I" is the client\'s player. {LEGEND}')
        for name, method in requests.METHODS.items():
            yield from self._section(f"`{name}`", method.params, self._terms(method))
        yield "## Notifications"
        yield 'The server sends these. In their descriptions, "you" is the client\'s player.'
        for name, notification in notifications.NOTIFICATIONS.items():
            yield from self._section(f"`{name}`", notification)
        yield "## Types"
        for record in self._records:  # which grows as types name others
            form = "It is sent as a map." if issubclass(record, BaseModel) else "It is sent as an array, in this order."
            yield from self._section(record.__name__, record, form)

    def _terms(self, method: requests.Method) -> str:
        """What a request is answered with, who may send it, and how it is limited."""
        if method.params in requests.NOTIFYING:
            return f"It is sent as a notification, and has no response. {CALLERS[method.caller]}"
        waits = method.acts or method.caller == "stranger"
        rate = f"`{method.budget}_per_second`"
        if method.params is requests.Slash:
            rate = "the `budget` that [Welcome](#welcome) lists for that command"
        sentences = (
            f"Result: {self._type(method.result or type(None))}.",
            CALLERS[method.caller],
            f"It counts against {rate}." if method.budget else "",
            "" if waits else "It does not wait for earlier movement commands.",
        )
        return " ".join(filter(None, sentences))

    def _section(self, title: str, record: type, terms: str = "") -> Iterator[str]:
        yield f"### {title}"
        yield from map(_paragraph, filter(None, (_summary(record), terms)))
        hints = typing.get_type_hints(record, include_extras=True) | records.field_types(record)
        if names := list(record.model_fields if issubclass(record, BaseModel) else records.field_names(record)):
            yield _table(
                {
                    "Field": [f"`{name}`" for name in names],
                    "Type": [self._type(hints[name]) for name in names],
                    "Default": [_default(record, name) for name in names],
                    "Note": [_note(record, name) for name in names],
                }
            )

    def _type(self, hint: Any) -> str:
        origin, arguments = get_origin(hint), get_args(hint)
        if name := next((name for known, name in NAMED if hint == known), None):
            return name
        if origin is Annotated:
            bounds = _bounds([rule for field in arguments[1:] for rule in getattr(field, "metadata", ())])
            return self._type(arguments[0]) + (f" ({bounds})" if bounds else "")
        if origin in (typing.Union, types.UnionType):
            return " or ".join(map(self._type, arguments))
        if origin is Literal:
            return ("one of " if len(arguments) > 1 else "") + ", ".join(f'`"{value}"`' for value in arguments)
        if origin is tuple and arguments[-1] is Ellipsis:
            return f"array of {self._type(arguments[0]).removeprefix('one of ')}"
        if origin is tuple:
            parts = [self._type(argument) for argument in arguments]
            return f"{len(parts)} × {parts[0]}" if len(set(parts)) == 1 else f"[{', '.join(parts)}]"
        if origin is dict:
            return "map"
        if hint not in self._records:
            self._records.append(hint)
        return f"[{hint.__name__}](#{hint.__name__.lower()})"


def _summary(record: type) -> str:
    """A record's own docstring, but not the signature that Python gives one that has none."""
    text = inspect.cleandoc(vars(record).get("__doc__") or "")
    return "" if text.startswith(f"{record.__name__}(") else text


def _note(record: type, name: str) -> str:
    """The comment on the line that declares a field."""
    comment = re.search(rf"^    {name}: .*?  # (.*)", inspect.getsource(record), re.MULTILINE)
    note = re.sub(r"\bNone\b", "nil", comment[1]) if comment else ""
    return note[:1].upper() + note[1:]


def _default(record: type, name: str) -> str:
    if issubclass(record, BaseModel):
        defaults = {key: field.default for key, field in record.model_fields.items() if not field.is_required()}
    else:
        defaults = getattr(record, "_field_defaults", {})
    if name not in defaults:
        return ""
    return "nil" if defaults[name] is None else f"`{json.dumps(defaults[name], default=dict)}`"


def _bounds(rules: list[object]) -> str:
    """pydantic's constraints on a number or on a length, in words."""

    def find(key: str) -> str | None:
        return next((f"{getattr(rule, key):,}".removesuffix(".0") for rule in rules if hasattr(rule, key)), None)

    if longest := find("max_length"):
        return f"length {find('min_length')} to {longest}" if find("min_length") else f"length up to {longest}"
    if find("ge") and find("le"):
        return f"{find('ge')} to {find('le')}"
    words = {"ge": "at least", "gt": "over", "le": "at most", "lt": "under", "min_length": "length at least"}
    return ", ".join(f"{word} {find(key)}" for key, word in words.items() if find(key))


def _paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), WIDTH, break_on_hyphens=False)


def _table(columns: dict[str, list[str]]) -> str:
    """A Markdown table, without the columns that are empty."""
    filled = [[title, "---", *cells] for title, cells in columns.items() if any(cells)]
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*filled, strict=True))


def page() -> str:
    handwritten, _, _ = PAGE.read_text(encoding="utf-8").partition(MARK)
    return f"{handwritten}{MARK}\n" + "\n\n".join(Reference().blocks()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
