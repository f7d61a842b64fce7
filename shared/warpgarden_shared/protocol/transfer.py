"""What travels on the side connections "download" and "upload": a few records, and files in chunks between them."""

import math
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from ..errors import Refused
from ..models.mesh import MAX_PACKED_BYTES
from ..models.references import MAX_FILE_BYTES

MAX_BUNDLE_BYTES = MAX_FILE_BYTES + 500_000  # with the zip's own records
MIN_CHUNK_BYTES, MAX_CHUNK_BYTES = 1024, 64 * 1024
CHUNKS_PER_SECOND = 100  # for one player, each way
HASHES_AT_ONCE = 32
HASH_PATTERN = r"^[0-9a-f]{64}$"

_MIN_WINDOW, _FIRST_WINDOW, _MAX_WINDOW = 2 * MIN_CHUNK_BYTES, 8 * MIN_CHUNK_BYTES, 16 * MAX_CHUNK_BYTES
_QUEUE_SECONDS = 0.05  # that a transfer may add to the line's round trip, plus half of that round trip for jitter

Hash = Annotated[str, Field(strict=True, pattern=HASH_PATTERN)]
Download = Annotated[tuple[Hash, ...], Field(max_length=HASHES_AT_ONCE)]
MeshSize = Annotated[int, Field(strict=True, gt=0, le=MAX_PACKED_BYTES)]


class Upload(NamedTuple):
    form: Literal["bundle", "mesh"]  # a zip of a model's files, which is to be imported; or a packed mesh
    size: Annotated[int, Field(strict=True, ge=0)]

    def check_size(self) -> None:
        most = MAX_BUNDLE_BYTES if self.form == "bundle" else MAX_PACKED_BYTES
        if self.size > most:
            cause = f"That model takes {math.ceil(self.size / 10**6)} MB, and the limit is {most // 10**6} MB."
            raise Refused("limit", cause, "Make its textures smaller, or choose a simpler model.")


class Draft(NamedTuple):
    """A mesh that the server has for a while. `metres` is its longest side in its file's own units."""

    hash: Hash
    metres: Annotated[float, Field(gt=0)]
    triangles: int
    credit: str


class Window:
    """How many bytes may be under way, so that a transfer uses a line without queueing on it.

    The game's connection shares that line, and would wait behind the queue. So the window grows while chunks arrive
    about as quickly as the quickest did, and shrinks as they come later.
    """

    def __init__(self) -> None:
        self._size: float = _FIRST_WINDOW
        self._under_way = 0
        self._round_trip = math.inf  # the shortest so far

    @property
    def has_room(self) -> bool:
        return self._under_way < self._size

    @property
    def chunk_bytes(self) -> int:
        return min(max(int(self._size / 4), MIN_CHUNK_BYTES), MAX_CHUNK_BYTES)

    def sent(self, size: int) -> bool:
        """Returns whether it puts the window to the test. Small files now and then give it no reason to grow."""
        self._under_way += size
        return self._under_way >= self._size / 2 or self.chunk_bytes <= size < MAX_CHUNK_BYTES

    def arrived(self, size: int, seconds: float, was_test: bool) -> None:
        self._under_way -= size
        self._round_trip = min(self._round_trip, seconds)
        spare = 1 - (seconds - self._round_trip) / (_QUEUE_SECONDS + self._round_trip / 2)
        if was_test or spare < 0:
            self._size = min(max(self._size + size * max(spare / 2, -1), _MIN_WINDOW), _MAX_WINDOW)
