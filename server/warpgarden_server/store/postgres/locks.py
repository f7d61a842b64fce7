"""PostgreSQL's advisory locks, which it holds for a transaction or a connection, in one database."""

import zlib
from collections.abc import Collection

from ..database import EVERYTHING

_OURS = 0x57475244  # the first half of each lock's number, which keeps them apart from other programs'
_STARTING, _SERVER, _WORLD = -3, -2, -1
STRIPES = 1024  # names share this many locks, since PostgreSQL has room for only a few thousand

BE_THE_SERVER = f"SELECT pg_advisory_lock({_OURS}, {_SERVER})"
TAKE_TURN_TO_START = f"SELECT pg_advisory_lock({_OURS}, {_STARTING})"


def taking(locks: Collection[str]) -> str:
    """The statements that take a transaction's locks. All take theirs first and in one order, against deadlocks."""
    if EVERYTHING in locks:
        return f"SELECT pg_advisory_xact_lock({_OURS}, {_WORLD});"
    stripes = sorted({zlib.crc32(it.encode()) % STRIPES for it in locks})
    each = "".join(f"SELECT pg_advisory_xact_lock({_OURS}, {it});" for it in stripes)
    return f"SELECT pg_advisory_xact_lock_shared({_OURS}, {_WORLD}); {each}"
