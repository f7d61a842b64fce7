"""This machine's addresses, read from its interfaces without sending anything."""

import ipaddress
import re
from collections.abc import Iterable

import ifaddr

Interface = ipaddress.IPv4Interface | ipaddress.IPv6Interface

# The adapters of VPNs, containers and virtual machines, as Linux and macOS name them and as Windows describes them.
_VIRTUAL = re.compile(
    r"^(br-|bridge1|cni|docker|ham|ipsec|lx[cd]|nordlynx|podman|ppp|tap|u?tun|vboxnet|veth|virbr|vmnet|wg|zt)"
    r"|hamachi|hyper-v|tailscale|tunnel|virtual|vmware|vpn|wireguard|wsl|zerotier",
    re.IGNORECASE,
)
# In the order in which home routers use them. WSL and Docker take theirs from the third.
_HOME_NETWORKS = [ipaddress.ip_network(it) for it in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]


def own_interfaces() -> list[Interface]:
    """The addresses that another machine could use, the likeliest first."""
    return ranked(
        (nic.nice_name, ipaddress.ip_interface((ip.ip if isinstance(ip.ip, str) else ip.ip[0], ip.network_prefix)))
        for nic in ifaddr.get_adapters()
        for ip in nic.ips
    )


def ranked(adapters: Iterable[tuple[str, Interface]]) -> list[Interface]:
    """A real network comes before a VPN's or WSL's, and IPv4 before IPv6. Each has its adapter's name."""

    def rank(adapter: tuple[str, Interface]) -> tuple[bool, int, int, int]:
        name, it = adapter
        commonness = next((at for at, network in enumerate(_HOME_NETWORKS) if it.ip in network), len(_HOME_NETWORKS))
        return bool(_VIRTUAL.search(name)), it.version, commonness, int(it.ip)

    ordered = (it for _, it in sorted(adapters, key=rank))
    return list(dict.fromkeys(it for it in ordered if not (it.ip.is_loopback or it.ip.is_link_local)))
