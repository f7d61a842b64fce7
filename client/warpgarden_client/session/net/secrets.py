"""The secrets that prove a player's names: one for each world and name."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.invitation_link import SCHEME
from warpgarden_shared.text import name_key

from ..saves import saves_folder
from .address import AnyAddress, LinkAddress

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS secrets (world TEXT, name TEXT, secret TEXT NOT NULL, PRIMARY KEY (world, name));
    CREATE TABLE IF NOT EXISTS places (world TEXT, name TEXT, place TEXT, PRIMARY KEY (world, name, place));
    CREATE TABLE IF NOT EXISTS guest_keys (place TEXT PRIMARY KEY, key TEXT NOT NULL);
"""


class Secrets:
    """Kept in SQLite, so that several clients on one machine can join at once without losing each other's."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path or saves_folder() / "secrets.db"

    def for_world(self, world_id: str, name: str, address: AnyAddress, *, moved: bool) -> str:
        """The secret to send, made and stored first if there is none, so that no crash can lose a claim."""
        who = (world_id, name_key(name))
        with self._transaction() as db:
            places = [place for (place,) in db.execute("SELECT place FROM places WHERE world = ? AND name = ?", who)]
            # A world's id is public, so any server could show it to collect the secret.
            if places and address.place not in places and not moved:
                claimant = "That invitation's world" if isinstance(address, LinkAddress) else address
                raise Refused("moved", f"{claimant} says that it is the world that you know from {_shown(places[0])}.")
            db.execute("INSERT OR IGNORE INTO secrets VALUES (?, ?, ?)", (*who, secrets.token_urlsafe(32)))
            db.execute("INSERT OR IGNORE INTO places VALUES (?, ?, ?)", (*who, address.place))
            return str(db.execute("SELECT secret FROM secrets WHERE world = ? AND name = ?", who).fetchone()[0])

    def stored(self, world_id: str, name: str) -> str | None:
        with self._transaction() as db:
            rows = db.execute("SELECT secret FROM secrets WHERE world = ? AND name = ?", (world_id, name_key(name)))
            return next((secret for (secret,) in rows), None)

    def store(self, world_id: str, name: str, address: AnyAddress, secret: str) -> None:
        who = (world_id, name_key(name))
        with self._transaction() as db:
            db.execute("INSERT OR REPLACE INTO secrets VALUES (?, ?, ?)", (*who, secret))
            db.execute("INSERT OR IGNORE INTO places VALUES (?, ?, ?)", (*who, address.place))

    def guest_key(self, address: LinkAddress) -> str:
        """What that world knows this machine by, in place of an IP address. No two worlds get the same."""
        with self._transaction() as db:
            db.execute("INSERT OR IGNORE INTO guest_keys VALUES (?, ?)", (address.place, secrets.token_urlsafe(32)))
            return str(db.execute("SELECT key FROM guest_keys WHERE place = ?", (address.place,)).fetchone()[0])

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch(mode=0o600)
            with closing(sqlite3.connect(self._path, timeout=30, isolation_level=None)) as db, db:
                db.executescript(f"PRAGMA fullfsync = ON; BEGIN IMMEDIATE; {_SCHEMA}")
                yield db
        except (OSError, sqlite3.Error) as error:
            remedy = "Check its permissions, or put back a copy."
            raise Refused("storage", f"Cannot use {self._path}: {error}.", remedy) from None


def _shown(place: str) -> str:
    return "this machine" if place == "loopback" else "an invitation" if place.startswith(SCHEME) else place
