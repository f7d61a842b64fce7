"""Published courses and their best times in SQLite. Each method is one transaction, and not for the tick's thread."""

from collections.abc import Sequence
from typing import NamedTuple

from warpgarden_shared.core.step import TICK
from warpgarden_shared.gameplay.courses import LISTED_AT_ONCE, REWARD, is_built_in
from warpgarden_shared.protocol.results import BestTime, CourseInfo

from . import journal
from .journal import Receipt
from .sqlite import SqliteFile

LISTED_TIMES = 100

_BEST = "FROM best_times WHERE zone = {} ORDER BY ticks, rowid"


class Course(NamedTuple):
    title: str
    is_listed: bool
    fingerprint: str
    best: BestTime | None
    ghost: bytes | None


class Outcome(NamedTuple):
    """Of a timed run."""

    is_record: bool = False
    improved: tuple[str, ...] = ()  # the players for whom it is their best
    paid: Receipt | None = None


class Defeat(NamedTuple):
    """A rival's time that has overtaken a player's own."""

    zone: str
    title: str
    rival: str
    seconds: float
    own: float


class CourseStore:
    def __init__(self, file: SqliteFile) -> None:
        self._file = file

    def course(self, zone: str) -> Course | None:
        query = "SELECT title, is_listed, fingerprint, ghost FROM courses WHERE zone = ?"
        for title, is_listed, fingerprint, ghost in self._file.look_up(query, zone):
            return Course(title, bool(is_listed), fingerprint, next(iter(self.best_times(zone, 1)), None), ghost)
        return None

    def content(self, zone: str) -> tuple[str, bytes] | None:
        """With its fingerprint."""
        rows = self._file.look_up("SELECT fingerprint, content FROM courses WHERE zone = ? AND is_listed", zone)
        return next(iter(rows), None)

    def listed(self, player: str, offset: int, zone: str | None, *, pays: bool) -> list[CourseInfo]:
        best = _BEST.format("courses.zone")
        query = f"""
            SELECT zone, title, author, plays, (SELECT player {best}), (SELECT ticks {best}),
                (SELECT ticks FROM best_times WHERE zone = courses.zone AND player = ?1),
                EXISTS (SELECT 1 FROM rewards WHERE zone = courses.zone AND player = ?1)
            FROM courses WHERE is_listed AND (?2 IS NULL OR zone = ?2)
            ORDER BY author IS NOT NULL, iif(author IS NULL, rowid, -plays), zone LIMIT {LISTED_AT_ONCE} OFFSET ?3
        """
        rows = self._file.look_up(query, player, zone, offset)
        return [
            CourseInfo(
                name,
                title,
                author,
                plays,
                holder and BestTime(holder, ticks * TICK),
                own and own * TICK,
                REWARD if pays and is_built_in(name) and not was_paid else 0,
            )
            for name, title, author, plays, holder, ticks, own, was_paid in rows
        ]

    def best_times(self, zone: str, count: int = LISTED_TIMES) -> list[BestTime]:
        rows = self._file.look_up(f"SELECT player, ticks {_BEST.format('?')} LIMIT ?", zone, count)
        return [BestTime(name, ticks * TICK) for name, ticks in rows]

    def defeats(self, player: str) -> list[Defeat]:
        """Those that the player has not been told of, the latest first."""
        query = f"""
            SELECT zone, title, rival.player, rival.ticks * {TICK}, own.ticks * {TICK}
            FROM best_times AS own JOIN courses USING (zone) JOIN best_times AS rival USING (zone)
            WHERE own.player = ? AND own.beaten_by IS NOT NULL AND rival.player = own.beaten_by AND is_listed
            ORDER BY rival.rowid DESC LIMIT {LISTED_TIMES}
        """
        return [Defeat(*row) for row in self._file.look_up(query, player)]

    def forget_defeats(self, player: str) -> None:
        self._file.write("UPDATE best_times SET beaten_by = NULL WHERE player = ? AND beaten_by IS NOT NULL", player)

    def publish(self, zone: str, title: str, author: str | None, fingerprint: str, content: bytes) -> bool:
        """Returns whether any times were cleared, which they are if the course has changed."""
        with self._file.transaction() as db:
            changed = "SELECT zone FROM courses WHERE zone = ?1 AND fingerprint != ?2"
            cleared = db.execute(f"DELETE FROM best_times WHERE zone IN ({changed})", (zone, fingerprint)).rowcount
            db.execute(
                """
                INSERT INTO courses (zone, title, author, is_listed, fingerprint, content)
                VALUES (?1, ?2, ?3, 1, ?4, ?5) ON CONFLICT (zone) DO UPDATE SET
                    title = ?2, author = ?3, is_listed = 1, fingerprint = ?4, content = ?5,
                    ghost = iif(fingerprint = ?4, ghost, NULL)
                """,
                (zone, title, author, fingerprint, content),
            )
        return cleared > 0

    def unlist(self, zone: str) -> bool:
        """Its times are kept, in case it is published again as it was."""
        return self._file.write("UPDATE courses SET is_listed = 0 WHERE zone = ? AND is_listed", zone) > 0

    def add_plays(self, plays: dict[str, int]) -> None:
        with self._file.transaction() as db:
            db.executemany("UPDATE courses SET plays = plays + ?2 WHERE zone = ?1", plays.items())

    def record(
        self, zone: str, fingerprint: str, names: Sequence[str], ticks: int, ghost: bytes, paying: Sequence[str]
    ) -> Outcome:
        """A run counts only if the course is still published as it was run. Those `paying` use coins."""
        with self._file.transaction() as db:
            query = "SELECT 1 FROM courses WHERE zone = ? AND fingerprint = ? AND is_listed"
            if not db.execute(query, (zone, fingerprint)).fetchone():
                return Outcome()
            (best,) = db.execute("SELECT min(ticks) FROM best_times WHERE zone = ?", (zone,)).fetchone()
            if is_record := best is None or ticks < best:
                db.execute("UPDATE courses SET ghost = ? WHERE zone = ?", (ghost, zone))
            overtake = f"""
                UPDATE best_times SET beaten_by = ?2 WHERE rowid IN (
                    SELECT rowid FROM best_times WHERE zone = ?1 AND ticks > ?3
                    AND ticks <= coalesce((SELECT ticks FROM best_times WHERE zone = ?1 AND player = ?2), 1 << 62)
                    ORDER BY ticks LIMIT {LISTED_TIMES}
                )
            """
            db.executemany(overtake, [(zone, name, ticks) for name in names])  # the runners' own rows are replaced next
            # Replaced and not updated, so that of two equal times the earlier stays ahead.
            improve = """
                REPLACE INTO best_times (zone, player, ticks) SELECT ?1, ?2, ?3
                WHERE NOT EXISTS (SELECT 1 FROM best_times WHERE zone = ?1 AND player = ?2 AND ticks <= ?3)
            """
            improved = tuple(name for name in names if db.execute(improve, (zone, name, ticks)).rowcount)
            reward = "INSERT OR IGNORE INTO rewards VALUES (?, ?, ?)"
            due = [it for it in paying if is_built_in(zone) and db.execute(reward, (it, zone, REWARD)).rowcount]
            return Outcome(is_record, improved, journal.pay(db, dict.fromkeys(due, REWARD)) if due else None)
