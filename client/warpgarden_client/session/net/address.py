"""A server's address, as people type it."""

import ipaddress
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.host_and_port import with_port
from warpgarden_shared.protocol.invitation_link import SCHEME, Link, link_in
from warpgarden_shared.protocol.requests import DEFAULT_PORT


class Address(NamedTuple):
    secure: bool
    host: str
    port: int
    path: str

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Read `host`, `host:port`, `[::1]:port`, a ws:// or wss:// URL, or what a browser shows for one."""
        typed = text.strip()
        is_url = "://" in typed
        with suppress(ValueError):
            typed = f"[{ipaddress.IPv6Address(typed)}]"
        with suppress(ValueError):
            parts = urlsplit(typed if is_url else f"ws://{typed}")
            host = (parts.hostname or "").encode("idna").decode()
            if parts.scheme in ("ws", "wss", "http", "https") and host and " " not in typed and parts.port != 0:
                secure = parts.scheme in ("wss", "https")
                port = parts.port or (443 if secure else 80 if is_url else DEFAULT_PORT)
                return cls(secure, host, port, parts.path + (f"?{parts.query}" if parts.query else ""))
        raise Refused("invalid", f"{text!r} is not an address.", "Give an invitation, host, host:port, or a URL.")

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
        return f"{'wss' if self.secure else 'ws'}://{with_port(self.host, self.port)}{self.path}"


class LinkAddress(NamedTuple):
    """A world that is reached by an invitation."""

    link: Link

    @property
    def place(self) -> str:
        """Only the world can answer to its key, so a secret that went there once is safe wherever the world moves."""
        return f"{SCHEME}{self.link.ticket.key.hex()}"

    def __str__(self) -> str:
        """With no token, so that a message can be shown around."""
        return f"{SCHEME}//{self.link.ticket.key.hex()[:8]}…"


AnyAddress = Address | LinkAddress


def read_address(text: str) -> AnyAddress:
    return LinkAddress(link) if (link := link_in(text)) else Address.parse(text)


def tidied(text: str) -> str:
    """An address that is fit to keep and to pass on: a link has lost whatever a chat had put round it."""
    return str(link_in(text) or text.strip())
