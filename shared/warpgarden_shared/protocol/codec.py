"""Messages to frames and back, in MessagePack-RPC's shapes."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

from pydantic import ValidationError

from ..errors import Code, Refused, TooFast, first_problem
from . import records
from .notifications import NOTIFICATIONS, Notification
from .requests import METHODS, NOTIFYING, Method, Request, Step
from .results import Welcome
from .server_text import clean_line, clean_reply, clean_value

_REQUEST, _RESPONSE, _NOTIFICATION = 0, 1, 2
_METHODS_BY_TYPE = {method.params: method for method in METHODS.values()}
_NAMES = {method.params: name for name, method in METHODS.items()} | {it: name for name, it in NOTIFICATIONS.items()}


class Malformed(Exception):
    """A frame that is no message, or a message from the server that is not as declared or defies earlier ones."""


class Call(NamedTuple):
    """A request or, with no id, a notification. Its parameters are yet to be checked."""

    id: int | None
    method: str
    params: tuple[Any, ...]


class Response(NamedTuple):
    id: int
    error: Refused | None
    result: Any


def name_of(message: type) -> str:
    return _NAMES[message]


def method_of(request: Request) -> Method:
    return _METHODS_BY_TYPE[type(request)]


def notification(message: Notification | Step, pack: Callable[[object], bytes] = records.pack) -> bytes:
    return pack((_NOTIFICATION, _NAMES[type(message)], message))


def prefix(message: type) -> bytes:
    """What every notification of that type starts with, up to its params."""
    return encode(Call(None, _NAMES[message], ()))[:-1]


def encode(message: Call | Response) -> bytes:
    if isinstance(message, Response):
        refusal = message.error
        wait = (refusal.seconds,) if isinstance(refusal, TooFast) else ()
        error = refusal and (refusal.code, refusal.cause, refusal.remedy, *wait)
        if isinstance(message.result, Welcome):  # it takes the place of the last byte, which is None
            return records.pack((_RESPONSE, message.id, error, None))[:-1] + message.result.packed()
        return records.pack((_RESPONSE, message.id, error, message.result))
    if message.id is None:
        return records.pack((_NOTIFICATION, message.method, message.params))
    return records.pack((_REQUEST, *message))


def decode(data: bytes | str) -> Call | Response:
    try:
        frame = records.unpack(data)
    except ValueError:
        raise Malformed("a message must be a binary frame of MessagePack") from None
    match frame:
        case (2, str(method), tuple(params)):
            return Call(None, method, params)
        case (0, int(request), str(method), tuple(params)):
            return Call(request, method, params)
        case (1, int(request), None, result):
            return Response(request, None, result)
        case (1, int(request), ("limit", str(cause), str(remedy), float(seconds), *_), _) if 0 <= seconds <= 1:
            return Response(request, TooFast(clean_line(cause), clean_line(remedy), seconds), None)
        case (1, int(request), (str(code), str(cause), str(remedy), *_), _):
            return Response(request, as_refusal(code, cause, remedy), None)
    raise Malformed("a message must be [0, id, method, params] or [2, method, params]")


def as_refusal(code: str, cause: str, remedy: str) -> Refused:
    """The server's refusal. Its code may be one that only a later version knows."""
    cause = clean_line(cause).strip() or "The server gave no reason."
    return Refused(cast(Code, clean_line(code)), cause, clean_line(remedy))


def as_request(call: Call) -> Request:
    """A client's call as its declared message, with every type and range checked."""
    method = METHODS.get(call.method)
    if method is None:
        raise Refused("not_found", f"There is no method {call.method[:40]!r}.")
    if (call.id is None) != (method.params in NOTIFYING):
        raise Refused("invalid", f"{call.method} must be sent as a {'request' if call.id is None else 'notification'}.")
    try:
        request: Request = records.decode(method.params, call.params)
    except ValidationError as error:
        raise Refused("invalid", f"{_problem(call.method, method.params, error)}.") from None
    return request


def as_notification(call: Call) -> Notification | None:
    """The server's notification as its declared message, or None if it is of a later version."""
    declared = NOTIFICATIONS.get(call.method)
    return _from_server(call.method, declared, call.params) if declared else None


def as_result(method: str, result: object) -> Any:
    """The result of a request, as its declared type."""
    if method not in METHODS:
        try:
            return clean_value(result)
        except RecursionError:
            raise Malformed(f"{method}: its result is nested too deeply") from None
    if METHODS[method].result is str and isinstance(result, str):
        return clean_reply(result)
    return _from_server(method, METHODS[method].result, result)


def _from_server(name: str, hint: Any, plain: object) -> Any:
    try:
        return records.decode(hint, plain, from_server=True)
    except ValidationError as error:
        raise Malformed(_problem(name, hint, error)) from None


def _problem(name: str, hint: Any, error: ValidationError) -> str:
    return clean_line(f"{name}: {first_problem(error, records.field_names(hint))}")  # it may quote what was sent
