"""Accepting connections on Windows, where asyncio closes a listener for good after any error.

One connection that is reset before it is accepted is enough. The other loop that Windows has takes only 512 sockets.
"""

import asyncio
import logging
import socket
import struct
import sys
from contextlib import suppress
from typing import Any

logger = logging.getLogger(__name__)

# A reset has many codes. So many failures in a row mean trouble of our own, such as a lack of buffers.
FAILURES_BEFORE_PAUSE = 1000
PAUSE_SECONDS = 0.5


def keep_accepting() -> None:
    """Make the running loop's listeners outlast errors. Only Windows' loop needs it."""
    if sys.platform == "win32" and (proactor := getattr(asyncio.get_running_loop(), "_proactor", None)):
        proactor.accept = lambda listener: asyncio.ensure_future(_next_connection(proactor, listener))


if sys.platform == "win32":
    import _overlapped

    class _Accepted(socket.socket):
        def shutdown(self, how: int, /) -> None:
            """After a reset this fails, and asyncio would then neither close the socket nor count it as gone."""
            with suppress(OSError):
                super().shutdown(how)

    async def _next_connection(proactor: Any, listener: socket.socket) -> tuple[socket.socket, Any]:
        failures = 0
        while True:
            try:
                return await _accept(proactor, listener)
            except OSError as error:
                if listener.fileno() == -1:
                    raise
                if (failures := failures + 1) % FAILURES_BEFORE_PAUSE:
                    await asyncio.sleep(0)
                else:
                    logger.error("Cannot accept a connection: %s", error)
                    await asyncio.sleep(PAUSE_SECONDS)

    async def _accept(proactor: Any, listener: socket.socket) -> tuple[socket.socket, Any]:
        """In place of the proactor's own, which logs a traceback for each failure and leaves its socket open."""
        connection = _Accepted(listener.family)
        try:
            proactor._register_with_iocp(listener)
            operation = _overlapped.Overlapped(0)
            operation.AcceptEx(listener.fileno(), connection.fileno())
            await proactor._register(operation, listener, lambda *_: operation.getresult())
            inherit_from = struct.pack("@P", listener.fileno())
            connection.setsockopt(socket.SOL_SOCKET, _overlapped.SO_UPDATE_ACCEPT_CONTEXT, inherit_from)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # as the other systems' loops do
            connection.setblocking(False)
            return connection, connection.getpeername()
        except BaseException:
            connection.close()
            raise
