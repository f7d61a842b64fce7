"""How the keepers' questions, orders and changes travel between nodes."""

from collections.abc import Sequence
from types import NoneType
from typing import Any, NamedTuple, get_args

from warpgarden_shared.errors import Code
from warpgarden_shared.protocol import records

from ..keeper_channel.changes import ZoneChange
from ..keeper_channel.edit_requests import EditResult
from ..keeper_channel.keeper_requests import Order, Question, ZoneState
from ..usage import Seconds
from ..workers import Workers

LARGE_BYTES = 8_000  # past which a value is decoded off the tick

_KINDS: Sequence[type] = (*get_args(Question | Order | ZoneChange), ZoneState, EditResult, NoneType, bool, int, str)
_TYPES = {it.__name__: it for it in _KINDS}


class Packed(NamedTuple):
    """A value that stays packed until whoever needs it decodes it."""

    kind: str
    data: bytes

    @classmethod
    def of(cls, value: object) -> "Packed":
        return cls(type(value).__name__, records.pack(value))

    def decoded(self) -> Any:
        return records.decode(_TYPES[self.kind], records.unpack(self.data))

    async def decoded_on(self, workers: Workers) -> Any:
        return await workers.run(self.decoded) if len(self.data) > LARGE_BYTES else self.decoded()


class Ask(NamedTuple):
    """A question for a keeper on another node, which gives an `Answer`."""

    zone: str
    question: Packed


class Answer(NamedTuple):
    value: Packed | None  # None if that node is not, or is no longer, the zone's keeper, or if it refuses
    refusal: tuple[Code, str, str] | None = None
    spent: Seconds = Seconds()  # which counts against the player who asked


class Tell(NamedTuple):
    """An order for one keeper on another node or, with no zone, for all that are there."""

    zone: str | None
    order: Packed


class Changed(NamedTuple):
    """A change that a keeper has published."""

    zone: str
    number: int
    change: Packed
