"""Who may build where, and what it costs them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..errors import Refused
from ..text import counted
from ..zones.zone import Item, Zone


class Builder(NamedTuple):
    """Who makes an edit. The console has no name."""

    name: str | None
    admin: bool
    pays: bool = False

    def may_build(self, zone: Zone) -> bool:
        return zone.open_to_all or self.admin or self.name in zone.builders

    def may_change(self, zone: Zone, item: Item) -> bool:
        """Anything in a place of their own or of a friend's; in a shared zone, only their own items."""
        return self.admin or self.name in zone.builders or (zone.open_to_all and item.owner == self.name)

    def check_may_build(self, zone: Zone) -> None:
        if not self.may_build(zone):
            who = f"{zone.builders[0]} and those whom they /trust" if zone.builders else "admins"
            raise Refused("forbidden", f"Only {who} may build in {zone.name}.")

    def take(self, zone: Zone, item_id: int) -> Item:
        """The item, if they may change it."""
        self.check_may_build(zone)
        item = zone.items.get(item_id)
        if item is None:
            raise Refused("not_found", f"There is no item {item_id} in {zone.name}.")
        if not self.may_change(zone, item):
            raise Refused("forbidden", f"That {item.kind} belongs to {item.owner or 'the world'}.")
        return item

    def bought(self, zone: Zone, item: Item) -> Item:
        """A new item like that one, which is theirs and paid for by them."""
        paid = zone.catalogue[item.kind].price if self.pays else 0
        return item._replace(id=0, zone=zone.name, owner=self.name, paid=paid)


THE_WORLD = Builder(None, admin=True)  # for what the game does by itself: it may change anything, and pays nothing


def costs(removed: Iterable[Item], added: Iterable[Item]) -> dict[str, int]:
    """What an edit takes from each player. Coins are only ever in a purse or in an item, so none is made or lost."""
    owed: Counter[str] = Counter()
    for items, sign in ((removed, -1), (added, 1)):
        for item in items:
            if item.owner and item.paid:
                owed[item.owner] += sign * item.paid
    return {name: cost for name, cost in owed.items() if cost}


def check_affords(owed: Mapping[str, int], balances: Mapping[str, int]) -> None:
    """Refuse `costs` that one of the players in `balances` cannot pay."""
    for name, balance in balances.items():
        if (cost := owed.get(name, 0)) > max(balance, 0):
            cause = f"That costs {counted(cost, 'coin')}, and {name} has {balance:,}."
            raise Refused("no_coins", cause, "Remove something first.")
