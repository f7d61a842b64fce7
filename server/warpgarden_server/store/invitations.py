"""What makes an invitation's link outlast a restart: the world's key, its port, and the links' tokens."""

from typing import NamedTuple

from .sqlite import SqliteFile


class StoredTunnel(NamedTuple):
    secret_key: bytes
    port: int | None
    is_open: bool  # whether it opens when the server starts


class InvitationStore:
    def __init__(self, file: SqliteFile) -> None:
        self._file = file

    def tunnel(self) -> StoredTunnel | None:
        rows = self._file.read("SELECT secret_key, port, is_open FROM tunnel")
        return next((StoredTunnel(key, port, bool(is_open)) for key, port, is_open in rows), None)

    def set_tunnel(self, tunnel: StoredTunnel) -> None:
        self._file.write(
            "INSERT OR REPLACE INTO tunnel (rowid, secret_key, port, is_open) VALUES (1, ?, ?, ?)", *tunnel
        )

    def tokens(self) -> dict[str, bytes]:
        """By the name of whoever invites with it."""
        return dict(self._file.read("SELECT inviter, token FROM link_tokens"))

    def add_token(self, inviter: str, token: bytes) -> None:
        self._file.write("INSERT OR REPLACE INTO link_tokens VALUES (?, ?)", inviter, token)

    def clear_tokens(self) -> None:
        self._file.write("DELETE FROM link_tokens")
