"""What replication needs of a connection."""

from typing import NamedTuple, Protocol

from warpgarden_shared.core.baseline import PlainRows
from warpgarden_shared.core.state import BodyState
from warpgarden_shared.protocol.notifications import Notification

Encodings = dict[type, bytes]  # of one message, by the class of outbox that made each


class Queued(NamedTuple):
    """A message about a zone, which is encoded once however many clients get it."""

    message: Notification
    encodings: Encodings


class Outbox(Protocol):
    """Nothing here waits, and messages go out in the order in which they are sent."""

    @property
    def congested(self) -> bool:
        """Whether the client is so far behind with reading that snapshots should be skipped."""

    @property
    def takes_bulk(self) -> bool:
        """Whether the line has room now for another chunk of items."""

    @property
    def takes_moves(self) -> bool:
        """Whether the client reads moves, and keeps a player gliding whose rows come at half the rate."""

    def send(self, message: Notification, encodings: Encodings | None = None) -> None: ...

    def send_rows(self, rows: list[PlainRows]) -> None:
        """A quicker way to send a snapshot in which nobody enters or leaves."""

    def send_own(self, number: int, teleports: int, body: BodyState) -> None:
        """A quicker way to send `Own`."""
