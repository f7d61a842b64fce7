"""Values to MessagePack and back, driven by their type annotations.

A record is a named tuple or a dataclass, and travels as an array of its fields in order. A pydantic model travels as a
map. Decoding ignores trailing fields and unknown keys at every depth, and fills in fields that have a default, so
either side can add one without breaking the other.
"""

import dataclasses
from collections.abc import Callable
from functools import cache, partial, reduce
from inspect import Parameter, signature
from operator import or_
from types import GenericAlias, MappingProxyType, UnionType
from typing import Annotated, Any, Final, Union, cast, get_args, get_origin, get_type_hints

import msgpack
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, FiniteFloat, TypeAdapter

from ..geometry import XYZ, XYZW, Quat, Vec, quat, xyz, xyzw
from .server_text import Line, clean_line

MAX_SERVER_ARRAY = 100_000  # elements


def pack(value: object) -> bytes:
    data: bytes = msgpack.packb(value, default=_packable)
    return data


def packer() -> Callable[[object], bytes]:
    """Like `pack`, but quicker since it keeps its buffer. So only one thread may use it."""
    return cast(Callable[[object], bytes], msgpack.Packer(default=_packable).pack)


def unpack(data: bytes | str) -> Any:
    """Plain tuples, maps and scalars. Raises `ValueError` if the data is not one MessagePack value."""
    try:
        return msgpack.unpackb(data, use_list=False)
    except (TypeError, OverflowError) as error:
        raise ValueError(str(error)) from None


def decode(hint: Any, plain: object, *, from_server: bool = False) -> Any:
    """The value of that type, from what `unpack` gave. Raises pydantic's `ValidationError` at the first fault.

    What comes `from_server` has all its text cleaned, and is bounded even where it declares no range.
    """
    return _adapter(hint, from_server).validate_python(plain, extra="ignore")


def field_names(record: Any) -> tuple[str, ...]:
    """The fields that a record's type sends, in order; none for any other type."""
    if dataclasses.is_dataclass(record):
        return tuple(field.name for field in dataclasses.fields(record) if field.compare)
    return tuple(getattr(record, "_fields", ()))


def field_types(record: Any) -> dict[str, Any]:
    hints = get_type_hints(record, include_extras=True)
    return {
        name: get_args(hints[name])[0] if get_origin(hints[name]) is Final else hints[name]
        for name in field_names(record)
    }


_sent_fields = cache(field_names)


def _packable(value: object) -> object:
    if type(value) is Vec:
        return xyz(value)
    if type(value) is Quat:
        return xyzw(value)
    if dataclasses.is_dataclass(value):
        return [getattr(value, name) for name in _sent_fields(value.__class__)]
    if isinstance(value, BaseModel):
        return value.model_dump()
    if type(value) is MappingProxyType:
        return dict(value)
    raise TypeError(f"cannot send a {type(value).__name__}")


@cache
def _adapter(hint: Any, from_server: bool) -> TypeAdapter[Any]:
    return TypeAdapter(_on_the_wire(hint, from_server))


def _on_the_wire(hint: Any, from_server: bool) -> Any:
    """An annotation that validates the plain form of `hint`, and builds the value from it."""
    origin, arguments = get_origin(hint), get_args(hint)
    inner = partial(_on_the_wire, from_server=from_server)
    if hint is float:
        return FiniteFloat
    if hint is int and from_server:  # it could come as text, with any number of digits
        return Annotated[int, Field(ge=-(2**63), lt=2**63)]
    if hint is str and from_server:
        return Line
    if hint is Vec:
        return Annotated[XYZ, AfterValidator(lambda point: Vec(*point))]
    if hint is Quat:
        return Annotated[XYZW, AfterValidator(quat)]
    if origin is Annotated and arguments[0] is str and from_server:  # its range is that of the text as it came
        return Annotated[hint, AfterValidator(clean_line)]
    if origin is Annotated:
        return Annotated[inner(arguments[0]), *arguments[1:]]
    if origin in (Union, UnionType):
        return reduce(or_, map(inner, arguments))
    if origin is tuple and arguments[-1] is Ellipsis:
        rules = Field(fail_fast=True, max_length=MAX_SERVER_ARRAY) if from_server else Field(fail_fast=True)
        return Annotated[GenericAlias(tuple, (inner(arguments[0]), ...)), rules]
    if origin is tuple:
        return GenericAlias(tuple, tuple(map(inner, arguments)))
    if dataclasses.is_dataclass(hint) or hasattr(hint, "_fields"):
        array = GenericAlias(tuple, tuple(map(inner, field_types(hint).values())))
        return Annotated[array, BeforeValidator(_fitter(hint)), AfterValidator(lambda values: hint(*values))]
    return hint


def _fitter(record: Any) -> Callable[[object], object]:
    """A function that cuts an array to a record's fields, or pads it with their defaults."""
    names, parameters = field_names(record), signature(record).parameters
    defaults = [parameters[name].default for name in names if parameters[name].default is not Parameter.empty]
    count, required, padding = len(names), len(names) - len(defaults), unpack(pack(defaults))

    def fit(values: object) -> object:
        if not isinstance(values, tuple | list) or len(values) == count or len(values) < required:
            return values
        return (*values[:count], *padding[len(values) - required :])

    return fit
