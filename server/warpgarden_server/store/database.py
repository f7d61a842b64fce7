"""What the stores ask of a database. They write the SQL that both SQLite and PostgreSQL accept.

Values are marked `?` or `?1`. A flag is a number, so a query compares it with 0. Text is ordered by its code points.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol, TypeVar

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import name_key

T = TypeVar("T")

# Many rows go in one statement, since each statement has to win the interpreter back from the tick.
ROWS_PER_STATEMENT = 250

CLOSED = "is closed, since the server is stopping"
EVERYTHING = "everything"  # the lock of a transaction that cannot tell beforehand what it will change


def zone_lock(zone: str) -> str:
    """For a zone's items, shape, links, crops, title and times."""
    return f"zone {zone}"


def player_lock(name: str | None) -> str:
    """For a player's row with its coins, and their history, stars and list of rooms. None is the console."""
    return f"player {name_key(name or '')}"


class Rows(Protocol):
    @property
    def rowcount(self) -> int: ...
    def fetchone(self) -> Any: ...
    def fetchall(self) -> list[Any]: ...
    def __iter__(self) -> Iterator[Any]: ...


class Transaction(Protocol):
    def execute(self, statement: str, values: Sequence[Any] = (), /) -> Rows: ...
    def executemany(self, statement: str, rows: Iterable[Sequence[Any]], /) -> object: ...
    def insert(self, statement: str, values: Sequence[Any] = (), /) -> int:
        """Returns the new row's `id`, which is higher than any that its table has given before."""


class Database(ABC):
    """Any thread may use it, but the event loop's must not once players are in, since each call may block.

    A failure is raised as `Refused`.
    """

    def __init__(self) -> None:
        self.on_health: Callable[[bool], None] = lambda works: None  # told of each failure, and when they end

    @abstractmethod
    def transaction(self, *locks: str) -> AbstractContextManager[Transaction]:
        """All of the block's changes, or none. It waits for any other, in any process, that names one of its locks.

        So a transaction that decides by what it has read must name the lock of that.
        """

    @abstractmethod
    def read(self, query: str, *values: object) -> list[Any]: ...

    @abstractmethod
    def look_up(self, query: str, *values: object) -> list[Any]:
        """A read of a few rows, which waits for no edit."""

    def write(self, statement: str, *values: object) -> int:
        """Returns how many rows it changed."""
        with self.transaction() as db:
            return db.execute(statement, values).rowcount

    @abstractmethod
    def new_item_ids(self, count: int) -> AbstractContextManager[Sequence[int]]:
        """Rising ids that no stored item has ever had, for the block to commit."""

    @abstractmethod
    def give_way(self) -> None:
        """A long computation calls this often, so as not to hold up a transaction."""

    @property
    @abstractmethod
    def changes(self) -> int:
        """How many rows have been written since it was opened."""

    @abstractmethod
    def give_up_in(self, seconds: float) -> None:
        """Unless it is closed by then, break off every call that waits for another machine, and refuse any more."""

    @abstractmethod
    def close(self) -> None:
        """Any later call is refused, as that of a thread whose task was cancelled."""


def refusal(trouble: str) -> Refused:
    return Refused("storage", f"Nothing was changed: the world's database {trouble}.", "Tell the host.")


def marks(values: Sequence[object]) -> str:
    """Such as `(?, ?)`. SQL has no empty list, so for no values it is one that matches nothing."""
    return f"({', '.join('?' * len(values)) or 'NULL'})"


def batches(rows: Sequence[T]) -> Iterator[Sequence[T]]:
    return (rows[start : start + ROWS_PER_STATEMENT] for start in range(0, len(rows), ROWS_PER_STATEMENT))


def insert_rows(db: Transaction, into: str, rows: Sequence[Sequence[object]], on_conflict: str = "") -> None:
    """`into` is a table with its columns."""
    for some in batches(rows):
        places = ", ".join([marks(some[0])] * len(some))
        db.execute(f"INSERT INTO {into} VALUES {places} {on_conflict}", [value for row in some for value in row])


def replacing(key: str, columns: str) -> str:
    """The end of an INSERT that overwrites those columns, if a row has that key already."""
    return f"ON CONFLICT ({key}) DO UPDATE SET " + ", ".join(f"{it} = excluded.{it}" for it in columns.split(", "))
