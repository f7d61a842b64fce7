"""The one way to and from the zones' keepers: requests go in, and numbered changes come out.

In one process these are direct calls. Nothing but plain values passes here, so a subclass can carry them elsewhere.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar, cast

from warpgarden_shared.building.gates import usable_gates
from warpgarden_shared.zones.catalogue import Catalogue
from warpgarden_shared.zones.portals import Exit
from warpgarden_shared.zones.zone import Zone

from ..faults import contained
from .changes import ZoneChange
from .keeper_requests import Order, Question

T = TypeVar("T")


class Built(NamedTuple):
    """A zone's items with their collision grid, and the gates that are clear. It is slow to make."""

    zone: Zone
    gate_openings: dict[int, Exit]

    @classmethod
    def of(cls, zone: Zone) -> "Built":
        return cls(zone, usable_gates(zone))

    def refitted(self, catalogue: Catalogue) -> "Built":
        zone = self.zone.refitted(catalogue)
        return self._replace(zone=zone) if zone.items is self.zone.items else self.of(zone)


class Published(NamedTuple):
    zone: str
    number: int
    change: ZoneChange
    built: Built | None = None  # an edit's outcome, which a follower in the keeper's process need not work out again


class Receiver(Protocol):
    async def answer(self, zone: str, question: Question) -> object: ...

    def obey(self, zone: str | None, order: Order) -> None: ...


class KeeperChannel:
    keepers: Receiver  # set once they have been made, since they use the channel too

    def __init__(self) -> None:
        self.subscribers: list[Callable[[Published], None]] = []

    async def ask(self, zone: str, question: Question, answer: type[T]) -> T:
        """Raises `Refused` if the keeper says no. Its changes have been delivered by the time that this returns."""
        return cast(T, await self.keepers.answer(zone, question))

    def tell(self, zone: str | None, order: Order) -> None:
        """With no zone, it goes to every keeper."""
        self.keepers.obey(zone, order)

    def publish(self, published: Published) -> None:
        for subscriber in self.subscribers:
            contained(subscriber, published)
