"""The host's end of the tunnel: a process that hands each guest's stream to the server, as a loopback connection.

It decides nothing about guests, and reads none of their bytes. A process of its own keeps its work off the tick.
"""

import asyncio
import ipaddress
import json
import signal
import socket
import sys
from contextlib import suppress

import iroh

from warpgarden_shared.protocol.host_and_port import split_port

from .endpoint import LINGER_SECONDS, carry, open_endpoint
from .tunnel_messages import PORT_IN_USE, TunnelReport, TunnelSettings

MAX_CONNECTIONS = 256
OPENING_SECONDS = 10.0  # for a guest's handshake and stream
REPORT_SECONDS = 0.5
# The first report waits this long at most for a relay or, with no relays, for the router to map a port.
RELAY_SECONDS, ROUTER_SECONDS = 4.0, 1.5


class Tunnel:
    def __init__(self, endpoint: iroh.Endpoint, settings: TunnelSettings) -> None:
        self._endpoint, self._settings = endpoint, settings
        self._serving: set[asyncio.Task[None]] = set()
        self._guests: dict[int, iroh.Connection] = {}  # by the port of their loopback socket
        self._reported: TunnelReport | None = None

    async def accept(self) -> None:
        while incoming := await self._endpoint.accept_next():
            if len(self._serving) < MAX_CONNECTIONS:
                self._serving.add(task := asyncio.create_task(self._serve(incoming)))
                task.add_done_callback(self._serving.discard)
            else:
                await incoming.refuse()

    async def keep_reporting(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(ROUTER_SECONDS if self._settings.relays == [] else RELAY_SECONDS):
                while not self._is_settled:
                    await asyncio.sleep(0.05)
        while True:
            self._report()
            await asyncio.sleep(REPORT_SECONDS)

    async def close(self) -> None:
        """The server has closed its sockets by now, and its reason is on its way to each guest."""
        if self._serving:
            await asyncio.wait(self._serving, timeout=LINGER_SECONDS)
        await self._endpoint.close()

    @property
    def _is_settled(self) -> bool:
        here = self._endpoint.addr()
        ips = [ipaddress.ip_address(split_port(it)[0]) for it in here.direct_addresses()]
        if ips and all(it.is_loopback for it in ips):  # on no network, so there is nothing to wait for
            return True
        if self._settings.relays == []:
            return any(it.is_global and it.version == 4 for it in ips)
        return here.relay_url() is not None

    async def _serve(self, incoming: iroh.Incoming) -> None:
        with suppress(iroh.IrohError, OSError):
            async with asyncio.timeout(OPENING_SECONDS):
                connection = await (await incoming.accept()).connect()
                stream = await connection.accept_bi()
            reader, writer = await asyncio.open_connection("127.0.0.1", self._settings.guest_port)
            port = writer.get_extra_info("sockname")[1]
            self._guests[port] = connection
            try:
                self._report()  # ahead of the guest's first bytes, so that the server can check their IP address
                await carry(stream, reader, writer)
            finally:
                del self._guests[port]
                connection.close(0, b"")

    def _report(self) -> None:
        endpoint, here = self._endpoint, self._endpoint.addr()
        report = TunnelReport(
            endpoint.id().to_bytes().hex(),
            split_port(endpoint.bound_sockets()[0])[1],
            here.direct_addresses(),
            here.relay_url(),
            {str(port): _direct_address(connection) for port, connection in self._guests.items()},
        )
        if report != self._reported:
            self._reported = report
            with suppress(OSError):  # the server has died, and the end of the input is about to say so
                print(json.dumps(report), flush=True)


def _direct_address(connection: iroh.Connection) -> str | None:
    paths = sorted(connection.paths(), key=lambda it: not it.is_selected)
    return split_port(paths[0].remote_addr)[0] if paths and paths[0].is_ip else None


def _is_free(port: int) -> bool:
    """iroh's own error does not tell this cause from others."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("", port))
        return True
    return False


async def _run(settings: TunnelSettings) -> None:
    if (port := next(filter(_is_free, settings.ports), None)) is None:
        sys.exit(PORT_IN_USE)
    try:
        tunnel = Tunnel(await open_endpoint(settings.relays, bytes.fromhex(settings.secret_key), port), settings)
    except iroh.IrohError as error:
        sys.exit(f"The tunnel failed: {error.message()}")
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(tunnel.accept()), group.create_task(tunnel.keep_reporting())]
        await asyncio.to_thread(sys.stdin.read)
        for task in tasks:
            task.cancel()
    await tunnel.close()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which first says goodbye through here
    asyncio.run(_run(TunnelSettings(*json.loads(sys.stdin.readline()))))


if __name__ == "__main__":
    main()
