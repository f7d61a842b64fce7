"""Encoding what is sent to one client, and sending it without ever waiting."""

from warpgarden_shared.core.baseline import PlainRows
from warpgarden_shared.core.state import BodyState
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import codec, records
from warpgarden_shared.protocol.notifications import Closing, Items, Notification, Own, Snapshot

from ..replication.outbox import Encodings
from .flow_control import FlowControl
from .websocket import WebSocket

CONGESTED_BYTES = 128 * 1024
SMALL_BYTES = 1024  # a chunk of items that is no larger is not worth pacing

_SNAPSHOT, _OWN = codec.prefix(Snapshot), codec.prefix(Own)
_pack = records.packer()


class SocketOutbox:
    """An `Outbox` on a WebSocket, in today's protocol."""

    __slots__ = ("_flow", "_websocket")
    takes_moves = True

    def __init__(self, websocket: WebSocket, flow: FlowControl) -> None:
        self._websocket, self._flow = websocket, flow

    @property
    def congested(self) -> bool:
        websocket = self._websocket  # asking the transport is slow, and its buffer only grows at a write
        return websocket.buffered > CONGESTED_BYTES and websocket.transport.get_write_buffer_size() > CONGESTED_BYTES

    @property
    def takes_bulk(self) -> bool:
        return self._flow.has_room and not self.congested

    def send(self, message: Notification, encodings: Encodings | None = None) -> None:
        if encodings is None:
            data = self._encode(message)
        elif (known := encodings.get(type(self))) is None:
            data = encodings[type(self)] = self._encode(message)
        else:
            data = known
        if data:
            self._websocket.write(data)
            if type(message) is Items and len(data) > SMALL_BYTES:
                self._flow.count(len(data))

    def send_rows(self, rows: list[PlainRows]) -> None:
        self._websocket.write(_SNAPSHOT + _pack((rows, (), ())))

    def send_own(self, number: int, teleports: int, body: BodyState) -> None:
        self._websocket.write(_OWN + _pack((number, teleports, body.plain())))

    def respond(self, response: codec.Response) -> None:
        self._websocket.write(codec.encode(response))

    def close(self, reason: Refused, *, deaf: bool = False) -> None:
        """With `deaf`, nothing more is read, not even the client's answer to the close."""
        self.send(Closing(reason.code, reason.cause, reason.remedy))
        self._websocket.end(reason.message, deaf=deaf)

    def _encode(self, message: Notification) -> bytes:
        return codec.notification(message, _pack)
