"""What downloads and uploads have in common: their rates, and reading and answering the client's records."""

import asyncio
from time import monotonic
from typing import Any

from warpgarden_shared.core.token_bucket import TokenBucket
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import codec, records
from warpgarden_shared.protocol.transfer import CHUNKS_PER_SECOND

from ..sides.side import Side

ALL_CHUNKS_PER_SECOND = 500  # of all players together, which leaves most of the loop's time to the tick


class ChunkRates:
    """A player's rate is shared by all their sessions. Whoever is past it waits."""

    def __init__(self) -> None:
        self._all = TokenBucket(ALL_CHUNKS_PER_SECOND, ALL_CHUNKS_PER_SECOND / 10, monotonic())
        self._own: dict[str, TokenBucket] = {}

    async def take(self, name: str) -> None:
        if name not in self._own:
            now = monotonic()
            self._own = {other: bucket for other, bucket in self._own.items() if not bucket.is_full(now)}
            self._own[name] = TokenBucket(CHUNKS_PER_SECOND, CHUNKS_PER_SECOND, now)
        for bucket in (self._own[name], self._all):
            bucket.borrow(now := monotonic(), 1)
            await asyncio.sleep(bucket.seconds_until(now, 0))


async def read_record(side: Side, hint: Any) -> Any:
    try:
        return records.decode(hint, records.unpack(await side.receive()))
    except ValueError:
        raise Refused("invalid", "Bad message: it is not what this side connection takes.") from None


def answer(side: Side, result: object) -> None:
    side.write(codec.encode(codec.Response(0, None, result)))


def refuse(side: Side, refusal: Refused) -> None:
    side.write(codec.encode(codec.Response(0, refusal, None)))
