"""Network addresses as limits and bans see them."""

import ipaddress
from collections.abc import Iterable

IPNetwork = ipaddress.IPv4Network | ipaddress.IPv6Network


def parsed(address: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """Raises ValueError. A socket that listens on both families writes IPv4 addresses as IPv6 ones."""
    ip = ipaddress.ip_address(address.strip().partition("%")[0])
    return getattr(ip, "ipv4_mapped", None) or ip


def household(address: str) -> IPNetwork:
    """What counts as one address. With IPv6, each home has a whole /64."""
    ip = parsed(address)
    return ipaddress.ip_network((ip, 32 if ip.version == 4 else 64), strict=False)


def is_among(address: str, networks: Iterable[IPNetwork]) -> bool:
    ip = parsed(address)
    return any(ip in network for network in networks)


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
