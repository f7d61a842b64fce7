"""Rewrite the reference half of docs/reference/protocol.md from the table of messages."""

import inspect
import types
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel

from warpgarden_shared.geometry import XYZ, XYZW, Quat, Vec
from warpgarden_shared.protocol import notifications, records, requests
from warpgarden_shared.protocol.results import Welcome

PAGE = Path(__file__).parent.parent / "docs" / "reference" / "protocol.md"
MARK = "<!-- scripts/protocol_page.py writes the rest of this page. -->\n"

PLAIN = {bool: "bool", int: "int", float: "number", str: "text", bytes: "bin", type(None): "nil", Any: "any"}
BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<", "min_length": "length ≥", "max_length": "length ≤"}
CALLERS = {"stranger": "before `hello` has succeeded", "anyone": "after `hello`", "avatar": "only with an avatar"}


class Reference:
    def __init__(self) -> None:
        self._records: list[type] = [Welcome]

    def lines(self) -> Iterator[str]:
        yield "\n## From the client"
        for name, method in requests.METHODS.items():
            result = self._type(method.result or type(None))
            shape = "A notification" if method.params is requests.Step else f"A request, answered with {result}"
            rate = f", within `{method.budget}_per_second`" if method.budget else ""
            yield from self._section(f"`{name}`", method.params, f"{shape}. Allowed {CALLERS[method.caller]}{rate}.")
        yield "\n## From the server\n\nAll are notifications."
        for name, notification in notifications.NOTIFICATIONS.items():
            yield from self._section(f"`{name}`", notification)
        yield "\n## Types"
        for record in self._records:  # which grows as types name others
            shape = "A map." if issubclass(record, BaseModel) else "An array, in this order."
            yield from self._section(record.__name__, record, shape)

    def _section(self, title: str, record: type, shape: str = "") -> Iterator[str]:
        summary = " ".join(inspect.cleandoc(vars(record).get("__doc__") or "").split())
        yield f"\n### {title}\n\n" + f"{summary} {shape}".strip()
        hints = typing.get_type_hints(record, include_extras=True) | records.field_types(record)
        names = record.model_fields if issubclass(record, BaseModel) else records.field_names(record)
        optional = getattr(record, "_field_defaults", {}) if title.startswith("`") else {}
        if names:
            yield "\n| Field | Type |\n|---|---|"
        for name in names:
            default = (
                f"; `{str(optional[name]).lower().replace('none', 'nil')}` if left off the end"
                if name in optional
                else ""
            )
            yield f"| `{name}` | {self._type(hints[name])}{default} |"

    def _type(self, hint: Any) -> str:
        origin, arguments = get_origin(hint), get_args(hint)
        hint = {Vec: XYZ, Quat: XYZW}.get(hint, hint)
        if hint in (XYZ, XYZW):
            return "`[x, y, z]`" if hint == XYZ else "`[x, y, z, w]`"
        if origin is Annotated:
            rules = [rule for field in arguments[1:] for rule in getattr(field, "metadata", ())]
            bounds = [f"{sign} {getattr(it, key)}" for it in rules for key, sign in BOUNDS.items() if hasattr(it, key)]
            return self._type(arguments[0]) + (f" ({', '.join(bounds)})" if bounds else "")
        if origin in (typing.Union, types.UnionType):
            return " or ".join(map(self._type, arguments))
        if origin is Literal:
            return " or ".join(f'`"{value}"`' for value in arguments)
        if origin is tuple and arguments[-1] is Ellipsis:
            return f"array of {self._type(arguments[0])}"
        if origin is tuple:
            return f"[{', '.join(map(self._type, arguments))}]"
        if origin is dict:
            return "map"
        if hint in PLAIN:
            return PLAIN[hint]
        if hint not in self._records:
            self._records.append(hint)
        return f"[{hint.__name__}](#{hint.__name__.lower()})"


def page() -> str:
    introduction, _, _ = PAGE.read_text(encoding="utf-8").partition(MARK)
    return introduction + MARK + "\n".join(Reference().lines()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
