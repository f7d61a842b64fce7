"""How a server is reached from this machine: through the system's proxy or not, and whose certificates count."""

import ipaddress
import os
import ssl
from typing import Any, NamedTuple

import truststore
from websockets.exceptions import InvalidHandshake, InvalidProxy, ProxyError
from websockets.proxy import get_proxy
from websockets.uri import parse_uri

from warpgarden_network.interfaces import own_interfaces
from warpgarden_shared.protocol.server_text import clean_line

from .address import Address
from .connection import Disconnected

_LOCAL_DOMAINS = (".localhost", ".local", ".lan", ".home.arpa", ".internal")


class Route(NamedTuple):
    where: Address
    proxy: str | None
    options: dict[str, Any]  # for websockets' `connect`

    @classmethod
    def to(cls, where: Address) -> "Route":
        """It reads the system's settings and certificates, which may block."""
        proxy = None if is_nearby(where.host) else _system_proxy(where)
        options: dict[str, Any] = {"proxy": proxy}
        if where.secure:
            options["ssl"] = _tls_context()
        if proxy and proxy.startswith("https://"):
            options["proxy_ssl"] = _tls_context()
        return cls(where, proxy, options)

    def failure(self, error: Exception) -> Disconnected | None:
        """What to say of an error, unless the proxy has no part in it."""
        is_past_proxy = isinstance(error, InvalidHandshake | ssl.SSLError) and not isinstance(error, ProxyError)
        if not self.proxy or is_past_proxy:
            return None
        if isinstance(error, InvalidProxy):  # whose own text would show the password
            why = error.msg
        elif isinstance(error, ConnectionRefusedError) or isinstance(error.__cause__, ConnectionRefusedError):
            why = "no proxy is listening there"
        else:
            why = str(error.__cause__ or error) or "no answer"
        proxy = self.proxy.partition("://")[2].rpartition("@")[2]
        return Disconnected(
            f"Cannot reach {self.where} through the proxy {clean_line(proxy)}: {clean_line(why)}. "
            f"Check the address and your system's proxy, or set no_proxy={self.where.host} to go without it."
        )


def is_nearby(host: str) -> bool:
    """Whether it is on this machine or its own network, which no proxy could reach. A name is not looked up."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "." not in (name := host.rstrip(".")) or name.endswith(_LOCAL_DOMAINS)
    return not address.is_global or any(address in it.network for it in own_interfaces())


def _system_proxy(where: Address) -> str | None:
    if not (proxy := get_proxy(parse_uri(str(where)))):
        return None
    scheme, _, rest = proxy.rpartition("://")
    # People leave the scheme out, and Windows says "socks" for version 4.
    return f"{ {'': 'http', 'socks': 'socks4'}.get(scheme, scheme) }://{rest}"


def _tls_context() -> ssl.SSLContext:
    """The system's own judgement, since python.org's Python for macOS comes with no certificates."""
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        return ssl.create_default_context()
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
