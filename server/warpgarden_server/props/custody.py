"""Where props get their ids, and how they pass from keeper to keeper. A cluster's subclass also stores them."""

from collections.abc import Iterable
from typing import Protocol

from ..keeper_channel.channel import KeeperChannel
from ..keeper_channel.prop_requests import Owner, Prop, ReceiveProp
from ..zones.entity_ids import EntityIds


class Custodian(Protocol):
    """The props of one zone's keeper."""

    name: str
    props: dict[int, Prop]  # those that are in the zone
    started_here: dict[int, Prop]  # wherever they are now

    def take_up(self, props: Iterable[Prop]) -> None: ...

    def give_up(self, id: int) -> None: ...


class PropCustody:
    """On a lone server, props are only in their keepers' memory."""

    def __init__(self, ids: EntityIds, channel: KeeperChannel) -> None:
        self._ids, self._channel = ids, channel

    @property
    def has_id(self) -> bool:
        """Whether `take_id` need not wait for `reserve_id`."""
        return True

    async def reserve_id(self) -> None:
        pass

    def take_id(self) -> int:
        return self._ids.take()

    def give_back(self, zone: str, id: int) -> None:
        self._ids.give_back(id)

    def hand_over(self, zone: str, prop: Prop, to: str) -> None:
        self._channel.tell(to, ReceiveProp(prop))

    def may_drop(self, keeper: Custodian) -> bool:
        """Whether no prop would be lost with that keeper."""
        return not (keeper.props or keeper.started_here)

    def forget(self, keeper: Custodian) -> None:
        """That keeper has been dropped."""

    async def read(self, keeper: Custodian) -> None:
        """Give a new keeper the props that earlier ones have left, and from now on those that other nodes hand it."""

    def note(self, zone: str, props: Iterable[Prop]) -> None:
        """These are new, or in a state that the next keeper should find them in."""

    def delete(self, ids: Iterable[int]) -> None:
        """This, `delete_that_of` and `rehome` also reach the props of zones that have no keeper just now."""

    def delete_that_of(self, owner: Owner) -> None:
        pass

    def rehome(self, room: str, successor: str) -> None:
        pass

    async def flush(self) -> None:
        """Wait until all that was noted has been stored. Raises `Refused` if it cannot be now."""

    def close(self) -> None:
        pass
