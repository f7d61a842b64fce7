"""Published courses and their best times. Each method is one transaction, and not for the tick's thread."""

from collections.abc import Sequence
from typing import NamedTuple

from warpgarden_shared.core.step import TICK
from warpgarden_shared.gameplay.courses import LISTED_AT_ONCE, REWARD, is_built_in
from warpgarden_shared.protocol.results import BestTime, CourseInfo

from . import journal
from .database import Database, player_lock, zone_lock
from .journal import Receipt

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
    def __init__(self, database: Database) -> None:
        self._database = database

    def course(self, zone: str) -> Course | None:
        query = "SELECT title, is_listed, fingerprint, ghost FROM courses WHERE zone = ?"
        for title, is_listed, fingerprint, ghost in self._database.look_up(query, zone):
            return Course(title, bool(is_listed), fingerprint, next(iter(self.best_times(zone, 1)), None), ghost)
        return None

    def content(self, zone: str) -> tuple[str, bytes] | None:
        """With its fingerprint."""
        rows = self._database.look_up(
            "SELECT fingerprint, content FROM courses WHERE zone = ? AND is_listed != 0", zone
        )
        return next(iter(rows), None)

    def listed(self, player: str, offset: int, zone: str | None, *, pays: bool) -> list[CourseInfo]:
        best = _BEST.format("courses.zone")
        query = f"""
            SELECT zone, title, author, plays, (SELECT player {best} LIMIT 1), (SELECT ticks {best} LIMIT 1),
                (SELECT ticks FROM best_times WHERE zone = courses.zone AND player = ?1),
                EXISTS (SELECT 1 FROM rewards WHERE zone = courses.zone AND player = ?1)
            FROM courses WHERE is_listed != 0 AND zone = coalesce(?2, zone)
            ORDER BY author IS NOT NULL, CASE WHEN author IS NULL THEN rowid ELSE -plays END, zone
            LIMIT {LISTED_AT_ONCE} OFFSET ?3
        """
        rows = self._database.look_up(query, player, zone, offset)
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
        rows = self._database.look_up(f"SELECT player, ticks {_BEST.format('?')} LIMIT ?", zone, count)
        return [BestTime(name, ticks * TICK) for name, ticks in rows]

    def defeats(self, player: str) -> list[Defeat]:
        """Those that the player has not been told of, the latest first."""
        query = f"""
            SELECT zone, title, rival.player, rival.ticks, own.ticks
            FROM best_times AS own JOIN courses USING (zone) JOIN best_times AS rival USING (zone)
            WHERE own.player = ? AND own.beaten_by IS NOT NULL AND rival.player = own.beaten_by AND is_listed != 0
            ORDER BY rival.rowid DESC LIMIT {LISTED_TIMES}
        """
        rows = self._database.look_up(query, player)
        return [Defeat(zone, title, rival, ticks * TICK, own * TICK) for zone, title, rival, ticks, own in rows]

    def forget_defeats(self, player: str) -> None:
        self._database.write(
            "UPDATE best_times SET beaten_by = NULL WHERE player = ? AND beaten_by IS NOT NULL", player
        )

    def publish(self, zone: str, title: str, author: str | None, fingerprint: str, content: bytes) -> bool:
        """Returns whether any times were cleared, which they are if the course has changed."""
        with self._database.transaction(zone_lock(zone)) as db:
            changed = "SELECT zone FROM courses WHERE zone = ?1 AND fingerprint != ?2"
            cleared = db.execute(f"DELETE FROM best_times WHERE zone IN ({changed})", (zone, fingerprint)).rowcount
            db.execute(
                """
                INSERT INTO courses (zone, title, author, is_listed, fingerprint, content)
                VALUES (?1, ?2, ?3, 1, ?4, ?5) ON CONFLICT (zone) DO UPDATE SET
                    title = ?2, author = ?3, is_listed = 1, fingerprint = ?4, content = ?5,
                    ghost = CASE WHEN courses.fingerprint = ?4 THEN courses.ghost END
                """,
                (zone, title, author, fingerprint, content),
            )
        return cleared > 0

    def unlist(self, zone: str) -> bool:
        """Its times are kept, in case it is published again as it was."""
        return self._database.write("UPDATE courses SET is_listed = 0 WHERE zone = ? AND is_listed != 0", zone) > 0

    def add_plays(self, plays: dict[str, int]) -> None:
        with self._database.transaction(*map(zone_lock, plays)) as db:
            db.executemany("UPDATE courses SET plays = plays + ?2 WHERE zone = ?1", plays.items())

    def record(
        self, zone: str, fingerprint: str, names: Sequence[str], ticks: int, ghost: bytes, paying: Sequence[str]
    ) -> Outcome:
        """A run counts only if the course is still published as it was run. Those `paying` use coins."""
        with self._database.transaction(zone_lock(zone), *map(player_lock, paying)) as db:
            query = "SELECT 1 FROM courses WHERE zone = ? AND fingerprint = ? AND is_listed != 0"
            if not db.execute(query, (zone, fingerprint)).fetchone():
                return Outcome()
            (best,) = db.execute("SELECT min(ticks) FROM best_times WHERE zone = ?", (zone,)).fetchone()
            if is_record := best is None or ticks < best:
                db.execute("UPDATE courses SET ghost = ? WHERE zone = ?", (ghost, zone))
            overtake = f"""
                UPDATE best_times SET beaten_by = ?2 WHERE zone = ?1 AND player IN (
                    SELECT player FROM best_times WHERE zone = ?1 AND ticks > ?3
                    AND ticks <= coalesce((SELECT ticks FROM best_times WHERE zone = ?1 AND player = ?2), ticks)
                    ORDER BY ticks, rowid LIMIT {LISTED_TIMES}
                )
            """
            db.executemany(overtake, [(zone, name, ticks) for name in names])  # the runners' own rows are replaced next
            # Replaced and not updated, so that of two equal times the earlier stays ahead.
            slower = "DELETE FROM best_times WHERE zone = ? AND player = ? AND ticks > ?"
            db.executemany(slower, [(zone, name, ticks) for name in names])
            improve = "INSERT INTO best_times (zone, player, ticks) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
            improved = tuple(name for name in names if db.execute(improve, (zone, name, ticks)).rowcount)
            reward = "INSERT INTO rewards (player, zone, coins) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
            due = [it for it in paying if is_built_in(zone) and db.execute(reward, (it, zone, REWARD)).rowcount]
            return Outcome(is_record, improved, journal.pay(db, dict.fromkeys(due, REWARD)) if due else None)
