"""A JSON object that may have other programs' keys, though not a slip for one of its own."""

from difflib import SequenceMatcher
from functools import cache
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, model_validator

from ..text import name_key
from .reading import REPEATED, BadKey

ALIKE = 0.65  # of two keys' letters; two swapped among three give 0.67


class OpenModel(BaseModel):
    model_config = ConfigDict(extra="allow")

    # Other words for its keys. A synonym may be another program's key, so it is a slip only if its value fits ours.
    long_forms: ClassVar[dict[str, str]] = {}
    synonyms: ClassVar[dict[str, str]] = {}

    @model_validator(mode="before")
    @classmethod
    def _has_no_slips(cls, table: object) -> object:
        if not isinstance(table, dict):
            raise ValueError("expected keys and values between { and }")
        known = _keys(cls)
        for key, value in table.items():
            if key not in known:
                if meant := cls._meant_by(name_key(key).strip(), value, table):
                    raise BadKey((key,), f'there is no such key; write "{meant}"')
            elif value is REPEATED:
                raise BadKey((key,), "this key is given twice; remove one")
        return table

    @classmethod
    def _meant_by(cls, key: str, value: object, table: dict[str, object]) -> str | None:
        for own in _keys(cls):
            if key == own.casefold():
                return own
            if own not in table and cls.long_forms.get(key) == own:
                return own
            if own not in table and (cls.synonyms.get(key) == own or _is_typo(key, own)) and _fits(cls, own, value):
                return own
        return None


def _is_typo(key: str, own: str) -> bool:
    return key[:1] == own[0] and abs(len(key) - len(own)) <= 1 and SequenceMatcher(None, key, own).ratio() > ALIKE


def _fits(model: type[BaseModel], key: str, value: object) -> bool:
    try:
        return _adapter(model, key).validate_python(value) is not None
    except ValidationError:
        return False


@cache
def _keys(model: type[BaseModel]) -> tuple[str, ...]:
    return tuple(model.model_fields)


@cache
def _adapter(model: type[BaseModel], key: str) -> TypeAdapter[Any]:
    field = model.model_fields[key]
    return TypeAdapter(field.rebuild_annotation())
