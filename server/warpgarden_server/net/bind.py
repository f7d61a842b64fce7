"""Opening the listening socket, and saying where it can be reached."""

import errno
import ipaddress
import socket
import ssl
from collections.abc import Iterable
from pathlib import Path

import ifaddr

from warpgarden_shared.errors import Refused


class PortInUse(Refused):
    """Another program listens on the port."""


def listen(bind: str | None, port: int) -> socket.socket:
    try:
        if not bind and socket.has_dualstack_ipv6():
            return socket.create_server(("::", port), family=socket.AF_INET6, dualstack_ipv6=True)
        host = (bind or "").strip("[]")
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # a host name that cannot be encoded is a TypeError
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise PortInUse("blocked", f"Port {port} is already in use.", "Stop what is using it.") from None
        cause = f"Cannot listen on {bind or 'any address'}, port {port}: {error}."
        raise Refused("blocked", cause, "Check --bind and --port.") from None


def tls_context(certificate: Path, key: Path | None) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password="")  # or it would ask for one
    except OSError as error:
        files = f"{certificate} with {key}" if key else certificate
        remedy = "They must be readable PEM files that belong together, with no passphrase."
        raise Refused("invalid", f"Cannot use {files}: {error.strerror}.", remedy) from None
    return context


def addresses_of(listener: socket.socket, scheme: str = "ws") -> list[str]:
    """The URLs that reach a socket, read from the local interfaces without sending anything."""
    host, port = listener.getsockname()[:2]
    if not ipaddress.ip_address(host).is_unspecified:
        return urls([host], port, scheme)
    versions = {4}
    if listener.family == socket.AF_INET6:
        versions = {6} if listener.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY) else {4, 6}
    found = (ip.ip if isinstance(ip.ip, str) else ip.ip[0] for nic in ifaddr.get_adapters() for ip in nic.ips)
    return urls(worth_giving(found, versions), port, scheme)


def worth_giving(interface_addresses: Iterable[str], versions: set[int]) -> list[str]:
    """Loopback, then the addresses that another machine could use, IPv4 first."""
    addresses = {ipaddress.ip_address(text) for text in interface_addresses}
    usable = (it for it in addresses if it.version in versions and not (it.is_loopback or it.is_link_local))
    ordered = sorted(usable, key=lambda it: (it.version, int(it)))
    return ["127.0.0.1" if 4 in versions else "::1", *map(str, ordered)]


def urls(hosts: Iterable[str], port: int, scheme: str = "ws") -> list[str]:
    return [f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}" for host in hosts]
