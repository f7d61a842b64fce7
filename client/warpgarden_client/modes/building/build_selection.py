"""The items that a builder's keys apply to: those that are selected, or else the one under the cursor."""

from warpgarden_shared.building.groups import groups
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.zones.zone import Item, Zone


class BuildSelection:
    def __init__(self) -> None:
        self.ids: list[int] = []
        self.hovered: Item | None = None

    @property
    def targets(self) -> list[int]:
        """The ids that a key applies to. The hovered one comes first, since a group is held by its first item."""
        hovered = [self.hovered.id] if self.hovered else []
        return sorted(self.ids, key=lambda id: id not in hovered) or hovered

    def clear(self) -> None:
        self.ids = []

    def start_frame(self, zone: Zone) -> None:
        """Forget what was hovered, and whatever has left the zone."""
        self.ids, self.hovered = [id for id in self.ids if id in zone.items], None

    def toggle(self, item: Item) -> None:
        self.ids = [id for id in self.ids if id != item.id] if item.id in self.ids else [*self.ids, item.id]

    def lead_with(self, item: Item) -> None:
        """Make an item the first of the targets. Unless it is selected, it is then the only one."""
        self.ids, self.hovered = self.ids if item.id in self.ids else [], item

    def add_joined(self, zone: Zone, builder: Builder) -> None:
        """Select the whole groups of the selected and the hovered items, as far as the builder may change them."""
        wanted = {*self.ids, *([self.hovered.id] if self.hovered else [])}
        joined = (it for it in groups(zone.catalogue, zone.items.values()) if any(item.id in wanted for item in it))
        self.ids = [item.id for group in joined for item in group if builder.may_change(zone, item)]
