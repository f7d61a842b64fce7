"""Opening a world's database for its server: the folder's SQLite file, or PostgreSQL if there is a URL."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

from warpgarden_shared.errors import Refused

from ..folder import WorldFolder
from .backup.backups import check_before_start, prepare_start
from .database import Database
from .sqlite import SqliteFile


class NodeTerms(NamedTuple):
    settings: Mapping[str, str]  # which all the nodes of a cluster must share
    lease_seconds: float


class Opened(NamedTuple):
    database: Database
    is_new: bool


@contextmanager
def open_database(folder: WorldFolder, url: str | None, node: NodeTerms | None = None) -> Iterator[Opened]:
    """Be the only server of the folder and, unless as a `node`, of the database. Its tables are made or updated."""
    with ExitStack() as stack:
        try:
            stack.enter_context(folder.locked())
            opened = _open_postgres(folder, url, node, stack) if url else _open_sqlite(folder, stack)
        except sqlite3.Error as error:
            remedy = "Check its permissions and the disk's free space, and close any program that has it open."
            raise Refused(
                "storage", f"Cannot open {folder.path if url else folder.database}: {error}.", remedy
            ) from None
        yield opened


def _open_sqlite(folder: WorldFolder, stack: ExitStack) -> Opened:
    is_new = not folder.database.exists()
    check_before_start(folder)
    return Opened(stack.enter_context(closing(SqliteFile(folder))), is_new)


def _open_postgres(folder: WorldFolder, url: str, node: NodeTerms | None, stack: ExitStack) -> Opened:
    from .postgres.database import Postgres
    from .postgres.node import NodeDatabase

    database = stack.enter_context(closing(NodeDatabase(url, *node) if node else Postgres(url)))
    if not database.version and (folder.database.exists() or folder.newest_backup()):
        cause = f"{database.name} holds no world, but {folder.path} has had one."
        raise Refused("blocked", cause, "Move that in with `warpgarden restore`, or start anew in another folder.")
    database.claim()
    prepare_start(folder, url, database.version)
    database.start()
    return Opened(database, not database.version)
