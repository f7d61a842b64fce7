"""Connecting to PostgreSQL, so that it takes the same statements and gives the same values as SQLite."""

import re
import socket
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import count
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.numeric import Int8Dumper, IntLoader
from psycopg.types.string import StrDumper

from warpgarden_shared.errors import Refused

Connection = psycopg.Connection[Any]

# Each end notices within about 15 s that the other's machine has gone. The URL may say otherwise.
_DEFAULTS = {
    "application_name": "warpgarden",
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 3,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}
_SETTINGS = """
    SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 3; SET tcp_keepalives_count = 3;
    SET lock_timeout = '10s'; SET idle_in_transaction_session_timeout = '60s';
    SET default_transaction_isolation = 'read committed'; SET extra_float_digits = 1; SET jit = off
"""


class _NumberDumper(Int8Dumper):
    def dump(self, obj: Any) -> Buffer:
        return b"%d" % obj


class _TextDumper(StrDumper):
    def dump(self, obj: str) -> Buffer | None:
        return super().dump(obj.replace("\0", "\N{REPLACEMENT CHARACTER}"))  # PostgreSQL's text cannot hold NUL


_ADAPTERS = AdaptersMap(psycopg.adapters)
_ADAPTERS.register_dumper(bool, _NumberDumper)
_ADAPTERS.register_dumper(int, _NumberDumper)
_ADAPTERS.register_dumper(str, _TextDumper)
_ADAPTERS.register_loader("numeric", IntLoader)  # which is what a sum of whole numbers is


def options_of(url: str) -> dict[str, Any]:
    """The driver's own complaints about a URL quote it, password and all, so none is passed on."""
    try:
        if re.fullmatch(r"postgres(ql)?://([^@/]*@)?[^@]*", url):
            return {**_DEFAULTS, **conninfo_to_dict(url), "client_encoding": "utf8"}
    except (psycopg.Error, ValueError):
        pass
    raise Refused(
        "invalid",
        "The database's address is not a URL such as postgresql://garden@db.example/garden.",
        "Check its options' names, and write @, / and % in a password as %40, %2F and %25.",
    )


def connect(options: dict[str, Any]) -> Connection:
    connection = psycopg.connect(**options, autocommit=True, context=_ADAPTERS, cursor_factory=psycopg.RawCursor)
    connection.execute(_SETTINGS)
    return connection


def break_off(connection: Connection) -> None:
    """Make a statement fail at once, from another thread, even if the server does not answer."""
    with suppress(psycopg.Error, OSError), socket.socket(fileno=socket.dup(connection.fileno())) as copy:
        copy.shutdown(socket.SHUT_RDWR)


def reason(error: psycopg.Error) -> str:
    """Without its details, which may quote a row."""
    return " ".join((error.diag.message_primary or str(error).partition("\n")[0]).split())


@lru_cache(maxsize=256)
def translated(statement: str) -> str:
    """With PostgreSQL's marks for values, and without the hints for SQLite's planner."""
    numbers = count(1)
    return re.sub(r"\?(\d*)", lambda it: f"${it[1] or next(numbers)}", re.sub(r" INDEXED BY \w+", "", statement))


class PostgresTransaction:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.changes = 0

    def execute(self, statement: str, values: Sequence[Any] = (), /) -> psycopg.Cursor[Any]:
        cursor = self._connection.execute(translated(statement), values)
        if not (cursor.statusmessage or "").startswith("SELECT"):
            self.changes += max(cursor.rowcount, 0)
        return cursor

    def executemany(self, statement: str, rows: Iterable[Sequence[Any]], /) -> None:
        if rows := list(rows):
            (cursor := self._connection.cursor()).executemany(translated(statement), rows)
            self.changes += cursor.rowcount

    def insert(self, statement: str, values: Sequence[Any] = (), /) -> int:
        return int(self.execute(f"{statement} RETURNING id", values).fetchall()[0][0])
