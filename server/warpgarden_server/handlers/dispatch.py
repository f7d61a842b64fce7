"""From a request to its one handler, and from the handler's result to the moment when it may be answered."""

from collections.abc import Awaitable, Callable, Iterable
from inspect import getmembers
from time import monotonic
from typing import Any, TypeVar

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.requests import Ping, Request, Say

from ..keeper_channel.channel import KeeperChannel
from ..messaging.nodes import Nodes
from ..players.player import Player
from ..replication.sync import Replication

Handler = Callable[[Player, Any], Awaitable[object]]

H = TypeVar("H", bound=Callable[..., Awaitable[object]])


def handles(request: type) -> Callable[[H], H]:
    """Mark a method as the handler of a request. It takes the player and the request, and returns the result."""

    def mark(method: H) -> H:
        method.__dict__["request"] = request
        return method

    return mark


class Dispatcher:
    def __init__(
        self, groups: Iterable[object], replication: Replication, nodes: Nodes, channel: KeeperChannel
    ) -> None:
        self.handlers: dict[type, Handler] = {}
        self._replication, self._nodes, self._channel = replication, nodes, channel
        self._under_way, self._is_finishing = 0, False
        for group in groups:
            for name, method in getmembers(type(group), lambda member: hasattr(member, "request")):
                if method.request in self.handlers:
                    raise TypeError(f"{method.request.__name__} has two handlers")
                self.handlers[method.request] = getattr(group, name)

    async def answer(self, player: Player, request: Request) -> object:
        if self._is_finishing and not isinstance(request, Ping):  # a client gives up if its first ping is refused
            raise Refused("storage", "Nothing was changed: this server is stopping.", "Try again.")
        self._under_way += 1
        try:
            return await self._answer(player, request)
        finally:
            self._under_way -= 1

    async def finish(self, seconds: float) -> None:
        """Refuse any more requests, and wait at most so long for the answers to those that are under way."""
        self._is_finishing, deadline = True, monotonic() + seconds
        while self._under_way and monotonic() < deadline:
            await self._nodes.clock.next_tick()

    async def _answer(self, player: Player, request: Request) -> object:
        method = codec.method_of(request)
        if method.acts:
            await self._wait_for_steps(player)
        # Only a ping waits for other zones, and for those that were on their way already.
        await self._channel.caught_up(None if isinstance(request, Ping) else player.zone)
        player.check_present()
        earlier = () if isinstance(request, Ping) else self._replication.transfers(player)
        async with self._nodes.settling():
            result = await self.handlers[type(request)](player, request)
        if method.acts or isinstance(request, Say):
            self._replication.sync_early()
        await self._replication.deliver(player, but=earlier)
        return result

    async def _wait_for_steps(self, player: Player) -> None:
        """Wait until the movement commands that a player has sent so far have been run, so that they act from there."""
        if avatar := player.avatar:
            latest = avatar.steps.received
            while player.present and avatar.steps.done < latest:
                await self._nodes.clock.next_tick()
