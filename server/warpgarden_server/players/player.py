"""Someone who is connected: with an avatar, or only to watch and edit."""

import math
from dataclasses import dataclass, field
from typing import Any, Protocol

from warpgarden_shared.building.layout_file import LayoutEntry
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.gameplay.appearance import Appearance
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.notifications import Watch
from warpgarden_shared.text import CONSOLE_NAME

from ..replication.client_view import ClientView
from ..store.players import LastPosition
from ..zones.live_zone import LiveZone
from .avatar import Avatar


class Outbox(Protocol):
    """The way to a client. Nothing here waits."""

    @property
    def congested(self) -> bool:
        """Whether the client is behind with reading."""

    @property
    def drained(self) -> bool:
        """Whether everything given to `send` has gone out."""

    @property
    def latency(self) -> float:
        """Seconds there and back, at the latest ping."""

    def send(self, message: bytes) -> None:
        """Queue a message, in order. A long queue goes out over several ticks."""

    def send_ahead(self, message: bytes) -> None:
        """Send a message past the queue."""

    def tick(self) -> None: ...

    def close(self, reason: str) -> None: ...


@dataclass(eq=False)
class Player:
    name: str
    admin: bool
    outbox: Outbox
    zone: LiveZone
    avatar: Avatar | None
    pays: bool
    coins: int  # when they joined
    session: int  # the later, the higher
    address: str
    muted: bool = False
    blocked: set[str] = field(default_factory=set)  # those whose chat they do not get
    shown_appearance: Appearance | None = None
    noted: LastPosition | None = None
    unstuck_at: float = -math.inf
    present: bool = False
    upload: list[LayoutEntry] | None = None
    offers: set[str] = field(default_factory=set)  # the players whose planet they have asked to link to theirs
    view: ClientView = field(init=False)

    def __post_init__(self) -> None:
        self.view = ClientView(self)

    @property
    def builder(self) -> Builder:
        return Builder(None if self.name == CONSOLE_NAME else self.name, self.admin, self.pays)

    def tell(self, notice: tuple[Any, ...]) -> None:
        self.outbox.send(codec.notification(notice))

    def send(self, *messages: bytes) -> None:
        for message in messages:
            self.outbox.send(message)

    def confirm(self) -> None:
        """End a run of changes to what they hold. The client shows them together with its own body."""
        self.tell(self.avatar.report() if self.avatar else Watch(self.zone.name))
