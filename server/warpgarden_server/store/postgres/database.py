"""A world's database in PostgreSQL: its transactions, its lone server, and what is said when it fails."""

import logging
import secrets
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psycopg

from warpgarden_shared.errors import Refused

from ..database import CLOSED, EVERYTHING, Database, Transaction, refusal
from ..schema import MIGRATIONS
from . import copying, tables
from .connections import Connection, PostgresTransaction, break_off, connect, options_of, reason, translated
from .locks import BE_THE_SERVER, taking

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.5  # between the server's checks of its connection, and between its tries to get it back
DOUBT_SECONDS = 30.0  # for which it tries to learn the fate of a commit that was cut off
UNREACHABLE = "cannot be reached just now"
TAKEN_OVER = "has been taken over by another server, so this one must be restarted"


class _Pooled(NamedTuple):
    connection: Connection
    id: int  # of its row in `commits`


class Postgres(Database):
    """Each call has a connection to itself, and those are kept for the next. So there are as many as busy threads."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self._options = options_of(url)
        self.name = f"PostgreSQL's database {self._options.get('dbname', '')}".strip()
        self._idle: deque[_Pooled] = deque()
        self._busy: set[Connection] = set()
        self._deadline: threading.Timer | None = None
        self._epoch: int | None = None  # if this is the world's server
        self._claim: Connection | None = None  # which holds the server's lock
        self._watcher: threading.Thread | None = None
        self._closing = threading.Event()
        self._outage: str | None = None  # why every call is refused at once
        self._trouble: str | None = None  # what was logged last
        self._is_quiet = False  # once failures are this server's own doing, as it stops
        self._changes = 0
        self.version = self._checked_version()

    def claim(self) -> None:
        """Become the database's only server, until `close`."""
        try:
            self._claim = self._claimed()
            if tables.has_cluster_tables(self._claim):
                self._check_nodes(self._claim)
        except psycopg.errors.LockNotAvailable:
            cause = f"A server is already running on {self.name}, and without NATS a world has only one."
            raise Refused("blocked", cause, "Stop it first, or run this in that server's folder.") from None
        except psycopg.Error as error:
            raise self._cannot("open", error) from None
        self.version = self._checked_version()  # which the server before may have changed meanwhile

    def start(self) -> None:
        """After `claim`, bring the tables up to date, shut out any earlier server, and keep the claim."""
        with self._taking_over("set up"):
            pass
        self._watcher = threading.Thread(target=self._watch, name="database", daemon=True)
        self._watcher.start()

    def copy_to(self, file: Path) -> None:
        with self._whole("copy") as connection:
            copying.copy_out(connection, file)

    def replace_with(self, file: Path) -> None:
        """After `claim`. All of the world is replaced, or none."""
        with self._taking_over("fill") as connection:
            copying.copy_in(connection, file)

    def give_up_in(self, seconds: float) -> None:
        self._deadline = threading.Timer(seconds, self._give_up)
        self._deadline.start()

    def close(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._give_up()
        if self._watcher:
            self._watcher.join()
        self._drop_idle()
        if self._claim:
            self._claim.close()

    @property
    def changes(self) -> int:
        return self._changes

    def give_way(self) -> None:
        """PostgreSQL does its work in processes of its own."""

    def read(self, query: str, *values: object) -> list[Any]:
        with self._running(translated(query), values) as (_, cursor):
            return cursor.fetchall()

    look_up = read

    @contextmanager
    def new_item_ids(self, count: int) -> Iterator[Sequence[int]]:
        query = "SELECT nextval(pg_get_serial_sequence('items', 'id')) FROM generate_series(1, ?) ORDER BY 1"
        yield [id for (id,) in self.read(query, count)] if count else []

    @contextmanager
    def transaction(self, *locks: str) -> Iterator[Transaction]:
        # Each statement sees what was committed before it began. So all that follow the locks see their last holder's.
        with self._running(f"BEGIN; {taking(locks)} {self._epoch_query}") as (pooled, cursor):
            self._check_epoch(cursor.set_result(-1).fetchall()[0][0])
            yield (transaction := PostgresTransaction(pooled.connection))
            self._commit(pooled)
        self._changes += transaction.changes
        if not self._outage:
            self._note(None)

    @property
    def _epoch_query(self) -> str:
        return "SELECT epoch FROM warpgarden"

    def _give_up(self) -> None:
        self._is_quiet = True
        self._closing.set()
        for connection in (*self._busy.copy(), self._claim):
            if connection:
                break_off(connection)

    def _check_nodes(self, connection: Connection) -> None:
        if connection.execute("SELECT 1 FROM nodes WHERE expires > now()").fetchall():
            raise Refused("blocked", f"A cluster is running on {self.name}.", "Stop all its nodes first.")

    def _check_epoch(self, epoch: int | None) -> None:
        """A server that has lost its claim, and has yet to notice, must commit nothing: its zones are out of date."""
        if self._epoch not in (None, epoch):
            self._outage = TAKEN_OVER
            self._note(TAKEN_OVER)
            raise refusal(TAKEN_OVER)

    def _commit(self, pooled: _Pooled) -> None:
        """If the connection breaks, the commit may have happened or not. So it leaves a number that tells."""
        number = secrets.randbits(63)
        mark = f"INSERT INTO commits VALUES ({pooled.id}, {{}}, current_date) ON CONFLICT (connection) DO UPDATE SET"
        pooled.connection.execute(f"{mark.format('$1')} number = $1, day = current_date", [number])
        try:
            pooled.connection.execute("COMMIT")
        except psycopg.Error:
            # Writing that row waits for the transaction to end, which reading it would not.
            question = f"{mark.format(0)} day = current_date RETURNING number"
            if not pooled.connection.broken or self._ask_when_back(question) != number:
                raise

    def _ask_when_back(self, question: str) -> Any:
        deadline = time.monotonic() + DOUBT_SECONDS
        while time.monotonic() < deadline and not self._closing.is_set():
            with suppress(psycopg.Error), closing(connect(self._options)) as connection:
                return connection.execute(question).fetchall()[0][0]
            self._closing.wait(WATCH_SECONDS)
        self._note_doubt()
        cause = "The world's database went away just as it stored that, so it may or may not have been kept."
        raise Refused("storage", cause, "Tell the host.")

    def _note_doubt(self) -> None:
        if not self._is_quiet:
            logger.error("%s went away during a commit. Restart this server once it is back.", self.name)

    @contextmanager
    def _running(self, first: str, values: Sequence[object] = ()) -> Iterator[tuple[_Pooled, psycopg.Cursor[Any]]]:
        """A connection that has run a first statement, which must change nothing, since it may be tried again."""
        if outage := CLOSED if self._closing.is_set() else self._outage:
            raise refusal(outage)
        pooled = None
        try:
            while True:
                try:
                    pooled, is_fresh = self._idle.pop(), False
                except IndexError:
                    pooled, is_fresh = _Pooled(connect(self._options), secrets.randbits(63)), True
                self._busy.add(pooled.connection)
                try:
                    cursor = pooled.connection.execute(first, values)
                    break
                except psycopg.Error:
                    # One that was kept may be from before a restart.
                    if is_fresh or not pooled.connection.broken or self._closing.is_set():
                        raise
                    self._busy.discard(pooled.connection)
                    pooled.connection.close()
            yield pooled, cursor
        except (psycopg.errors.DeadlockDetected, psycopg.errors.LockNotAvailable) as error:
            logger.warning("%s refused a change: %s.", self.name, reason(error))
            raise Refused("storage", "Nothing was changed: the world's database is busy.", "Try again.") from None
        except psycopg.Error as error:
            trouble = UNREACHABLE if pooled is None or pooled.connection.closed else f"failed ({reason(error)})"
            self._note(trouble, error)
            raise refusal(trouble) from None
        finally:
            if pooled:
                self._put_back(pooled)

    def _put_back(self, pooled: _Pooled) -> None:
        connection, idle = pooled.connection, psycopg.pq.TransactionStatus.IDLE
        with suppress(psycopg.Error):
            if connection.info.transaction_status != idle:
                connection.execute("ROLLBACK")
        self._busy.discard(connection)
        if connection.info.transaction_status == idle and not self._closing.is_set():
            self._idle.append(pooled)
        else:
            connection.close()

    def _drop_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().connection.close()

    @contextmanager
    def _whole(self, verb: str) -> Iterator[Connection]:
        """A connection for work on the whole database, whose failure is told to the host and not to a player."""
        try:
            with closing(connect(self._options)) as connection:
                connection.execute("SET idle_in_transaction_session_timeout = 0")
                yield connection
        except psycopg.Error as error:
            raise self._cannot(verb, error) from None

    @contextmanager
    def _taking_over(self, verb: str) -> Iterator[Connection]:
        with self._whole(verb) as connection, connection.transaction():
            connection.execute(taking([EVERYTHING]))
            tables.migrate(connection)
            connection.execute("DELETE FROM nodes")
            connection.execute("DELETE FROM props")
            ((self._epoch,),) = connection.execute("UPDATE warpgarden SET epoch = epoch + 1 RETURNING epoch")
            yield connection

    def _checked_version(self) -> int:
        """It is 0 while the database holds no world."""
        with self._whole("open") as connection:
            if connection.info.parameter_status("server_encoding") != "UTF8":
                raise Refused("invalid", f"{self.name} is not in UTF-8.", "Make it with createdb -E UTF8 -T template0.")
            if (version := tables.version_of(connection)) > len(MIGRATIONS):
                raise Refused("version", f"{self.name} was written by a newer Warpgarden.", "Update this one.")
        return version

    def _cannot(self, verb: str, error: psycopg.Error) -> Refused:
        remedy = "Check that it runs, and that its user may connect and make tables."
        return Refused("storage", f"Cannot {verb} {self.name}: {reason(error).rstrip('.')}.", remedy)

    def _claimed(self) -> Connection:
        connection = connect(self._options)
        try:
            connection.execute(f"SET lock_timeout = '500ms'; {BE_THE_SERVER}")  # a server may be just stopping
        except BaseException:
            connection.close()
            raise
        return connection

    def _watch(self) -> None:
        """The server's lock ends with its connection, so it is taken again after each outage."""
        while not self._closing.wait(WATCH_SECONDS) and self._outage != TAKEN_OVER:
            try:
                if self._claim is None or self._claim.closed:
                    self._claim = self._claimed()
                self._check_epoch(self._claim.execute("SELECT epoch FROM warpgarden").fetchall()[0][0])
            except psycopg.Error as error:
                if self._claim is None or self._claim.closed:
                    is_held = isinstance(error, psycopg.errors.LockNotAvailable)
                    self._outage = "is held by another server" if is_held else UNREACHABLE
                    self._note(self._outage, error)
                    self._drop_idle()
            except Refused:  # it has been taken over, so it makes way for whichever server starts next
                if self._claim:
                    self._claim.close()
            else:
                if self._outage or self._trouble == UNREACHABLE:
                    self._outage = None
                    self._note(None)

    def _note(self, trouble: str | None, error: psycopg.Error | None = None) -> None:
        if self._is_quiet:
            return
        was, self._trouble = self._trouble, trouble
        if trouble and trouble != was:
            why = f" ({reason(error)})" if error and trouble == UNREACHABLE else ""
            logger.error("%s %s%s. Changes are refused until that is mended.", self.name, trouble, why)
        elif was and not trouble:
            logger.warning("%s takes changes again.", self.name)
        if trouble or was:
            self.on_health(not trouble)
