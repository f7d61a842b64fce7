"""Storing what admins decide about players, and owners about their places."""

from typing import Literal, NamedTuple

from warpgarden_shared.text import name_key

from .database import Database, Transaction, replacing

Flag = Literal["admin", "muted", "closed", "no_portals", "no_saving"]
Subject = Literal[Flag, "banned", "invited", "secret"]

_FIELDS = "subject, who, holds, detail, address, number, node"


class Decision(NamedTuple):
    subject: Subject
    who: str  # a name as the world writes it. For an invitation it is a name key, and for a ban it may be a network
    holds: bool = True
    detail: str = ""  # a ban's reason, or a secret's hash in hexadecimal
    address: str | None = None  # a banned name's latest
    number: int = 0
    node: int = 0  # where it was made; 0 on a lone server

    @property
    def about(self) -> tuple[Subject, str]:
        return self.subject, self.who

    @property
    def order(self) -> tuple[int, int]:
        """Of two decisions about one thing, the higher counts."""
        return self.number, self.node


class DecisionStore:
    """A cluster also keeps the latest decision about each thing, so that an earlier one that comes late is ignored."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, decision: Decision) -> None:
        with self._database.transaction() as db:
            if not decision.node or _note_if_latest(db, decision):
                db.execute(*_statement(decision))

    def latest(self, by: int | None = None) -> list[Decision]:
        """Only in a cluster. `by` is a node."""
        rows = self._database.read(f"SELECT {_FIELDS} FROM decisions WHERE node = coalesce(?, node)", by)
        return [Decision(subject, who, bool(holds), *rest) for subject, who, holds, *rest in rows]


def _note_if_latest(db: Transaction, decision: Decision) -> bool:
    upsert = f"""INSERT INTO decisions ({_FIELDS}) VALUES (?, ?, ?, ?, ?, ?, ?)
        {replacing("subject, who", "holds, detail, address, number, node")}
        WHERE (decisions.number, decisions.node) < (excluded.number, excluded.node)"""
    return bool(db.execute(upsert, decision).rowcount)


def _statement(decision: Decision) -> tuple[str, tuple[object, ...]]:
    subject, who, holds, detail, address, *_ = decision
    match subject:
        case "banned" if holds:
            upsert = f"INSERT INTO bans (who, reason, address) VALUES (?, ?, ?) {replacing('who', 'reason, address')}"
            return upsert, (who, detail, address)
        case "banned":
            return "DELETE FROM bans WHERE who = ?", (who,)
        case "invited" if holds:
            return "INSERT INTO invitations (key) VALUES (?) ON CONFLICT DO NOTHING", (who,)
        case "invited":
            return "DELETE FROM invitations WHERE key = ?", (who,)
        case "secret":
            return "UPDATE players SET secret_hash = ? WHERE key = ?", (bytes.fromhex(detail), name_key(who))
    return f"UPDATE players SET {subject} = ? WHERE key = ?", (holds, name_key(who))
