"""Several machines on this one: network namespaces that are joined by wires, with no route out."""

import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager

from tests.processes import PATIENCE, environment, wait_for

PACKAGES = "iproute2 nftables miniupnpd-nftables tcpdump"
PATH = f"{environment()['PATH']}:/usr/sbin:/sbin"

# The namespaces have no route out, so these reach nothing real. miniupnpd maps no port for a reserved address.
ROUTER_OUTSIDE, FRIEND_OUTSIDE = "11.0.0.1", "11.0.0.2"
ROUTER_INSIDE, HOST_INSIDE = "192.168.1.1", "192.168.1.20"

# As a home router: whatever comes from outside unasked is dropped, unless a port has been mapped for it.
ROUTER_RULES = """
table inet filter {
    chain miniupnpd {}
    chain prerouting_miniupnpd {}
    chain postrouting_miniupnpd {}
    chain input { type filter hook input priority 0; iifname "wan" ct state new drop; }
    chain forward { type filter hook forward priority 0; jump miniupnpd; iifname "wan" ct state new drop; }
    chain prerouting { type nat hook prerouting priority -100; jump prerouting_miniupnpd; }
    chain postrouting { type nat hook postrouting priority 100; jump postrouting_miniupnpd; oifname "wan" masquerade; }
}
"""


def is_isolated():
    """Whether this process can reach nothing but itself, as under `scripts/isolated`."""
    return [name for _, name in socket.if_nameindex()] == ["lo"]


def missing():
    return [it for it in ("ip", "nft", "miniupnpd", "tcpdump", "nsenter") if not shutil.which(it, path=PATH)]


class Machine:
    def __init__(self, holder):
        self.pid = holder.pid
        self.prefix = ["nsenter", f"--net=/proc/{self.pid}/ns/net"]  # for a command that is to run on it

    def do(self, *command, input=None):
        command = [*self.prefix, *map(str, command)]
        result = subprocess.run(
            command, input=input, capture_output=True, text=True, env=environment(PATH=PATH), timeout=PATIENCE
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    @contextmanager
    def running(self, *command, **options):
        with subprocess.Popen([*self.prefix, *map(str, command)], env=environment(PATH=PATH), **options) as process:
            try:
                yield process
            finally:
                process.kill()

    def add_address(self, port, address):
        self.do("ip", "address", "add", f"{address}/24", "dev", port)
        self.do("ip", "link", "set", "dev", port, "up")


@contextmanager
def machine():
    """It lasts while a process waits in it, and that ends with the tests even if they crash."""
    command = ["unshare", "--net", "sh", "-c", "ip link set dev lo up && echo up && exec cat"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment(PATH=PATH)) as holder:
        assert holder.stdout.readline() == b"up\n"
        yield Machine(holder)


def wire(one, one_port, one_address, other, other_port, other_address):
    one.do("ip", "link", "add", "name", one_port, "type", "veth", "peer", "name", other_port, "netns", other.pid)
    one.add_address(one_port, one_address)
    other.add_address(other_port, other_address)
    wait_for(lambda: "state UP" in one.do("ip", "link", "show", "dev", one_port))


@contextmanager
def two_on_a_wire():
    with machine() as host, machine() as friend:
        wire(host, "eth0", HOST_INSIDE, friend, "eth0", "192.168.1.30")
        yield host, friend


@contextmanager
def across_a_router(folder, protocols=("upnp", "natpmp")):
    """A host behind a router that maps ports by those protocols, and a friend outside. NAT-PMP brings PCP with it."""
    with machine() as host, machine() as router, machine() as friend, ExitStack() as stack:
        wire(host, "eth0", HOST_INSIDE, router, "lan", ROUTER_INSIDE)
        wire(friend, "eth0", FRIEND_OUTSIDE, router, "wan", ROUTER_OUTSIDE)
        host.do("ip", "route", "add", "default", "via", ROUTER_INSIDE)
        router.do("sysctl", "-w", "net.ipv4.ip_forward=1")
        router.do("nft", "-f", "-", input=ROUTER_RULES)
        if protocols:
            switches = [f"enable_{it}={'yes' if it in protocols else 'no'}" for it in ("upnp", "natpmp")]
            settings = ["ext_ifname=wan", "listening_ip=lan", "uuid=00000000-0000-0000-0000-000000000001", *switches]
            (file := folder / "miniupnpd.conf").write_text("\n".join([*settings, ""]))
            log = stack.enter_context((folder / "miniupnpd.log").open("w"))
            stack.enter_context(
                router.running("miniupnpd", "-d", "-f", file, "-P", folder / "miniupnpd.pid", stderr=log)
            )
            wait_for(lambda: "miniupnpd" in router.do("ss", "--udp", "--listening", "--processes"))
        yield host, friend


if __name__ == "__main__":  # for scripts/test, which installs them
    print(PACKAGES if missing() else "")
