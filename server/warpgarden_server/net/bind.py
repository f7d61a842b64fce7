"""Opening the listening socket, and saying where it can be reached."""

import errno
import ipaddress
import socket
import ssl
from pathlib import Path

from warpgarden_network.interfaces import own_interfaces
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.host_and_port import with_port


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


def hosts_of(listener: socket.socket) -> list[str]:
    """The IP addresses that reach a socket: loopback, and then those for other machines, the likeliest first."""
    host = listener.getsockname()[0]
    if not ipaddress.ip_address(host).is_unspecified:
        return [host]
    versions = {4}
    if listener.family == socket.AF_INET6:
        versions = {6} if listener.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY) else {4, 6}
    return ["127.0.0.1" if 4 in versions else "::1", *(str(it.ip) for it in own_interfaces() if it.version in versions)]


def urls_of(listener: socket.socket, scheme: str = "ws") -> list[str]:
    return [f"{scheme}://{with_port(host, listener.getsockname()[1])}" for host in hosts_of(listener)]
