"""One client's connection: hello first, then its steps at once and its requests in order."""

import asyncio
from contextlib import nullcontext, suppress
from typing import NamedTuple

from websockets import CloseCode

from warpgarden_shared.core.step_validation import StepQueue
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.notifications import WorldId
from warpgarden_shared.protocol.rate_limits import Budget
from warpgarden_shared.protocol.requests import (
    MAX_CLIENT_MESSAGE_BYTES,
    MAX_WAITING_REQUESTS,
    METHODS,
    VERSION,
    Hello,
    Request,
    Seen,
    Step,
)

from ..faults import report
from ..players.player import Player
from ..server import Server
from . import protocol1
from .flow_control import FlowControl
from .rate_limits import SMALL_MESSAGE_BYTES, AllPlayerLimits, Flood, MessageLimit, PlayerLimits
from .socket_outbox import SocketOutbox
from .websocket import WebSocket

HELLO_SECONDS = 10.0
SEND_AWAY_SECONDS = 1.0  # for which a node that drains waits for a client's answers


class _Waiting(NamedTuple):
    call: codec.Call
    refusal: Refused | None
    counted: bool  # against the player's rates; one that came before the login was not


class Connection:
    def __init__(self, websocket: WebSocket, server: Server, limits: AllPlayerLimits) -> None:
        self.address, self.guest = websocket.address, websocket.guest
        self._websocket, self._server, self._all_limits = websocket, server, limits
        self._flow = FlowControl(websocket)
        self._version = 0
        self._outbox = self._speak(VERSION if websocket.subprotocol else 1)  # until its hello says
        self._messages: MessageLimit | None = MessageLimit(server.config.limits)
        self._limits: PlayerLimits | None = None  # from the login on, and never for the console
        self._waiting: asyncio.Queue[_Waiting | None] = asyncio.Queue()
        self._player: Player | None = None
        self._steps: StepQueue | None = None  # its avatar's
        self._open = True

    @property
    def latency(self) -> float:
        return self._websocket.latency

    def close(self, reason: Refused) -> None:
        self._outbox.close(reason)

    async def send_away(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._waiting.join(), SEND_AWAY_SECONDS)
        await self._websocket.close(CloseCode.SERVICE_RESTART, "This server is stopping.")

    async def run(self) -> None:
        if refusal := self._websocket.refusal:
            self._outbox.close(refusal)
            await self._websocket.wait_closed()
            return
        self._outbox.send(WorldId(self._server.id))
        deadline = asyncio.get_running_loop().call_later(HELLO_SECONDS, self._check_greeted)
        # Requests wait for the disk, so they get a task of their own and never hold up a step.
        answering, watching = asyncio.create_task(self._answer_all()), asyncio.create_task(self._websocket.watch())
        try:
            self._websocket.deliver_to(self._receive)
            await self._websocket.wait_closed()
        finally:
            deadline.cancel()
            watching.cancel()
            self._leave()
            # Not cancelled: an edit that is being committed must also be applied.
            self._waiting.put_nowait(None)
            await answering
            if self._player and self._limits:
                self._all_limits.give_back(self._player.name)

    def _speak(self, version: int) -> SocketOutbox:
        self._version = version
        return (protocol1.Protocol1Outbox if version == 1 else SocketOutbox)(self._websocket, self._flow)

    def _check_greeted(self) -> None:
        if self._player is None:
            self._end(Refused("invalid", f"No hello within {HELLO_SECONDS:g} s."))

    def _leave(self) -> None:
        self._open = False
        if self._player:
            self._server.sessions.leave(self._player)

    def _end(self, reason: Refused) -> None:
        self._server.metrics.refusals.labels(reason.code).inc()
        self._outbox.close(reason, deaf=isinstance(reason, Flood))
        self._leave()

    def _receive(self, message: bytes | str | None) -> None:
        try:
            size = len(message or b"")
            limit = self._limits.large_messages if size > SMALL_MESSAGE_BYTES and self._limits else self._messages
            in_time = not limit or limit.takes(size)
            if message is not None:
                self._take_call(codec.decode(message), in_time)
        except Flood as flood:
            self._end(flood)
        except (codec.Malformed, Refused) as error:
            self._end(Refused("invalid", f"Bad message: {error}"))

    def _take_call(self, call: codec.Call | codec.Response, in_time: bool) -> None:
        """Queue a request, or a step that the socket's own reader did not take."""
        if not isinstance(call, codec.Call):
            raise codec.Malformed("the server asks nothing, so it takes no responses")
        if call.id is not None:
            self._enqueue(call, in_time)
        elif in_time and (call.method in METHODS or self._version == 1):  # a later client's are ignored
            match self._checked(call):
                case Step(number, command) if self._steps:
                    self._steps.receive(command.numbered(number))
                case Seen(zone, serial) if self._player:
                    self._player.require_avatar().note_seen(zone, serial)

    def _enqueue(self, call: codec.Call, in_time: bool) -> None:
        """Rates are judged as a request arrives, so that a slow disk counts against nobody."""
        if self._waiting.qsize() >= MAX_WAITING_REQUESTS:
            too_many = Refused("limit", f"At most {MAX_WAITING_REQUESTS} requests may wait.", "Wait for an answer.")
            self._refuse(call, too_many)
            return
        refusal = None
        if self._messages and not in_time:
            refusal = self._messages.too_fast
        elif self._limits and (budget := self._budget_of(call)):
            try:
                self._limits.spend(budget)
            except Refused as error:
                refusal = error
        self._waiting.put_nowait(_Waiting(call, refusal, counted=self._limits is not None))

    def _budget_of(self, call: codec.Call) -> Budget | None:
        match call:
            case codec.Call(method="slash", params=(str(line), *_)):
                return self._server.slash.budget_of(line)
        return METHODS[call.method].budget if call.method in METHODS else None

    async def _answer_all(self) -> None:
        while waiting := await self._waiting.get():
            call = waiting.call
            try:
                if waiting.refusal:
                    raise waiting.refusal
                await self._answer_in_turn(call, waiting.counted)
            except Refused as error:
                self._refuse(call, error)
            except (asyncio.CancelledError, GeneratorExit):
                raise
            except BaseException as failure:  # a panic in Rapier is no Exception
                report(
                    call.method if call.method in METHODS else "request",
                    failure,
                    self._player.name if self._player else "",
                )
                cause = "The server failed at that, and may have done part of it."
                self._refuse(call, Refused("internal", cause, "The host's log says why."))
            await asyncio.sleep(0)  # a long line of quick ones must let the tick in
            self._waiting.task_done()

    async def _answer_in_turn(self, call: codec.Call, counted: bool) -> None:
        """Once the player's share of the processor allows it."""
        if (limits := self._limits) is None:
            if self._is_wanted:
                await self._answer(call)
            return
        usage, budget = limits.usage, self._budget_of(call)
        if budget and not counted:
            limits.spend(budget)
        # A command can load a zone. But an admin who has just built a lot must still be able to ban.
        workers = budget == "edits" or (budget == "commands" and not (self._player and self._player.admin))
        async with usage.editing if budget == "edits" else nullcontext():
            while self._is_wanted and (wait := usage.seconds_to_wait(workers=workers)):
                await asyncio.sleep(min(wait, 0.25))
            if self._is_wanted:
                await usage.charge(self._answer(call))

    @property
    def _is_wanted(self) -> bool:
        return self._open and (self._player is None or self._player.present)

    async def _answer(self, call: codec.Call) -> None:
        if self._player:
            self._respond(call, await self._server.dispatcher.answer(self._player, self._checked(call)))
            return
        # Another version may greet with other parameters, so its number is read first.
        match call:
            case codec.Call(method="hello", params=(int(version), *_)):
                self._outbox = self._speak(min(max(version, 1), VERSION))
                if version != self._version:
                    cause = f"The server speaks protocol {VERSION} and you speak {version}."
                    raise Refused("version", cause, f"Update {'your Warpgarden' if version < 1 else 'the server'}.")
        if isinstance(hello := self._checked(call), Hello):
            async with self._server.nodes.settling():  # so other nodes know of the player before their first answer
                await self._log_in(call, hello)

    async def _log_in(self, call: codec.Call, hello: Hello) -> None:
        player, welcome = await self._server.login.log_in(hello, self, self._outbox)
        self._player, self._steps = player, player.avatar.steps if player.avatar else None
        self._websocket.allow(MAX_CLIENT_MESSAGE_BYTES)
        if player.is_console:
            self._messages = None
        else:
            self._limits = self._all_limits.take(player.name)
        if self._steps and self._messages and self._open:
            self._websocket.take_steps(self._steps, self._messages.messages)
        self._respond(call, welcome)
        self._websocket.wait_for_reader()  # the catalogue makes it by far the longest message
        if self._version == 1 and hello.avatar and not hello.resumes:
            self._server.chat.tell(player, protocol1.UPDATE_NOTICE)
        if not self._open:  # it closed while the disk was read
            self._leave()

    def _checked(self, call: codec.Call) -> Request:
        if self._version == 1:
            protocol1.check_call(call)
        request, caller = codec.as_request(call), METHODS[call.method].caller
        if self._player is None:
            if caller != "stranger":
                raise Refused("forbidden", "Call hello first.")
        elif caller == "avatar":
            self._player.require_avatar()
        return request

    def _respond(self, call: codec.Call, result: object) -> None:
        self._outbox.respond(codec.Response(call.id or 0, None, result))

    def _refuse(self, call: codec.Call, refusal: Refused) -> None:
        self._server.metrics.refusals.labels(refusal.code).inc()
        self._outbox.respond(codec.Response(call.id or 0, refusal, None))
