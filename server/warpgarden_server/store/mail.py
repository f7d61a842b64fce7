"""Letters, guest books and visits. Each method is one transaction, and not for the tick's thread."""

from collections.abc import Collection, Iterable

from warpgarden_shared.gameplay.mail import Letter, displaced_letter, displaced_note

from .database import Database, batches, marks

MAX_VISITORS = 100  # that are remembered for one owner
MAX_ADDRESSES = 120
MAX_REPORTS, MAX_REPORTS_FROM_ONE = 50, 5  # in an admin's mailbox
NOTICE, REPORT = 1, 2  # the values of `is_notice`, which is 0 for a player's own letter

_LETTERS = "SELECT sender, text, id, time, is_read FROM letters WHERE recipient = ?1"
_NOTES = "SELECT writer, text, id, time, 1 FROM notes WHERE owner = ?1"
_ADD = "INSERT INTO letters (recipient, sender, text, time, is_notice) VALUES (?, ?, ?, ?, ?)"
_HEARD = "(is_notice != 0 OR sender NOT IN (SELECT other FROM blocks WHERE player = ?1))"
_BLOCKS = "SELECT 1 FROM blocks WHERE player = ? AND other = ?"


class MailStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def letters(self, name: str) -> list[Letter]:
        """The oldest first, without those of anyone whom they block."""
        return _letters(self._database.look_up(f"{_LETTERS} AND {_HEARD} ORDER BY id", name))

    def unread(self, name: str) -> int:
        query = f"SELECT count(*) FROM letters WHERE recipient = ?1 AND is_read = 0 AND {_HEARD}"
        return int(self._database.look_up(query, name)[0][0])

    def add_letter(self, sender: str, to: str, text: str, time: float) -> None:
        """One from someone who is blocked is dropped, and they are not told."""
        with self._database.transaction(_mail_lock(to)) as db:
            if db.execute(_BLOCKS, (to, sender)).fetchone():
                return
            held = db.execute(f"{_LETTERS} AND is_notice != {REPORT} ORDER BY id", (to,))  # reports have their own room
            if old := displaced_letter(_letters(held), sender, to):
                db.execute("DELETE FROM letters WHERE id = ?", (old.id,))
            db.execute(_ADD, (to, sender, text, time, 0))

    def add_notice(self, sender: str, to: str, text: str, time: float) -> None:
        """The server's words about what `sender` did. No limit stops them, so they replace an earlier copy."""
        with self._database.transaction(_mail_lock(to)) as db:
            db.execute("DELETE FROM letters WHERE recipient = ? AND is_notice != 0 AND text = ?", (to, text))
            db.execute(_ADD, (to, sender, text, time, NOTICE))

    def add_report(self, sender: str, admins: Collection[str], text: str, time: float) -> None:
        """A letter that no limit stops. The oldest reports make room for it, the sender's own first."""
        with self._database.transaction(*map(_mail_lock, admins)) as db:
            for admin in admins:
                db.execute(_ADD, (admin, sender, text, time, REPORT))
                query = "SELECT id, sender FROM letters WHERE recipient = ? AND is_notice = ? ORDER BY id DESC"
                reports = db.execute(query, (admin, REPORT)).fetchall()
                old = [it for it in reports if it[1] == sender][MAX_REPORTS_FROM_ONE:] or reports[MAX_REPORTS:]
                db.executemany("DELETE FROM letters WHERE id = ?", [(id,) for id, _ in old])

    def mark_read(self, name: str, ids: Iterable[int]) -> int:
        """Returns how many of those letters are theirs."""
        update = "UPDATE letters SET is_read = 1 WHERE recipient = ? AND id IN "
        with self._database.transaction(_mail_lock(name)) as db:
            return sum(db.execute(update + marks(some), (name, *some)).rowcount for some in batches(sorted({*ids})))

    def delete_letter(self, name: str, id: int) -> bool:
        return self._database.write("DELETE FROM letters WHERE recipient = ? AND id = ?", name, id) > 0

    def address_book(self, name: str) -> list[str]:
        """Those whom a player has had to do with, and then the world's newest players."""
        query = f"""
            SELECT name FROM (
                SELECT friend AS name, 0 AS rank FROM trust WHERE owner = ?1
                UNION SELECT sender, 0 FROM letters WHERE recipient = ?1
                UNION SELECT writer, 0 FROM notes WHERE owner = ?1
                UNION SELECT * FROM (SELECT name, 1 FROM players ORDER BY rowid DESC LIMIT {MAX_ADDRESSES}) AS newest
            ) AS known WHERE name != ?1 AND name NOT IN (SELECT other FROM blocks WHERE player = ?1)
            GROUP BY name ORDER BY min(rank), lower(name), name LIMIT {MAX_ADDRESSES}
        """
        return [other for (other,) in self._database.look_up(query, name)]

    def notes(self, owner: str, reader: str) -> list[Letter]:
        """The oldest first, without those of anyone whom the owner or the reader blocks."""
        heard = "writer NOT IN (SELECT other FROM blocks WHERE player IN (?1, ?2))"
        return _letters(self._database.look_up(f"{_NOTES} AND {heard} ORDER BY id", owner, reader))

    def add_note(self, writer: str, owner: str, text: str, time: float, *, is_news: bool) -> bool:
        """Returns False, and adds nothing, if the owner blocks the writer."""
        with self._database.transaction(_mail_lock(owner)) as db:
            if db.execute(_BLOCKS, (owner, writer)).fetchone():
                return False
            if old := displaced_note(_letters(db.execute(f"{_NOTES} ORDER BY id", (owner,))), writer):
                db.execute("DELETE FROM notes WHERE id = ?", (old.id,))
            insert = "INSERT INTO notes (owner, writer, text, time, is_news) VALUES (?, ?, ?, ?, ?)"
            db.execute(insert, (owner, writer, text, time, is_news))
        return True

    def writer_and_owner(self, note: int) -> tuple[str, str] | None:
        return next(iter(self._database.look_up("SELECT writer, owner FROM notes WHERE id = ?", note)), None)

    def remove_note(self, id: int) -> None:
        self._database.write("DELETE FROM notes WHERE id = ?", id)

    def add_visits(self, visits: Iterable[tuple[str, str]]) -> None:
        """Each is an owner and a visitor."""
        has_room = f"(SELECT count(*) FROM visitors WHERE owner = ?1) < {MAX_VISITORS}"
        insert = f"INSERT INTO visitors (owner, name) SELECT ?1, ?2 WHERE {has_room} ON CONFLICT DO NOTHING"
        visits = list(visits)
        with self._database.transaction(*(_mail_lock(owner) for owner, _ in visits)) as db:
            db.executemany(insert, visits)

    def visitors(self, owner: str) -> list[str]:
        return [
            it for (it,) in self._database.look_up("SELECT name FROM visitors WHERE owner = ? ORDER BY rowid", owner)
        ]

    def signers(self, owner: str) -> list[str]:
        query = "SELECT writer FROM notes WHERE owner = ? AND is_news != 0 GROUP BY writer ORDER BY min(id)"
        return [it for (it,) in self._database.look_up(query, owner)]

    def forget_visits(self, owner: str) -> None:
        with self._database.transaction(_mail_lock(owner)) as db:
            db.execute("DELETE FROM visitors WHERE owner = ?", (owner,))
            db.execute("UPDATE notes SET is_news = 0 WHERE owner = ? AND is_news != 0", (owner,))


def _mail_lock(owner: str) -> str:
    """For a player's letters, their guest book and their visitors."""
    return f"mail {owner}"


def _letters(rows: Iterable[tuple[str, str, int, float, int]]) -> list[Letter]:
    return [Letter(*row[:4], bool(row[4])) for row in rows]
