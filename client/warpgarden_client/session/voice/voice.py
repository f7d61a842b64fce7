"""A session's voice: its side connection, what goes up it, and what comes down."""

import asyncio
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.hearing import MAX_VOICES
from warpgarden_shared.protocol import codec, records
from warpgarden_shared.protocol.voice import (
    END,
    FRAME_SAMPLES,
    MAX_HELD_PACKETS,
    PARTY_OFF,
    PARTY_ON,
    SPEECH,
    Speech,
    Voices,
    VoiceStatus,
)

from ..net.connection import Disconnected, fault
from ..net.reconnect import PATIENCE_SECONDS, Reconnector
from ..net.side_connection import SideConnection
from ..net.websocket import WebSocket
from ..world.replica import Replica
from ..world.viewpoint import Viewpoint
from .opus import FULL_SCALE, Encoder, Samples
from .placing import Ear, Surroundings
from .streams import LEVEL_SECONDS, Mix, Stream, level_of

PLACE_SECONDS = 0.05  # between updates of the voices' positions
ACTIVE_SECONDS = 1.0  # how long after its latest packet a voice's position is still updated
MAX_STREAMS = 3 * MAX_VOICES  # how many speakers' decoders and jitter buffers are kept
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 0.25, 4.0


class Voice:
    """Any thread may use what is not `async`, and none of that waits."""

    def __init__(
        self, server: Reconnector, side: SideConnection, replica: Replica, viewpoint: Callable[[float], Viewpoint]
    ) -> None:
        self.volumes: dict[str, float] = {}  # each player's gain, by name; it is 1 for the others
        self.ear: Ear | None = None  # where to hear from, if not from the avatar's head
        self.status: VoiceStatus | None = None  # the server's latest, while connected
        self._server, self._side, self._replica, self._viewpoint = server, side, replica, viewpoint
        self._loop = asyncio.get_running_loop()
        self._mix = Mix(lambda: self.volumes)
        self._is_on = self._wants_party = False
        self._failure: Exception | None = None
        self._own_level = (-math.inf, 0.0)  # with its time
        self._task: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()  # set while it is connected, and once it has given up
        self._frames: asyncio.Queue[bytes | None] = asyncio.Queue()  # None only wakes the sender

    @property
    def is_connected(self) -> bool:
        return self.status is not None

    @property
    def problem(self) -> str | None:
        """Why there is no voice in spite of `start`, such as that the host has turned voice off."""
        return str(self._failure) if self._failure else None

    @property
    def levels(self) -> Mapping[str, float]:
        """Who is speaking, me too, and their RMS from 0 to 1 before distance and volume. Speech is about 0.1."""
        now, (then, own) = perf_counter(), self._own_level
        levels = self._mix.levels(now)
        return {**levels, self._server.welcome.name: own} if now - then < LEVEL_SECONDS else levels

    @property
    def party(self) -> bool:
        """Whether to hear and be heard anywhere, among friends who count me as a friend and choose this too."""
        return self._wants_party

    @party.setter
    def party(self, is_wanted: bool) -> None:
        if is_wanted != self._wants_party:
            self._wants_party = is_wanted
            self._soon(partial(self._queue, None))

    def start(self) -> None:
        """Connect, and come back after every cut. That alone only listens."""
        self._is_on, self._failure = True, None
        self._soon(self._start_or_stop)

    def stop(self) -> None:
        self._is_on = False
        self._soon(self._start_or_stop)

    def send(self, frame: NDArray[np.int16] | bytes) -> None:
        """Say 20 ms of mono samples. They are dropped if there is no connection, or if it cannot keep up."""
        samples = np.frombuffer(frame, np.int16) if isinstance(frame, bytes) else frame
        if samples.shape != (FRAME_SAMPLES,) or samples.dtype != np.int16:
            raise Refused("invalid", f"A frame is {FRAME_SAMPLES} int16 samples, not {samples.shape} {samples.dtype}.")
        if status := self.status:
            self._soon(partial(self._queue, samples.tobytes()))
            if not status.is_muted:
                self._own_level = (perf_counter(), level_of(samples.astype(np.float32)) / FULL_SCALE)

    def finish(self) -> None:
        """Say that no frame follows for now, so that listeners do not take the silence for a late packet."""
        self._own_level = (-math.inf, 0.0)
        self._soon(partial(self._queue, END))

    def read(self, frames: int) -> Samples:
        """The next samples of all the voices as I hear them, left and right. Only one thread may read."""
        return self._mix.read(frames, perf_counter())

    def forget_unread(self) -> None:
        self._mix = Mix(lambda: self.volumes)

    async def ready(self) -> None:
        """Start if need be, and wait for the connection."""
        self._is_on = True
        self._start_or_stop()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._settled.wait(), PATIENCE_SECONDS)
        if not self.is_connected:
            raise self._failure or Disconnected(self._server.ended or "Voice could not connect. Try again later.")

    async def close(self) -> None:
        self._is_on = False
        if task := self._task:
            task.cancel()
            await asyncio.wait([task])

    def _soon(self, call: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # the loop has closed, and a microphone has not heard of that yet
            self._loop.call_soon_threadsafe(call)

    def _queue(self, frame: bytes | None) -> None:
        if self.is_connected and self._frames.qsize() < MAX_HELD_PACKETS:
            self._frames.put_nowait(frame)

    def _start_or_stop(self) -> None:
        if not self._is_on and self._task:
            self._task.cancel()
            self._task = None
        elif self._is_on and (self._task is None or self._task.done()):
            self._settled.clear()
            self._failure, self._task = None, asyncio.create_task(self._stay_connected())

    async def _stay_connected(self) -> None:
        retry, has_connected = FIRST_RETRY_SECONDS, False
        try:
            encoder = Encoder()
            while not self._server.ended:
                began = perf_counter()
                try:
                    async with self._side.using() as websocket:
                        has_connected, self._failure = True, None
                        await self._talk(websocket, encoder)
                except Refused as refusal:
                    if not has_connected:
                        raise
                    if retry == LAST_RETRY_SECONDS:  # sooner, it may only be a ticket that a cut has made void
                        self._failure = refusal
                except Disconnected as error:
                    if error.for_good:
                        raise
                retry = FIRST_RETRY_SECONDS if perf_counter() - began > LAST_RETRY_SECONDS else retry
                await asyncio.sleep(retry)
                retry = min(2 * retry, LAST_RETRY_SECONDS)
        except (Refused, Disconnected) as error:
            self._failure = error
        except Exception as error:
            self._failure = Disconnected(fault(error))
        self._settled.set()

    async def _talk(self, websocket: WebSocket, encoder: Encoder) -> None:
        """Until the connection fails."""
        self._frames = asyncio.Queue()
        jobs = (self._keep_receiving(websocket), self._keep_sending(websocket, encoder), self._keep_placing())
        tasks = [asyncio.create_task(it) for it in jobs]
        try:
            await asyncio.gather(*tasks)
        finally:
            self.status = None
            self._settled.clear()
            for task in tasks:
                task.cancel()

    async def _keep_sending(self, websocket: WebSocket, encoder: Encoder) -> None:
        told_party = False
        while True:
            while told_party != self._wants_party:
                told_party = self._wants_party
                await websocket.send(PARTY_ON if told_party else PARTY_OFF)
            frame = await self._frames.get()
            if frame is not None and not websocket.transport.get_write_buffer_size():
                await websocket.send(SPEECH + (frame and encoder.encode(frame)))

    async def _keep_receiving(self, websocket: WebSocket) -> None:
        while True:
            try:
                speeches, status = records.decode(
                    Voices, records.unpack(await websocket.recv(decode=False)), from_server=True
                )
            except ValueError:
                raise codec.Malformed("a voice message is not as declared") from None
            if status:
                self.status = status
                self._settled.set()
            for speech in speeches:
                self._hear(speech)

    def _hear(self, speech: Speech) -> None:
        now, mix = perf_counter(), self._mix
        if (stream := mix.streams.get(speech.name)) is None:
            stream, latest = Stream(speech), sorted(mix.streams.items(), key=lambda it: -it[1].heard_at)
            mix.streams = dict([(speech.name, stream), *latest[: MAX_STREAMS - 1]])
        if now - stream.heard_at > ACTIVE_SECONDS and (surroundings := self._surroundings(now)):
            stream.placement = surroundings.place(speech)
        stream.put(speech, now)

    async def _keep_placing(self) -> None:
        """Here, so that the audio thread casts no rays."""
        while True:
            now = perf_counter()
            active = [it for it in self._mix.streams.values() if now - it.heard_at <= ACTIVE_SECONDS]
            if active and (surroundings := self._surroundings(now)):
                for stream in active:
                    stream.placement = surroundings.place(stream.latest)
            await asyncio.sleep(PLACE_SECONDS)

    def _surroundings(self, now: float) -> Surroundings | None:
        if self.status is None or self._replica.prediction is None:
            return None
        return Surroundings(self._replica, self._viewpoint(now), self.ear, self.status.metres)
