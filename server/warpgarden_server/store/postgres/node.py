"""A world's database as one node of a cluster uses it: the list of nodes, and the leases on zones.

All times are the database's. A node renews its own row, and its leases last as long as that row does.
"""

import json
import secrets
from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

import psycopg

from warpgarden_shared.errors import Refused

from ..database import EVERYTHING, refusal
from ..schema import MIGRATIONS
from . import tables
from .connections import Connection, connect
from .database import UNREACHABLE, Postgres
from .locks import BE_THE_SERVER, TAKE_TURN_TO_START, taking

OLDEST_POSTGRESQL = 14  # the first that can wait for a connection that it ends
START_SECONDS = 60  # for which a node waits while others start
MAX_DIFFERENCES = 5  # that a refusal lists
_NAME = "warpgarden node "  # with its id, the name of a node's connections


class Members(NamedTuple):
    ids: frozenset[int]
    latest: int  # the highest id so far
    is_any_other_on_bus: bool
    has_any_expired: bool
    now: float


class NodeDatabase(Postgres):
    """Between `claim` and `join` no other node starts, so the first can set the world up by itself."""

    def __init__(self, url: str, settings: Mapping[str, str], lease_seconds: float) -> None:
        """All the nodes of a cluster must have the same `settings`."""
        super().__init__(url)
        self.is_in_doubt = False  # whether a commit may have happened that its zone's keeper does not know of
        self._looks = count()
        self._settings = {"the database's schema": str(len(MIGRATIONS)), **settings}
        self._lease = f"interval '{lease_seconds} seconds'"
        # After the database's own restart, every node gets a whole lease in which to come back.
        self._is_expired = f"expires < now() AND pg_postmaster_start_time() + {self._lease} < now()"

    def start(self) -> None:
        with self._whole("set up") as connection:
            if self.version < len(MIGRATIONS) or not tables.has_cluster_tables(connection):
                with connection.transaction():
                    connection.execute(taking([EVERYTHING]))
                    tables.migrate(connection)

    def join(self) -> tuple[int, str]:
        """Returns this node's id and its cluster's, which keeps two copies of a world apart on one bus."""
        with self._whole("join") as connection, connection.transaction():
            ((id,),) = connection.execute("UPDATE warpgarden SET epoch = epoch + 1 RETURNING epoch")
            add = f"""INSERT INTO nodes SELECT $1, coalesce(max(cluster), $2), $3, now() + {self._lease}, 1 FROM nodes
                RETURNING cluster"""
            ((cluster,),) = connection.execute(add, [id, secrets.token_hex(8), json.dumps(self._settings)])
        self._epoch, self._options = id, {**self._options, "application_name": f"{_NAME}{id}"}
        self._drop_idle()  # they lack that name
        if self._claim:
            self._claim.close()
        return id, cluster

    @property
    def is_away(self) -> bool:
        return self._outage == UNREACHABLE

    @property
    def changes(self) -> int:
        """Other nodes write too, so it has always changed."""
        return next(self._looks)

    def renew(self, *, is_on_bus: bool) -> Members:
        """This node is not among them if the others have removed it. Any other call is refused while this one fails."""
        query = f"""
            WITH renewed AS (
                UPDATE nodes SET expires = now() + {self._lease}, is_on_bus = $2 WHERE id = $1 RETURNING id
            )
            SELECT ARRAY(SELECT id FROM nodes WHERE id != $1 UNION SELECT id FROM renewed), epoch,
                EXISTS (SELECT 1 FROM nodes WHERE id != $1 AND is_on_bus != 0 AND expires > now()),
                EXISTS (SELECT 1 FROM nodes WHERE id != $1 AND {self._is_expired}),
                date_part('epoch', clock_timestamp())
            FROM warpgarden"""
        try:
            if self._claim is None or self._claim.closed:
                self._claim = connect(self._options)
            ((ids, *rest),) = self._claim.execute(query, [self._epoch, is_on_bus])
        except psycopg.Error as error:
            self.note_outage(error)
            raise refusal(UNREACHABLE) from None
        if self._outage == UNREACHABLE or self._trouble == UNREACHABLE:
            self._outage = None
            self._note(None)
        return Members(frozenset(ids), *rest)

    def note_outage(self, error: psycopg.Error | None = None) -> None:
        self._outage = self._outage or UNREACHABLE
        self._note(UNREACHABLE, error)
        self._drop_idle()

    def remove_expired(self) -> list[int]:
        """Remove the nodes whose lease has run out, and free their zones. Returns those nodes."""
        with self._running("SELECT 1") as (pooled, _):
            return self._remove(pooled.connection, f"id != {self._epoch} AND {self._is_expired}")

    def leave(self) -> None:
        """It can commit nothing afterwards."""
        with self._running("SELECT 1") as (pooled, _):
            self._is_quiet = True  # since this ends its other connections, which is no outage
            self._remove(pooled.connection, f"id = {self._epoch}")

    def lease(self, zone: str) -> tuple[int, int]:
        """The node that keeps a zone, and the lease's epoch. If nobody does, this node becomes its keeper."""
        if found := self.read("SELECT node, epoch FROM leases WHERE zone = ? AND node != ?", zone, self._epoch):
            return found[0][0], found[0][1]
        take = """INSERT INTO leases (zone, node) SELECT ?1, id FROM nodes WHERE id = ?2 AND expires > now()
            ON CONFLICT (zone) DO UPDATE SET epoch = CASE leases.node WHEN ?2 THEN excluded.epoch ELSE leases.epoch END
            RETURNING node, epoch"""
        if not (taken := self.read(take, zone, self._epoch)):
            raise refusal(UNREACHABLE)
        return taken[0][0], taken[0][1]

    def release(self, zone: str, epoch: int) -> None:
        """By its epoch, so that a release that is held up on the network cannot end a later lease."""
        self.read("DELETE FROM leases WHERE zone = ? AND epoch = ? RETURNING 1", zone, epoch)

    @property
    def _epoch_query(self) -> str:
        return f"SELECT max(id) FROM nodes WHERE id = {self._epoch or 0} AND expires > clock_timestamp()"

    def _check_epoch(self, epoch: int | None) -> None:
        if epoch != self._epoch:
            raise Refused("storage", "Nothing was changed: this server's lease on the world has run out.", "Try again.")

    def _note_doubt(self) -> None:
        self.is_in_doubt = True

    def _claimed(self) -> Connection:
        connection = connect(self._options)
        try:
            if connection.info.server_version < OLDEST_POSTGRESQL * 10_000:
                raise Refused("version", f"A cluster needs PostgreSQL {OLDEST_POSTGRESQL} or later.", "Upgrade it.")
            connection.execute(f"SET lock_timeout = '{START_SECONDS}s'; SET idle_session_timeout = '{START_SECONDS}s'")
            connection.execute(TAKE_TURN_TO_START)
            connection.execute(f"SET lock_timeout = '500ms'; {BE_THE_SERVER}")
        except BaseException:
            connection.close()
            raise
        return connection

    def _check_nodes(self, connection: Connection) -> None:
        own, query = json.dumps(self._settings), f"SELECT settings FROM nodes WHERE NOT ({self._is_expired})"
        for (settings,) in connection.execute(query).fetchall():
            if differences := _differences(self._settings, json.loads(settings)):
                more = f"; and {len(differences) - MAX_DIFFERENCES} more" * (len(differences) > MAX_DIFFERENCES)
                cause = f"This node does not fit the running cluster: {'; '.join(differences[:MAX_DIFFERENCES])}{more}."
                raise Refused("version", cause, "Make it the same as the others, or stop them all first.")
        self._remove(connection, f"{self._is_expired} AND settings != $1", own)

    def _remove(self, connection: Connection, which: str, *values: str) -> list[int]:
        """Without its row a node begins no transaction, and without its connections it finishes none.

        Only then are its zones free. Any node finishes this for one that died halfway.
        """
        removed = [id for (id,) in connection.execute(f"DELETE FROM nodes WHERE {which} RETURNING id", values)]
        holders = connection.execute("SELECT DISTINCT node FROM leases WHERE node NOT IN (SELECT id FROM nodes)")
        for node in {*removed, *(id for (id,) in holders)}:
            others = "FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1"
            others += " AND pid != pg_backend_pid() AND state != 'idle'"
            connection.execute(f"SELECT pg_terminate_backend(pid, 1000) {others}", [f"{_NAME}{node}"])
            free = f"DELETE FROM leases WHERE node = $2 AND NOT EXISTS (SELECT 1 {others})"
            connection.execute(free, [f"{_NAME}{node}", node])
        return removed


def _differences(own: Mapping[str, str], theirs: Mapping[str, str]) -> list[str]:
    keys = (key for key in {**own, **theirs} if own.get(key) != theirs.get(key))
    return [f"{key} is {own.get(key, 'missing')} here, and {theirs.get(key, 'missing')} there" for key in keys]
