"""The world's invitation: whether its tunnel is open, and whose links are good."""

import asyncio
import hmac
import logging
import secrets
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from typing import NamedTuple

from warpgarden_network.interfaces import own_interfaces
from warpgarden_network.tunnel_messages import TunnelReport, TunnelSettings
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.invitation_link import KEY_BYTES, TOKEN_BYTES, Link

from ..messaging.nodes import Nodes, cut_off
from ..store.invitations import InvitationStore, StoredTunnel
from .tickets import is_reached_from_outside, ticket_of
from .tunnel_process import TunnelProcess

logger = logging.getLogger(__name__)

RETRY_SECONDS = 1.0

HolderOf = Callable[[str], Awaitable[int]]  # gives the node of a cluster that has a duty


class Entrance(NamedTuple):
    """How a running server takes guests."""

    listen: Callable[[], AbstractAsyncContextManager[int]]  # on loopback, while its block runs; it gives the port
    port: int  # the world's own, whose number the tunnel takes too
    is_port_fixed: bool  # or else it was picked at this start, and the tunnel keeps the one that links have


class Invitations:
    """Each inviter has a token of their own, so that a guest can arrive beside them.

    The world has one key, so in a cluster one node has the tunnel and all the guests. `node` says which.
    """

    def __init__(
        self, store: InvitationStore, relays: Sequence[str] | None, nodes: Nodes, holder_of: HolderOf | None
    ) -> None:
        self.entrance: Entrance | None = None  # a server that runs only for one command has none
        self.on_paths: Callable[[], None] = lambda: None  # called when a guest's IP address may have changed
        self._store, self._relays = store, relays
        self._nodes, self._holder_of = nodes, holder_of
        self._tokens = store.tokens()  # and again when the tunnel opens, since another node may have had it
        self._is_stopped = False
        self._tunnel = TunnelProcess(lambda: self.on_paths())
        self._lock, self._opened = asyncio.Lock(), AsyncExitStack()

    @property
    def is_open(self) -> bool:
        return self._tunnel.report is not None

    @property
    def is_reached_from_outside(self) -> bool:
        return bool(self._tunnel.report and is_reached_from_outside(self._tunnel.report))

    def inviter_of(self, token: str) -> str | None:
        """None if the link has been withdrawn."""
        given = token.encode(errors="replace")
        return next((name for name, it in self._tokens.items() if hmac.compare_digest(it.hex().encode(), given)), None)

    def ip_address_at(self, port: int) -> str | None:
        """That of the guest whom the tunnel has connected from this loopback port, unless they come by a relay."""
        return self._tunnel.report.paths.get(str(port)) if self._tunnel.report else None

    async def node(self) -> int:
        """The node that has the tunnel. One that runs only for a command names the oldest, which passes requests on."""
        if self.entrance and self._holder_of:
            return await self._holder_of("invitation")
        return min(self._nodes.all)

    async def keep_open(self) -> None:
        """Open an invitation that was left open: at the start, and whenever the node that had it may have gone."""
        due = asyncio.Event()
        self._nodes.on_gone.append(lambda node: due.set())
        while True:
            due.clear()
            try:
                await self._open_again()
            except Refused as refusal:  # the world runs without it, if need be
                if refusal.code == "storage":
                    await asyncio.sleep(RETRY_SECONDS)
                    continue
                logger.warning("The invitation stays closed. %s", refusal)
            await due.wait()

    async def open(self, *, lastingly: bool = True) -> None:
        """`lastingly` opens it at later starts too, until it is closed."""
        async with self._lock:
            if self.is_open or self._is_stopped:
                return
            if (entrance := self.entrance) is None:
                raise Refused("blocked", "The world is not running.", "Start it with `warpgarden host --invite`.")
            before = await asyncio.to_thread(self._store.tunnel)
            stored = before or StoredTunnel(secrets.token_bytes(KEY_BYTES), None, False)
            self._tokens = await asyncio.to_thread(self._store.tokens)
            async with AsyncExitStack() as stack:
                stack.push_async_callback(self._tunnel.stop)  # last, since it carries the server's goodbyes
                report = await self._start(stored, entrance, await stack.enter_async_context(entrance.listen()))
                if (stored := stored._replace(port=report.port, is_open=stored.is_open or lastingly)) != before:
                    await asyncio.to_thread(self._store.set_tunnel, stored)
                self._opened = stack.pop_all()
            logger.info("The invitation is open, on UDP port %s.", report.port)

    async def link_of(self, inviter: str) -> Link | None:
        """None while the invitation is closed."""
        async with self._lock:
            if (report := self._tunnel.report) is None:
                return None
            if inviter not in self._tokens:
                await asyncio.to_thread(self._store.add_token, inviter, token := secrets.token_bytes(TOKEN_BYTES))
                self._tokens[inviter] = token
            ticket = ticket_of(report, self._relays, await asyncio.to_thread(own_interfaces))
            return Link(ticket, self._tokens[inviter])

    async def withdraw_links(self) -> None:
        """Everyone's, since whoever renews may not know whose link has got out."""
        async with self._lock:
            await asyncio.to_thread(self._store.clear_tokens)
            self._tokens = {}

    async def close(self) -> None:
        async with self._lock:
            await self._opened.aclose()
            if (stored := await asyncio.to_thread(self._store.tunnel)) and stored.is_open:
                await asyncio.to_thread(self._store.set_tunnel, stored._replace(is_open=False))

    async def stop(self) -> None:
        """With the server. If it was open lastingly, it opens again at the next start, or on another node."""
        self._is_stopped = True
        async with self._lock:
            await self._opened.aclose()

    async def _open_again(self) -> None:
        if (stored := await asyncio.to_thread(self._store.tunnel)) and stored.is_open:
            if (node := await self.node()) == self._nodes.id:
                await self.open(lastingly=False)
            elif node not in self._nodes.peers:  # it has gone, and its lease is about to be freed
                raise cut_off()

    async def _start(self, stored: StoredTunnel, entrance: Entrance, guest_port: int) -> TunnelReport:
        ports = [entrance.port] if entrance.is_port_fixed else [stored.port or entrance.port, 0]
        relays = None if self._relays is None else list(self._relays)
        return await self._tunnel.start(TunnelSettings(stored.secret_key.hex(), ports, relays, guest_port))
