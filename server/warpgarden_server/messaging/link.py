"""The messages between two nodes, each delivered once and in order, over a bus that may lose frames. It has no I/O."""

from collections import deque
from itertools import islice
from typing import NamedTuple

PIECE_BYTES = 256 * 1024  # a frame holds less than twice this, and NATS takes 1 MiB
RESEND_SECONDS = 0.25  # at least, between two resendings
_LAST, _MORE = b"\0", b"\1"


class Frame(NamedTuple):
    sender: int
    first: int = 0  # the number of its first piece or, if it has none, of the next that will be sent
    pieces: tuple[bytes, ...] = ()
    received: int = 0  # how many pieces the sender has had
    wants_ack: bool = False
    wants_resend: bool = False
    dismissal: str = ""  # why the receiver must leave the cluster, and join it anew


class Link:
    """Messages are cut into numbered pieces, which are kept until they are acknowledged."""

    def __init__(self, own: int, now: float) -> None:
        self.queued = self.acked = 0  # counts of pieces
        self.unacked_bytes = 0
        self.heard_at, self.has_heard = now, False
        self.sent_at = self._resent_at = -float("inf")
        self.wants_ack = False
        self._own = own
        self._unacked: deque[bytes] = deque()
        self._sent = self._received = 0
        self._owes_ack = self._has_gap = False
        self._pieces: list[bytes] = []  # of a message that is not whole yet

    @property
    def has_news(self) -> bool:
        return self._sent < self.queued or self._owes_ack or self.wants_ack

    def send(self, message: bytes) -> None:
        for start in range(0, len(message), PIECE_BYTES):
            end = start + PIECE_BYTES
            self._unacked.append(piece := (_MORE if end < len(message) else _LAST) + message[start:end])
            self.queued += 1
            self.unacked_bytes += len(piece)

    def next_frame(self, now: float) -> Frame:
        """With no news it is a heartbeat, by which the other end also notices that the latest frames were lost."""
        first, pieces, size = self._sent, [], 0
        for piece in islice(self._unacked, first - self.acked, None):
            pieces.append(piece)
            if (size := size + len(piece)) >= PIECE_BYTES:
                break
        self._sent += len(pieces)
        wants_ack = self.wants_ack and self._sent == self.queued
        frame = Frame(self._own, first, tuple(pieces), self._received, wants_ack, self._has_gap)
        self.wants_ack &= not wants_ack
        self.sent_at, self._owes_ack, self._has_gap = now, False, False
        return frame

    def receive(self, frame: Frame, now: float) -> list[bytes]:
        """The messages that this frame completes."""
        self.heard_at, self.has_heard = now, True
        while self.acked < frame.received:
            self.unacked_bytes -= len(self._unacked.popleft())
            self.acked += 1
        self._sent = max(self._sent, self.acked)
        if frame.wants_resend and now >= self._resent_at + RESEND_SECONDS:
            self._sent, self._resent_at = self.acked, now
        if frame.first > self._received:
            # A request to resend is not answered by another at once, or two ends with gaps would never rest.
            self._has_gap, self._owes_ack = True, self._owes_ack or not frame.wants_resend
            return []
        self._owes_ack |= frame.wants_ack
        messages = []
        for piece in frame.pieces[self._received - frame.first :]:
            self._received += 1
            self._pieces.append(piece[1:])
            if piece.startswith(_LAST):
                messages.append(b"".join(self._pieces))
                self._pieces.clear()
        return messages
