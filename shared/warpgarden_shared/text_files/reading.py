"""From a file's bytes to a model. Each refusal's message reads on from the file's name."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ..errors import Refused, dotted, reason
from . import slips
from .places import KeyPath, KeyReader, place_of, shown

Model = TypeVar("Model", bound=BaseModel)

MEND = "Mend it and try again."
REPEATED = object()  # the value of a JSON key that is given twice, differently

# Pydantic's words for these are Python's.
_REWORDED = {
    "missing": "it is missing",
    "model_type": "it should be a table of keys and values",
    "dict_type": "it should be a table of keys and values",
    "too_long": "it has {actual_length} entries, and the most is {max_length}",
    "too_short": "it has {actual_length} entries, and the least is {min_length}",
    "float_type": "it should be a number, with no quotes",
    "int_type": "it should be a whole number, with no quotes",
    "bool_type": "it should be true or false, with no quotes",
    "bool_parsing": "it should be true or false",
    "string_type": "it should be text in quotes",
}


class BadKey(ValueError):
    """Raised by a table's validator, to have one of its keys marked rather than the table."""

    def __init__(self, path: KeyPath, cause: str) -> None:
        super().__init__(cause)
        self.path = path


def read_json(model: type[Model], data: bytes) -> Model:
    text = text_of(data, json.detect_encoding(data))  # as json.loads does with bytes
    with _within_limits("JSON"):
        try:
            value = json.loads(text, object_pairs_hook=_object)
        except json.JSONDecodeError as error:
            raise _malformed("JSON", text, *slips.explained(slips.JSON, text, error.pos, error.msg)) from None
    return _validated(model, value, text, _json_key)


def read_toml(model: type[Model], data: bytes) -> Model:
    text = text_of(data)
    return _validated(model, parse_toml(text), text, _toml_key)


def parse_toml(text: str) -> dict[str, Any]:
    with _within_limits("TOML"):
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            message, _, place = str(error).rpartition(" (at ")  # it has no attributes for them before Python 3.14
            at = len(text)
            if numbers := [int(it) for it in re.findall(r"\d+", place)]:
                at = sum(len(line) + 1 for line in text.split("\n")[: numbers[0] - 1]) + numbers[1] - 1
            raise _malformed("TOML", text, *slips.explained(slips.TOML, text, at, message)) from None


def at_toml_key(refusal: Refused, data: bytes, *path: str) -> Refused:
    """A refusal of something in a file that was read well, with that key's line."""
    text = text_of(data)
    at = place_of(path, text, _toml_key)
    return refusal if at is None else Refused(refusal.code, _at(refusal.cause, text, at), refusal.remedy)


def text_of(data: bytes, encoding: str = "utf-8-sig") -> str:
    try:
        return _with_newlines(data.decode(encoding))
    except UnicodeDecodeError as error:
        text, before = (
            _with_newlines(it.decode(error.encoding, "replace")) for it in (error.object, error.object[: error.start])
        )
        raise Refused("invalid", _at("it is not UTF-8 text", text, len(before)), "Save it as UTF-8.") from None


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    table: dict[str, object] = {}
    for key, value in pairs:
        table[key] = value if key not in table or table[key] == value else REPEATED
    return table


def _json_key(written: str) -> list[str]:
    return [json.loads(written) if "\\" in written else written[1:-1]]


def _toml_key(written: str) -> list[str]:
    parts, table = list[str](), tomllib.loads(f"{written} = 0")
    while table:
        ((part, table),) = table.items()
        parts.append(part)
    return parts


@contextmanager
def _within_limits(language: str) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise Refused("invalid", f"it is not valid {language}: its brackets are nested too deeply.", MEND) from None
    except ValueError:
        raise Refused("invalid", f"it is not valid {language}: a number has thousands of digits.", MEND) from None


def _malformed(language: str, text: str, cause: str, at: int) -> Refused:
    return Refused("invalid", _at(f"it is not valid {language}: {cause}", text, at), MEND)


def _at(cause: str, text: str, at: int | None) -> str:
    cause = cause.removesuffix(".")
    return f"{cause}." if at is None else f"{cause}. See {shown(text, at)}."


def _validated(model: type[Model], value: object, text: str, read_key: KeyReader) -> Model:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        # A misspelt key comes first, since it is why the right one is missing.
        problem = min(error.errors(include_url=False), key=lambda it: it["type"] != "extra_forbidden")
    location, raised = problem["loc"], problem.get("ctx", {}).get("error")
    if isinstance(raised, BadKey):
        location += raised.path
    path = _existing(location, value)
    of_key = problem["type"] == "extra_forbidden" or "[key]" in location or isinstance(raised, BadKey)
    at = place_of(path, text, read_key, of_key=of_key) if path else None
    where = dotted((*path, location[-1]) if problem["type"] == "missing" else path)
    words = _REWORDED.get(problem["type"])
    cause = words.format_map(problem.get("ctx", {})) if words else reason(problem)
    raise Refused("invalid", _at(f"{where}: {cause}" if where else cause, text, at), MEND)


def _existing(location: KeyPath, value: Any) -> KeyPath:
    """The steps of pydantic's location that are in the file. The rest are missing, or name a member of a union."""
    path: KeyPath = ()
    for step in location:
        if step in (value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()):
            path, value = (*path, step), value[step]
    return path
