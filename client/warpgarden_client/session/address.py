"""A server's address, as people type it."""

import ipaddress
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.requests import DEFAULT_PORT


class Address(NamedTuple):
    secure: bool
    host: str
    port: int
    path: str

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Read `host`, `host:port`, `[::1]:port` or a ws:// or wss:// URL."""
        typed = text.strip()
        is_url = "://" in typed
        with suppress(ValueError):
            typed = f"[{ipaddress.IPv6Address(typed)}]"
        with suppress(ValueError):
            parts = urlsplit(typed if is_url else f"ws://{typed}")
            host = (parts.hostname or "").encode("idna").decode()
            if parts.scheme in ("ws", "wss") and host and " " not in typed and parts.port != 0:
                secure = parts.scheme == "wss"
                port = parts.port or (443 if secure else 80 if is_url else DEFAULT_PORT)
                return cls(secure, host, port, parts.path + (f"?{parts.query}" if parts.query else ""))
        raise Refused("invalid", f"{text!r} is not an address.", "Give host, host:port, or a ws:// or wss:// URL.")

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def place(self) -> str:
        """What counts as one address when deciding where a secret may go."""
        return "loopback" if self.is_loopback else str(self).rstrip("/")

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'wss' if self.secure else 'ws'}://{host}:{self.port}{self.path}"
