"""What is stored about people: accounts, whom they trust and block, and who is kept out."""

import json
import sys
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import XYZ, XYZW
from warpgarden_shared.text import CONSOLE_NAME, name_key

from .confusables import skeletons
from .database import Database, Transaction, player_lock
from .decisions import DecisionStore, Flag

NEW_NAMES_LOCK = "new names"  # one for all, since any two may look alike


class LastPosition(NamedTuple):
    zone: str
    feet: XYZ
    frame: XYZW
    yaw: float


class Account(NamedTuple):
    name: str
    secret_hash: bytes
    admin: bool
    coins: int | None = 0
    muted: bool = False
    address: str | None = None
    position: LastPosition | None = None


class Ban(NamedTuple):
    who: str  # a name or a network
    reason: str
    address: str | None  # a name's latest, from which no new name is taken


class PlayerStore:
    def __init__(self, database: Database) -> None:
        self._database, self.decisions = database, DecisionStore(database)

    def account(self, name: str) -> Account | None:
        query = "SELECT name, secret_hash, admin, coins, muted, address, place FROM players WHERE key = ?"
        for own, secret, admin, coins, muted, address, place in self._database.look_up(query, name_key(name)):
            return Account(
                own, secret, bool(admin), coins, bool(muted), address, place and LastPosition(*json.loads(place))
            )
        return None

    def accounts_starting(self, start: str, most: int) -> list[Account]:
        """In the order of their names, with neither coins, address nor position."""
        query = "SELECT name, secret_hash, admin, muted FROM players WHERE key >= ? AND key < ? ORDER BY key LIMIT ?"
        rows = self._database.read(query, name_key(start), name_key(start) + chr(sys.maxunicode), most)
        return [Account(name, secret, bool(admin), muted=bool(muted)) for name, secret, admin, muted in rows]

    def claim(self, name: str, secret_hash: bytes, coins: int) -> Account:
        """The account of that name, made with this secret and these coins if the name is free."""
        while (account := self.account(name)) is None or account.coins is None:
            with self._database.transaction(NEW_NAMES_LOCK, player_lock(name)) as db:
                if account is None:
                    _check_unlike_others(db, name)
                    insert = """INSERT INTO players (key, name, secret_hash, skeleton, folded_skeleton)
                        VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"""
                    db.execute(insert, (name_key(name), name, secret_hash, *skeletons(name)))
                db.execute("UPDATE players SET coins = coalesce(coins, ?) WHERE key = ?", (coins, name_key(name)))
        return account

    def balances(self, names: Iterable[str]) -> dict[str, int]:
        return {account.name: account.coins or 0 for account in map(self.account, names) if account}

    def flagged(self, flag: Flag) -> set[str]:
        return {name for (name,) in self._database.read(f"SELECT name FROM players WHERE {flag} != 0")}

    def set_last_positions(self, places: Mapping[str, LastPosition], addresses: Mapping[str, str]) -> None:
        with self._database.transaction(*map(player_lock, {*places, *addresses})) as db:
            rows = [(json.dumps(place), name_key(name)) for name, place in places.items()]
            db.executemany("UPDATE players SET place = ? WHERE key = ?", rows)
            rows = [(address, name_key(name)) for name, address in addresses.items()]
            db.executemany("UPDATE players SET address = ? WHERE key = ?", rows)

    def trusted_by(self, owner: str) -> tuple[str, ...]:
        return self._names("SELECT friend FROM trust WHERE owner = ? ORDER BY friend", owner)

    def trusting(self, friend: str) -> tuple[str, ...]:
        return self._names("SELECT owner FROM trust WHERE friend = ? ORDER BY rowid", friend)

    def is_trusted_by_an_admin(self, friend: str) -> bool:
        return bool(
            self._names("SELECT owner FROM trust JOIN players ON name = owner WHERE friend = ? AND admin != 0", friend)
        )

    def set_trust(self, owner: str, friend: str, trusted: bool) -> None:
        add = "INSERT INTO trust (owner, friend) VALUES (?, ?) ON CONFLICT DO NOTHING"
        remove = "DELETE FROM trust WHERE owner = ? AND friend = ?"
        self._database.write(add if trusted else remove, owner, friend)

    def blocked_by(self, player: str) -> tuple[str, ...]:
        return self._names("SELECT other FROM blocks WHERE player = ? ORDER BY other", player)

    def set_block(self, player: str, other: str, blocked: bool) -> None:
        add = "INSERT INTO blocks (player, other) VALUES (?, ?) ON CONFLICT DO NOTHING"
        remove = "DELETE FROM blocks WHERE player = ? AND other = ?"
        self._database.write(add if blocked else remove, player, other)

    def is_invited(self, name: str) -> bool:
        return bool(self._names("SELECT key FROM invitations WHERE key = ?", name_key(name)))

    def bans(self) -> list[Ban]:
        return [Ban(*row) for row in self._database.read("SELECT who, reason, address FROM bans ORDER BY rowid")]

    def _names(self, query: str, value: str) -> tuple[str, ...]:
        return tuple(name for (name,) in self._database.look_up(query, value))


def _check_unlike_others(db: Transaction, name: str) -> None:
    """Refuse a new name that could pass for another. Accounts that exist already are never refused."""
    unfilled = db.execute("SELECT key, name FROM players WHERE skeleton IS NULL").fetchall()
    fill = "UPDATE players SET skeleton = ?, folded_skeleton = ? WHERE key = ?"
    db.executemany(fill, [(*skeletons(other), key) for key, other in unfilled])
    query = "SELECT name FROM players WHERE (skeleton IN (?1, ?2) OR folded_skeleton IN (?1, ?2)) AND key != ?3"
    alike = [other for (other,) in db.execute(query, (*skeletons(name), name_key(name)))]
    if set(skeletons(name)) & set(skeletons(CONSOLE_NAME)):
        alike.append(CONSOLE_NAME)
    if alike:
        raise Refused("name_taken", f"The name {name} looks like {alike[0]}, which is taken.", "Choose another name.")
