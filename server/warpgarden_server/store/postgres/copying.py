"""Copying a whole world between PostgreSQL and an SQLite file, which is how a backup holds it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from ..database import marks
from ..schema import MIGRATIONS
from ..sqlite import migrate
from .connections import Connection
from .tables import version_of


def copy_out(connection: Connection, path: Path) -> None:
    """Write a new file of the world as it is at one instant, and at its own version. It holds up no edit."""
    with closing(sqlite3.connect(path, isolation_level=None)) as file, connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        file.execute("PRAGMA synchronous = OFF")  # it is only a draft of the backup
        migrate(file, MIGRATIONS[: version_of(connection)])
        file.execute("BEGIN")
        for table, columns in _tables(file).items():
            with connection.cursor(table) as rows:  # one with a name fetches a few rows at a time
                rows.execute(f"SELECT {', '.join(columns)} FROM {table}")
                file.executemany(f"INSERT INTO {table} ({', '.join(columns)}) VALUES {marks(columns)}", rows)
        file.execute("DELETE FROM sqlite_sequence")
        for table in _counted(file):
            query = "SELECT pg_sequence_last_value(pg_get_serial_sequence($1, 'id'))"
            if last := connection.execute(query, [table]).fetchall()[0][0]:
                file.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, last))
        file.execute("COMMIT")


def copy_in(connection: Connection, path: Path) -> None:
    """Replace the world with that of a file, which is brought up to date first. It runs inside a transaction."""
    # The names of tables and columns are taken from our own scripts, never from a file that someone has sent.
    with closing(sqlite3.connect(":memory:")) as empty:
        migrate(empty, MIGRATIONS)
        tables, counted = _tables(empty), _counted(empty)
    with closing(sqlite3.connect(path, isolation_level=None)) as file:
        migrate(file, MIGRATIONS)
        connection.execute(f"TRUNCATE {', '.join(tables)} RESTART IDENTITY")
        lasts = dict(file.execute("SELECT name, seq FROM sqlite_sequence"))  # which a removed row may have had
        for table, columns in tables.items():
            with connection.cursor().copy(f"COPY {table} ({', '.join(columns)}) FROM STDIN") as copy:
                for row in file.execute(f"SELECT {', '.join(columns)} FROM {table}"):
                    copy.write_row(row)
            if table in counted or "rowid" in columns:
                column = "id" if table in counted else "rowid"
                (highest,) = file.execute(f"SELECT coalesce(max({column}), 0) FROM {table}").fetchone()
                if last := max(highest, lasts.get(table, 0)):
                    connection.execute("SELECT setval(pg_get_serial_sequence($1, $2), $3)", [table, column, last])
        connection.execute(f"ANALYZE {', '.join(tables)}")


def _tables(file: sqlite3.Connection) -> dict[str, list[str]]:
    """Their columns, in the order in which the tables were made, so that each follows those that it refers to."""
    query = "SELECT name, sql FROM sqlite_schema WHERE type = 'table' AND name != 'sqlite_sequence' ORDER BY rowid"
    return {
        table: ([] if "INTEGER PRIMARY KEY" in sql else ["rowid"])
        + [name for (name,) in file.execute("SELECT name FROM pragma_table_info(?)", (table,))]
        for table, sql in file.execute(query).fetchall()
    }


def _counted(file: sqlite3.Connection) -> list[str]:
    """The tables that never give an id twice."""
    return [name for (name,) in file.execute("SELECT name FROM sqlite_schema WHERE sql LIKE '%AUTOINCREMENT%'")]
