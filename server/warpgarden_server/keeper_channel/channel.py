"""The one way to and from the zones' keepers: requests go in, and numbered changes come out.

On a lone server these are direct calls. Only plain values pass here, which a cluster's subclass carries elsewhere.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar, cast

from warpgarden_shared.building.gates import usable_gates
from warpgarden_shared.zones.catalogue import Catalogue
from warpgarden_shared.zones.portals import Exit
from warpgarden_shared.zones.zone import Zone

from ..faults import contained
from .changes import ItemsChanged, KindsChanged, RoomResized, SlowChange, ZoneChange
from .keeper_requests import Order, Question

T = TypeVar("T")


class Built(NamedTuple):
    """A zone's items with their collision grid, and the gates that are clear. It is slow to make."""

    zone: Zone
    gate_openings: dict[int, Exit]

    @classmethod
    def of(cls, zone: Zone) -> "Built":
        return cls(zone, usable_gates(zone))

    def after(self, change: SlowChange) -> "Built":
        match change:
            case ItemsChanged(edit):
                return self.of(self.zone.edited(edit))
            case KindsChanged(kinds):
                return self.refitted(self.zone.catalogue.changed(kinds))
            case RoomResized(shape):
                return self.of(self.zone.reshaped(shape))

    def refitted(self, catalogue: Catalogue) -> "Built":
        zone = self.zone.refitted(catalogue)
        return self._replace(zone=zone) if zone.items is self.zone.items else self.of(zone)

    def refitting(self, catalogue: Catalogue) -> tuple[KindsChanged, "Built"]:
        """The change that takes it to that catalogue, with its outcome."""
        built = self.refitted(catalogue)
        items = tuple(id for id, item in built.zone.items.items() if item is not self.zone.items[id])
        return KindsChanged(catalogue.changes_since(self.zone.catalogue), items), built


class Published(NamedTuple):
    zone: str
    number: int
    change: ZoneChange
    built: Built | None = None  # an edit's outcome, which a follower in the keeper's process need not work out again


class Receiver(Protocol):
    def __contains__(self, zone: str) -> bool: ...

    async def answer(self, zone: str, question: Question) -> object: ...

    def obey(self, zone: str | None, order: Order) -> None: ...


class KeeperChannel:
    keepers: Receiver  # set once they have been made, since they use the channel too

    def __init__(self) -> None:
        self.subscribers: list[Callable[[Published], None]] = []

    def keeps(self, zone: str) -> bool:
        """Whether that zone's keeper is in this process."""
        return True

    def is_followed_elsewhere(self, zone: str) -> bool:
        """Whether this process keeps a zone that another has loaded."""
        return False

    def first_number(self) -> int:
        """For a new keeper, whose changes are numbered on from this."""
        return 0

    async def caught_up(self, zone: str | None) -> None:
        """Wait until the changes that have come for a zone, or for any, have been applied."""

    def tick(self) -> None:
        """Let go of the zones that this process no longer needs."""

    def stop(self) -> None:
        """From now on, other nodes' questions wait for the next keeper."""

    def close(self) -> None:
        pass

    async def ask(self, zone: str, question: Question, answer: type[T]) -> T:
        """Raises `Refused` if the keeper says no. Its changes have been delivered by the time that this returns."""
        return cast(T, await self.keepers.answer(zone, question))

    def tell(self, zone: str | None, order: Order) -> None:
        """With no zone, it goes to every keeper."""
        self.keepers.obey(zone, order)

    def publish(self, published: Published) -> None:
        for subscriber in self.subscribers:
            contained(subscriber, published)
