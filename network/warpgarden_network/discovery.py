"""Announcing a world on the local network, and finding those that are announced, by multicast DNS."""

import asyncio
import ipaddress
import secrets
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

from zeroconf import Error as ZeroconfError
from zeroconf import InterfaceChoice, IPVersion, ServiceBrowser, ServiceInfo, ServiceStateChange, Zeroconf
from zeroconf.asyncio import AsyncZeroconf

from warpgarden_shared.text import plain

from .interfaces import own_interfaces

SERVICE = "_warpgarden._tcp.local."
UPDATE_SECONDS = 1.0  # between two looks at the number of players
DETAILS_MS = 1000  # for which a world that has been named may take to give its details
MAX_NAME_BYTES = 240  # a record's text holds 255
MAX_WORLDS = 100


class FoundWorld(NamedTuple):
    name: str
    address: str
    players: int


async def keep_announcing(name: str, hosts: list[str], port: int, is_secure: bool, players: Callable[[], int]) -> None:
    """On the interfaces that have the IPv4 addresses `hosts`, until it is cancelled."""
    instance = secrets.token_hex(8)  # two worlds may have one name, and a world's copy has its id

    def service(count: int) -> ServiceInfo:
        details = {
            "name": name.encode()[:MAX_NAME_BYTES].decode(errors="ignore"),
            "players": count,
            "scheme": "wss" if is_secure else "ws",
        }
        server = f"warpgarden-{instance}.local."
        return ServiceInfo(
            SERVICE, f"{instance}.{SERVICE}", port, properties=details, server=server, parsed_addresses=hosts
        )

    async with AsyncZeroconf(hosts, ip_version=IPVersion.V4Only) as zeroconf:
        await zeroconf.async_register_service(service(told := players()), cooperating_responders=True)
        while True:
            await asyncio.sleep(UPDATE_SECONDS)
            if players() != told:
                await zeroconf.async_update_service(service(told := players()))


@contextmanager
def finding_worlds() -> Iterator[Callable[[], list[FoundWorld]]]:
    """Look while the block runs, on threads of its own. It gives a function that lists what is there by now."""
    found: dict[str, FoundWorld] = {}

    def note(zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange) -> None:
        if state_change is ServiceStateChange.Removed:
            found.pop(name, None)
        elif name in found or len(found) < MAX_WORLDS:
            with suppress(ValueError, ZeroconfError):  # anyone on the network can announce anything
                if service := zeroconf.get_service_info(service_type, name, DETAILS_MS):
                    found[name] = _world_of(service)

    with closing(Zeroconf(InterfaceChoice.All, ip_version=IPVersion.V4Only)) as zeroconf:
        browser = ServiceBrowser(zeroconf, SERVICE, [note])
        try:
            yield lambda: sorted(found.copy().values())
        finally:
            browser.cancel()


def _world_of(service: ServiceInfo) -> FoundWorld:
    """Of its addresses, the one on the likeliest network that this machine shares with it."""
    networks, details = [it.network for it in own_interfaces()], service.decoded_properties
    hosts = map(ipaddress.ip_address, service.parsed_addresses(IPVersion.V4Only))
    host = min(hosts, key=lambda ip: next((at for at, it in enumerate(networks) if ip in it), len(networks)))
    scheme = "wss" if details.get("scheme") == "wss" else "ws"
    players = max(int(details.get("players") or 0), 0)
    return FoundWorld(plain(details.get("name") or "?"), f"{scheme}://{host}:{service.port}", players)
