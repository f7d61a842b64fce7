"""Planets in the order of their latest visits, and who is whose friend. Its methods are not for the tick's thread."""

from collections.abc import Collection
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.places import MAX_FOUND_PEOPLE, MAX_STARRED, Bookmark
from warpgarden_shared.text import name_key
from warpgarden_shared.zones.player_zones import PLANET, owner_of, planet_of

from .database import Database, player_lock

FIRST_PAGE = Bookmark(2**53, "")

# It walks the index from the bookmark on, so the last page costs what the first does. `replace` is how
# both databases can look for a piece of text in which no character has a special meaning.
PAGE = f"""
    SELECT name, visited_at, key FROM players
    WHERE (visited_at, key) < (?2, ?3) AND name != ?1
    AND (?4 != 0 OR closed = 0 OR EXISTS (SELECT 1 FROM trust WHERE owner = name AND friend = ?1))
    AND name NOT IN (SELECT other FROM blocks WHERE player = ?1)
    AND (?5 = '' OR replace(key, ?5, '') != key
        OR '{PLANET}:' || name IN (SELECT zone FROM titles WHERE replace(titles.key, ?5, '') != titles.key))
    ORDER BY visited_at DESC, key DESC LIMIT ?6
"""
_GATES = """
    SELECT far.zone, near.id FROM items AS near JOIN links ON links.gate = near.id
    JOIN links AS back ON back.gate = links.other AND back.other = links.gate
    JOIN items AS far ON far.id = back.gate WHERE near.zone = ? ORDER BY near.id
"""


class Ties(NamedTuple):
    """What one player has to do with others."""

    starred: set[str]
    trusted: set[str]
    trusting: set[str]
    blocked: set[str]
    gates: dict[str, int]  # on their planet, by the owner of the planet that each leads to

    @property
    def friends(self) -> set[str]:
        """Those for whom `Person.is_friend` holds."""
        return {*self.starred, *self.trusted, *self.gates} - self.blocked


class PlaceStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def note_visits(self, owners: Collection[str], time: int) -> None:
        with self._database.transaction(*map(player_lock, owners)) as db:
            db.executemany("UPDATE players SET visited_at = ? WHERE key = ?", [(time, name_key(it)) for it in owners])

    def owners(
        self, viewer: str, search: str, after: Bookmark | None, count: int, *, is_admin: bool
    ) -> list[tuple[str, Bookmark]]:
        """Those whose planet the viewer may visit, the latest visited first."""
        rows = self._database.look_up(PAGE, viewer, *(after or FIRST_PAGE), is_admin, name_key(search), count)
        return [(name, Bookmark(time, key)) for name, time, key in rows]

    def names_like(self, search: str) -> set[str]:
        query = """SELECT name FROM players WHERE ?1 = '' OR replace(key, ?1, '') != key
            ORDER BY key != ?1, visited_at DESC LIMIT ?2"""
        return self._names(query, name_key(search), MAX_FOUND_PEOPLE)

    def trusting(self, friend: str) -> set[str]:
        return self._names("SELECT owner FROM trust WHERE friend = ?", friend)

    def ties(self, name: str) -> Ties:
        linked = ((owner_of(zone), zone, gate) for zone, gate in self._database.look_up(_GATES, planet_of(name)))
        return Ties(
            self._names("SELECT friend FROM stars WHERE player = ?", name),
            self._names("SELECT friend FROM trust WHERE owner = ?", name),
            self.trusting(name),
            self._names("SELECT other FROM blocks WHERE player = ?", name),
            {owner: gate for owner, zone, gate in linked if owner and zone == planet_of(owner)},
        )

    def set_star(self, name: str, friend: str, starred: bool) -> None:
        with self._database.transaction(player_lock(name)) as db:
            db.execute("DELETE FROM stars WHERE player = ? AND friend = ?", (name, friend))
            if starred:
                if db.execute("SELECT count(*) FROM stars WHERE player = ?", (name,)).fetchone()[0] >= MAX_STARRED:
                    raise Refused("limit", f"You can star at most {MAX_STARRED} players.", "Take a star away first.")
                db.execute("INSERT INTO stars (player, friend) VALUES (?, ?)", (name, friend))

    def _names(self, query: str, *values: object) -> set[str]:
        return {name for (name,) in self._database.look_up(query, *values)}
