"""Messages to bytes and back, in MessagePack-RPC's shapes."""

from functools import cache
from types import GenericAlias
from typing import Any, NamedTuple

import msgpack
from pydantic import TypeAdapter, ValidationError

from ..errors import Refused, first_problem
from ..movement.step import MoveCommand
from .notifications import NOTIFICATIONS
from .requests import METHODS, VERSION, Step

_REQUEST, _RESPONSE, _NOTIFICATION = 0, 1, 2
_NAMES = {method.params: name for name, method in METHODS.items()} | {it: name for name, it in NOTIFICATIONS.items()}


class Malformed(Exception):
    """A frame that is not a message at all, so that there is nothing to answer."""


class Call(NamedTuple):
    """A request or, with no id, a notification."""

    id: int | None
    method: str
    params: tuple[Any, ...]


class Response(NamedTuple):
    id: int
    error: Refused | None
    result: Any


def name_of(message: tuple[Any, ...]) -> str:
    return _NAMES[type(message)]


def notification(message: tuple[Any, ...]) -> bytes:
    data: bytes = msgpack.packb((_NOTIFICATION, _NAMES[type(message)], message))
    return data


def prefix(message: type) -> bytes:
    """What every notification of that type starts with, up to its params."""
    return encode(Call(None, _NAMES[message], ()))[:-1]


def encode(message: Call | Response) -> bytes:
    frame: tuple[object, ...]
    if isinstance(message, Response):
        error = message.error and (message.error.code, message.error.message)
        frame = (_RESPONSE, message.id, error, message.result)
    elif message.id is None:
        frame = (_NOTIFICATION, message.method, message.params)
    else:
        frame = (_REQUEST, *message)
    data: bytes = msgpack.packb(frame)
    return data


def decode(data: bytes | str) -> Call | Response:
    try:
        frame = msgpack.unpackb(data, use_list=False)
    except (ValueError, TypeError, OverflowError):
        raise Malformed("a message must be a binary frame of MessagePack") from None
    match frame:
        case (2, str(method), tuple(params)):
            return Call(None, method, params)
        case (0, int(request), str(method), tuple(params)):
            return Call(request, method, params)
        case (1, int(request), None, result):
            return Response(request, None, result)
        case (1, int(request), (code, str(text)), _):
            return Response(request, Refused(code, text), None)
    raise Malformed("a message must be [0, id, method, params] or [2, method, params]")


def as_step(data: bytes | str) -> Step | None:
    """A short cut for the one message that comes 30 times a second. All else is left to `decode` and `validated`."""
    if not isinstance(data, bytes) or not data.startswith(_STEP_PREFIX):
        return None
    try:
        number, command = _check_step(msgpack.unpackb(data[len(_STEP_PREFIX) :], use_list=False))
    except (ValueError, TypeError, OverflowError):
        return None
    return Step(number, MoveCommand(*command))


def validated(call: Call) -> Any:
    """A client's call as its declared message, with every type and range checked."""
    method = METHODS.get(call.method)
    if method is None:
        raise Refused("not_found", f"There is no method {call.method[:40]!r}.")
    if (call.id is None) != (method.result is None):
        raise Refused("invalid", f"{call.method} must be sent as a {'request' if method.result else 'notification'}.")
    # Another version may greet with other parameters, so its number is read first.
    match call:
        case Call(method="hello", params=(int(version), *_)) if version != VERSION:
            older = "your Warpgarden" if version < VERSION else "the server"
            raise Refused(
                "version", f"The server speaks protocol {VERSION} and you speak {version}.", f"Update {older}."
            )
    try:
        return _adapter(call.method).validate_python(call.params)
    except ValidationError as error:
        raise Refused("invalid", f"{call.method}: {first_problem(error, method.params._fields)}.") from None


@cache
def _adapter(method: str) -> TypeAdapter[Any]:
    return TypeAdapter(METHODS[method].params)


_STEP_PREFIX = prefix(Step)
# A step's own annotations, as plain tuples: checking those takes half the time.
_PLAIN_COMMAND = GenericAlias(tuple, tuple(MoveCommand.__annotations__.values()))
_PLAIN_STEP: Any = GenericAlias(tuple, (Step.__annotations__["number"], _PLAIN_COMMAND))
_check_step = TypeAdapter(_PLAIN_STEP).validator.validate_python
