"""Network addresses as limits and bans see them. A guest, who comes through the tunnel, has a key for an address."""

import hashlib
import ipaddress
import re
from collections.abc import Iterable

IPNetwork = ipaddress.IPv4Network | ipaddress.IPv6Network
Network = IPNetwork | str  # a guest's address stands for itself alone

_GUEST_ADDRESS = re.compile("guest:[0-9a-f]{16}")


def guest_address(key: str) -> str:
    """Admins see it, so it is a hash: whoever has the key itself can pass for that guest's machine."""
    return f"guest:{hashlib.sha256(key.encode(errors='replace')).hexdigest()[:16]}"


def is_guest(address: str) -> bool:
    return bool(_GUEST_ADDRESS.fullmatch(address))


def parsed(address: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """Raises ValueError. A socket that listens on both families writes IPv4 addresses as IPv6 ones."""
    ip = ipaddress.ip_address(address.strip().partition("%")[0])
    return getattr(ip, "ipv4_mapped", None) or ip


def household(address: str) -> Network:
    """What counts as one address. With IPv6, each home has a whole /64."""
    if is_guest(address):
        return address
    ip = parsed(address)
    return ipaddress.ip_network((ip, 32 if ip.version == 4 else 64), strict=False)


def is_among(address: str, networks: Iterable[Network]) -> bool:
    if is_guest(address):
        return address in networks
    ip = parsed(address)
    return any(not isinstance(network, str) and ip in network for network in networks)


def client_address(peer: str, forwarded: Iterable[str], proxies: Iterable[IPNetwork]) -> str:
    """Who is really there. Each proxy appends to X-Forwarded-For, so it is read from its end, while proxies speak."""
    address = peer
    for hop in reversed([hop for header in forwarded for hop in header.split(",")]):
        if not is_among(address, proxies):
            break
        try:
            address = str(parsed(hop))
        except ValueError:
            break
    return str(parsed(address))
