"""One client's connection: hello first, then its steps at once and its requests in order."""

import asyncio
import logging
from time import monotonic
from typing import Any

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.requests import MAX_CLIENT_MESSAGE_BYTES, MAX_WAITING_REQUESTS, METHODS
from warpgarden_shared.text import CONSOLE_NAME

from ..handlers import login, requests
from ..players.player import Player
from ..world import World
from .rate_limits import Flood, RateLimits
from .send_queue import SendQueue
from .websocket import WebSocket

logger = logging.getLogger(__name__)

HELLO_SECONDS = 10.0


class Connection:
    def __init__(self, wire: WebSocket, world: World) -> None:
        self._wire, self._world = wire, world
        self._outbox = SendQueue(wire)
        self._allowance: RateLimits | None = RateLimits(world.config.limits, monotonic())
        self._waiting: asyncio.Queue[tuple[codec.Call, Refused | None] | None] = asyncio.Queue()
        self._player: Player | None = None
        self._open = True

    async def run(self) -> None:
        deadline = asyncio.get_running_loop().call_later(HELLO_SECONDS, self._check_greeted)
        # Requests wait for the disk, so they get a task of their own and never hold up a step.
        answering, watching = asyncio.create_task(self._answer_all()), asyncio.create_task(self._wire.watch())
        try:
            self._wire.deliver_to(self._receive)
            await self._wire.wait_closed()
        finally:
            deadline.cancel()
            watching.cancel()
            self._leave()
            # Not cancelled: an edit that is being committed must also be applied.
            self._waiting.put_nowait(None)
            await answering

    def _check_greeted(self) -> None:
        if self._player is None:
            self._end(f"No hello within {HELLO_SECONDS:g} s.")

    def _leave(self) -> None:
        self._open = False
        if self._player:
            self._world.leave(self._player)

    def _end(self, reason: str, *, flooded: bool = False) -> None:
        self._world.metrics.refusals.labels("limit" if flooded else "invalid").inc()
        self._wire.end(reason, deaf=flooded)
        self._leave()

    def _receive(self, message: bytes | str | None) -> None:
        try:
            in_time = not self._allowance or self._allowance.takes_message(monotonic(), len(message or b""))
            if message is None:
                return
            if in_time and (avatar := self._player and self._player.avatar) and (step := codec.as_step(message)):
                avatar.receive(step)
                return
            call = codec.decode(message)
            if not isinstance(call, codec.Call):
                raise codec.Malformed("the server asks nothing, so it takes no responses")
            if call.id is not None:
                self._enqueue(call, in_time)
            elif in_time:
                self._step(call)
        except (codec.Malformed, Refused) as error:
            self._end(f"Bad message: {error}")
        except Flood as flood:
            self._end(str(flood), flooded=True)

    def _step(self, call: codec.Call) -> None:
        step = self._allowed(call)
        assert self._player and self._player.avatar
        self._player.avatar.receive(step)

    def _enqueue(self, call: codec.Call, in_time: bool) -> None:
        """Rates are judged as a request arrives, so that a slow disk counts against nobody."""
        if self._waiting.qsize() >= MAX_WAITING_REQUESTS:
            too_many = Refused("limit", f"At most {MAX_WAITING_REQUESTS} requests may wait.", "Wait for an answer.")
            self._outbox.send(self._refusal(call, too_many))
            return
        refusal = None
        if allowance := self._allowance:
            try:
                if not in_time:
                    raise allowance.too_fast
                if budget := requests.budget_of(call):
                    allowance.spend(budget, monotonic())
            except Refused as error:
                refusal = error
        self._waiting.put_nowait((call, refusal))

    async def _answer_all(self) -> None:
        while waiting := await self._waiting.get():
            call, refusal = waiting
            if not self._open or (self._player and not self._player.present):
                continue
            try:
                if refusal:
                    raise refusal
                await self._answer(call)
            except Refused as error:
                self._outbox.send(self._refusal(call, error))
            except Exception:
                logger.exception("%s from %s failed", call.method, self._player and self._player.name)
                failure = Refused("invalid", "The server failed at that.", "The host's log has the cause.")
                self._outbox.send(self._refusal(call, failure))
            await asyncio.sleep(0)  # a long line of quick ones must let the tick in

    async def _answer(self, call: codec.Call) -> None:
        assert call.id is not None
        world, request = self._world, self._allowed(call)
        if self._player:
            result = await requests.handle(world, self._player, request)
            self._outbox.send(codec.encode(codec.Response(call.id, None, result)))
            return
        self._player = player = await login.admit(world, request, self._outbox, self._wire.address)
        self._wire.allow(MAX_CLIENT_MESSAGE_BYTES)
        if player.name == CONSOLE_NAME:
            self._allowance = None
        self._outbox.send(codec.encode(codec.Response(call.id, None, requests.welcome(world, player))))
        world.join(player, request.resumes)
        if not self._open:  # it closed while the disk was read
            world.leave(player)

    def _allowed(self, call: codec.Call) -> Any:
        message, caller = codec.validated(call), METHODS[call.method].caller
        if self._player is None:
            if caller != "stranger":
                raise Refused("forbidden", "Call hello first.")
        elif caller == "avatar" and self._player.avatar is None:
            raise Refused("forbidden", "You joined with no avatar.")
        return message

    def _refusal(self, call: codec.Call, refusal: Refused) -> bytes:
        assert call.id is not None
        self._world.metrics.refusals.labels(refusal.code).inc()
        return codec.encode(codec.Response(call.id, refusal, None))
