from ipaddress import ip_interface

import pytest

from warpgarden_network.interfaces import ranked


def order(*adapters):
    return [str(it.ip) for it in ranked((name, ip_interface(address)) for name, address in adapters)]


def test_only_addresses_that_another_machine_could_use_are_given_and_ipv4_comes_first():
    found = ["fe80::1/64", "2001:db8::5/64", "127.0.0.1/8", "::1/128", "192.0.2.7/24", "169.254.3.3/16"]
    assert order(*(("eth0", it) for it in found)) == ["192.0.2.7", "2001:db8::5"]


@pytest.mark.parametrize("lan", ["192.168.178.20", "10.200.0.7", "172.30.5.5"])
@pytest.mark.parametrize(
    ("adapter", "address"),
    [
        ("tun0", "10.8.0.2"),
        ("utun4", "10.2.0.2"),
        ("wg0", "10.0.0.2"),
        ("docker0", "172.17.0.1"),
        ("virbr0", "192.168.122.1"),
        ("Tailscale Tunnel", "100.70.1.2"),
        ("Hyper-V Virtual Ethernet Adapter", "172.18.96.1"),
        ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"),
        ("Some maker's adapter", "25.1.2.3"),
    ],
)
def test_the_lans_address_comes_before_a_vpns_or_a_virtual_machines(lan, adapter, address):
    assert order((adapter, f"{address}/24"), ("Intel(R) Wi-Fi 6 AX201", f"{lan}/24")) == [lan, address]
