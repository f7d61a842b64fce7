"""What makes an invitation's link outlast a restart: the world's key, its port, and the links' tokens."""

from typing import NamedTuple

from .database import Database, replacing

TUNNEL_LOCK = "tunnel"


class StoredTunnel(NamedTuple):
    secret_key: bytes
    port: int | None
    is_open: bool  # whether it opens when the server starts


class InvitationStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def tunnel(self) -> StoredTunnel | None:
        rows = self._database.read("SELECT secret_key, port, is_open FROM tunnel")
        return next((StoredTunnel(key, port, bool(is_open)) for key, port, is_open in rows), None)

    def set_tunnel(self, tunnel: StoredTunnel) -> None:
        with self._database.transaction(TUNNEL_LOCK) as db:
            db.execute("DELETE FROM tunnel")
            db.execute("INSERT INTO tunnel (secret_key, port, is_open) VALUES (?, ?, ?)", tunnel)

    def tokens(self) -> dict[str, bytes]:
        """By the name of whoever invites with it."""
        return dict(self._database.read("SELECT inviter, token FROM link_tokens"))

    def add_token(self, inviter: str, token: bytes) -> None:
        upsert = f"INSERT INTO link_tokens (inviter, token) VALUES (?, ?) {replacing('inviter', 'token')}"
        self._database.write(upsert, inviter, token)

    def clear_tokens(self) -> None:
        self._database.write("DELETE FROM link_tokens")
