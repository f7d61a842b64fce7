"""One client's connection: hello first, then its steps at once and its requests in order."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from warpgarden_shared import rpc
from warpgarden_shared.protocol import METHODS
from warpgarden_shared.refusal import Refused

from ..world.player import Player
from ..world.world import World
from . import requests
from .outbox import SocketOutbox

logger = logging.getLogger(__name__)

HELLO_SECONDS = 10.0
MAX_WAITING_REQUESTS = 64


class Connection:
    def __init__(self, websocket: ServerConnection, world: World) -> None:
        self._websocket = websocket
        self._world = world
        self._outbox = SocketOutbox(websocket)
        self._waiting: asyncio.Queue[rpc.Call | None] = asyncio.Queue(MAX_WAITING_REQUESTS)

    async def run(self) -> None:
        with suppress(ConnectionClosed):
            try:
                await self._serve(await self._greet())
            except TimeoutError:
                self._outbox.close(f"No hello within {HELLO_SECONDS:g} s.")
            except (rpc.Malformed, Refused) as error:
                self._outbox.close(f"Bad message: {error}")
            # Keep reading, or a full queue of unread messages would hide the client's closing frame.
            async for _ in self._websocket:
                pass

    async def _receive(self) -> rpc.Call:
        call = rpc.decode(await self._websocket.recv())
        if not isinstance(call, rpc.Call):
            raise rpc.Malformed("the server asks nothing, so it takes no responses")
        return call

    async def _greet(self) -> Player:
        """Refuse every call until a hello succeeds."""
        deadline = asyncio.get_running_loop().time() + HELLO_SECONDS
        while True:
            async with asyncio.timeout_at(deadline):
                call = await self._receive()
            if call.id is None:
                raise rpc.Malformed("call hello first")
            try:
                hello = rpc.validated(call)
                if METHODS[call.method].caller != "stranger":
                    raise Refused("forbidden", "Call hello first.")
                player = await self._world.admit(hello, self._outbox)
            except Refused as refusal:
                await self._websocket.send(rpc.encode(rpc.Response(call.id, refusal, None)))
            else:
                self._outbox.send(rpc.encode(rpc.Response(call.id, None, requests.welcome(self._world, player))))
                return player

    async def _serve(self, player: Player) -> None:
        self._world.join(player)
        # Requests wait for the disk, so they get a task of their own and never hold up a step.
        answering = asyncio.create_task(self._answer_all(player))
        try:
            while True:
                call = await self._receive()
                if call.id is not None:
                    await self._waiting.put(call)
                    continue
                step = _allowed(player, call)
                assert player.avatar
                player.avatar.receive(step)
        finally:
            self._world.leave(player)
            # Not cancelled: an edit that is being committed must also be applied.
            await self._waiting.put(None)
            await answering

    async def _answer_all(self, player: Player) -> None:
        while call := await self._waiting.get():
            if player.present:
                self._outbox.send(await self._answer(player, call))

    async def _answer(self, player: Player, call: rpc.Call) -> bytes:
        assert call.id is not None
        try:
            result = await requests.handle(self._world, player, _allowed(player, call))
            return rpc.encode(rpc.Response(call.id, None, result))
        except Refused as refusal:
            return rpc.encode(rpc.Response(call.id, refusal, None))
        except Exception:
            logger.exception("%s from %s failed", call.method, player.name)
            failure = Refused("invalid", "The server failed at that. The host's log has the cause.")
            return rpc.encode(rpc.Response(call.id, failure, None))


def _allowed(player: Player, call: rpc.Call) -> Any:
    message = rpc.validated(call)
    if METHODS[call.method].caller == "avatar" and player.avatar is None:
        raise Refused("forbidden", "You joined with no avatar.")
    return message
