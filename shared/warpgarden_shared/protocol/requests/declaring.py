"""How a request is declared, and the types of field that many share."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import Field

from ...text import MAX_LINE_LENGTH
from ..rate_limits import Budget

Natural = Annotated[int, Field(strict=True, ge=0, lt=2**53)]
Word = Annotated[str, Field(strict=True, max_length=100)]
TextLine = Annotated[str, Field(strict=True, max_length=MAX_LINE_LENGTH)]

Request = tuple[Any, ...]
Caller = Literal["stranger", "anyone", "avatar"]  # before hello, after it, or after it with an avatar

R = TypeVar("R", bound=Request)


class Method(NamedTuple):
    params: type[Any]
    result: Any  # the type of what the response holds
    caller: Caller
    budget: Budget | None  # the rate that it counts against, besides that of all messages
    acts: bool  # whether it acts in the world, and so waits for the movement commands that were sent before it


_declared: dict[str, Method] = {}
METHODS: Mapping[str, Method] = MappingProxyType(_declared)


def request(
    name: str, result: Any = None, *, caller: Caller = "anyone", budget: Budget | None = None, acts: bool = True
) -> Callable[[type[R]], type[R]]:
    """Declare a request. Its name on the wire is written out, so that renaming the class changes nothing."""

    def declare(params: type[R]) -> type[R]:
        _declared[name] = Method(params, result, caller, budget, acts)
        return params

    return declare
