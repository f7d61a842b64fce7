"""Frames to and from other nodes through NATS. Each node has one subject."""

import asyncio
import logging
import re
import ssl
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from warpgarden_shared.errors import Refused

from ..faults import contained

try:
    import nats.errors
    from nats.aio.client import Client
    from nats.aio.msg import Msg
except ImportError:
    raise Refused(
        "invalid",
        "This world runs on a cluster, and the driver for NATS is not installed.",
        "Host it from a clone of Warpgarden's source, after `pip install '.[cluster]'` there.",
    ) from None

logger = logging.getLogger(__name__)
# asyncio says this whenever the library closes a connection that has TLS, and it means nothing to a host.
logging.getLogger("asyncio").addFilter(lambda record: "returning true from eof_received" not in str(record.msg))

CONNECT_SECONDS, RETRY_SECONDS, WATCH_SECONDS = 2, 0.25, 0.1
_FAILURES = (nats.errors.Error, OSError, ValueError)


class _Client(Client):
    async def _close(self, status: int, do_cbs: bool = True) -> None:
        """The library would first write what is pending. On a broken connection that fails, and closing ends there."""
        self._pending, self._pending_data_size = [], 0
        await super()._close(status, do_cbs)


class NatsBus:
    """It connects again by itself, and not through the library, whose own way gives up after some errors."""

    def __init__(self, urls: str, tls: ssl.SSLContext | None) -> None:
        """`urls` are those of one NATS cluster, with commas between them."""
        self._urls = deque(it.strip() for it in urls.split(","))
        if not all(re.fullmatch(r"(nats|tls)://([^][@/?#\s]*@)?[^@/\s]+/?", it) for it in self._urls):
            raise Refused(
                "invalid",
                "The address of NATS is not a URL such as nats://bus.example:4222.",
                "Begin it with nats:// or tls://, and percent-encode its password: @ is %40, / is %2F and # is %23.",
            )
        self._tls = tls
        self._client: Client | None = None
        self._outgoing = asyncio.Queue[tuple[int, bytes]]()

    @property
    def is_connected(self) -> bool:
        return self._client is not None and self._client.is_connected

    def publish(self, node: int, data: bytes) -> None:
        if self.is_connected:
            self._outgoing.put_nowait((node, data))

    async def flush(self) -> None:
        with suppress(*_FAILURES):
            async with asyncio.timeout(RETRY_SECONDS):
                await self._outgoing.join()
                await self._client.flush() if self._client else None

    async def connect(self) -> None:
        """To the first server that answers."""
        for _ in range(len(self._urls)):
            self._urls.rotate(-1)
            try:
                return await self._connect_to(self._urls[-1])
            except _FAILURES as error:
                where, why = (
                    self._urls[-1].rpartition("@")[2],
                    str(error).removeprefix("nats: ") or "it does not answer",
                )
        remedy = "Check that it runs, and the user and password in its address."
        raise Refused("storage", f"Cannot connect to NATS at {where}: {why.rstrip('.')}.", remedy)

    async def run(self, cluster: str, own: int, receive: Callable[[bytes], None]) -> None:
        """After `connect`, and until it is cancelled."""

        async def take(message: Msg) -> None:
            contained(receive, message.data)

        while client := self._client:
            with suppress(*_FAILURES):
                await client.subscribe(_subject(cluster, own), cb=take)
                sending = asyncio.create_task(self._send_all(client, cluster))
                try:
                    while client.is_connected:  # the library's callbacks wait for a socket that may never close
                        await asyncio.sleep(WATCH_SECONDS)
                finally:
                    sending.cancel()
            logger.error("NATS cannot be reached just now. Changes are refused until that is mended.")
            await self.close()
            while self._client is None:
                await asyncio.sleep(RETRY_SECONDS)
                with suppress(Refused):
                    await self.connect()
            logger.warning("NATS can be reached again.")

    async def close(self) -> None:
        client, self._client = self._client, None
        with suppress(*_FAILURES):
            async with asyncio.timeout(CONNECT_SECONDS):
                await client.close() if client else None

    async def _connect_to(self, url: str) -> None:
        client, parts = _Client(), urlsplit(url)
        user, password = (it and unquote(it) for it in (parts.username, parts.password))  # which the library does not

        async def ignore(error: Exception) -> None:
            """The library would log it, perhaps with the password."""

        try:
            async with asyncio.timeout(2 * CONNECT_SECONDS):
                await client.connect(
                    url,
                    user=user,
                    password=password,
                    token=user if password is None else None,
                    name="warpgarden",
                    allow_reconnect=False,
                    max_reconnect_attempts=1,
                    reconnect_time_wait=0,
                    connect_timeout=CONNECT_SECONDS,
                    ping_interval=1,
                    max_outstanding_pings=3,
                    error_cb=ignore,
                    tls=self._tls,
                )
        except _FAILURES as error:
            raise client.last_error or error from None
        self._client = client

    async def _send_all(self, client: Client, cluster: str) -> None:
        while True:
            node, data = await self._outgoing.get()
            with suppress(*_FAILURES):  # the link sends it again
                await client.publish(_subject(cluster, node), data)
            self._outgoing.task_done()


def _subject(cluster: str, node: int) -> str:
    return f"warpgarden.{cluster}.{node}"
