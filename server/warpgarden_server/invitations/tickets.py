"""From what the tunnel knows of where it is, to the ticket that goes into a link."""

import ipaddress
from collections.abc import Sequence

from warpgarden_network.interfaces import Interface
from warpgarden_network.tunnel_messages import TunnelReport
from warpgarden_shared.protocol.host_and_port import split_port, with_port
from warpgarden_shared.protocol.invitation_link import MAX_ADDRESSES, Ticket


def ticket_of(report: TunnelReport, relays: Sequence[str] | None, interfaces: Sequence[Interface]) -> Ticket:
    own = [str(it.ip) for it in interfaces]
    found = sorted(map(split_port, report.addresses))
    outside = [(host, port) for host, port in found if host not in own and ipaddress.ip_address(host).is_global]
    # A router gives out another port at each start. The world's own serves a host who has forwarded it by hand.
    outside = [*outside[:1], *((host, report.port) for host, _ in outside[:1])]
    inside = [(host, report.port) for host in own or ["127.0.0.1"]]
    addresses = list(dict.fromkeys(with_port(*it) for it in (*outside, *inside)))[:MAX_ADDRESSES]
    relay = report.relay or next(iter(relays or ()), "")
    return Ticket(bytes.fromhex(report.key), tuple(addresses), relay, is_public=relays is None)


def is_reached_from_outside(report: TunnelReport) -> bool:
    return bool(report.relay) or any(ipaddress.ip_address(split_port(it)[0]).is_global for it in report.addresses)
