"""An item, and an edit of a zone's items."""

from collections.abc import Iterator, Mapping
from typing import Annotated, NamedTuple

from pydantic import Field

from ..geometry import XYZ, Pose, Vec, quat
from ..ranges import Name, Rotation
from .behaviours import MAX_ITEM_WIRES, Chosen, Value
from .catalogue import Colour
from .reshaping import Reshaping


class Item(NamedTuple):
    """A placed piece of furniture."""

    id: int  # 0 until the store has given it one
    kind: str
    zone: Name
    position: XYZ
    rotation: Rotation
    owner: Name | None = None  # None for what the world or the console made
    saved_as: tuple[str | None, int | None] | None = None  # an unknown kind's name and index in its file
    tint: Colour | None = None
    paid: int = 0  # by its owner, who gets it back when the item is removed
    chosen: Chosen = ()  # its settings, as names and values; those that are left out have their default
    wires: Annotated[tuple[int, ...], Field(max_length=MAX_ITEM_WIRES)] = ()  # the ids of its sources, if they exist
    on: bool = False  # never sent: a session fills it in from `states`
    growth: float | None = None  # of a crop, from 0 to 1. Never sent: a session works it out from `crops`

    @property
    def settings(self) -> Mapping[str, Value]:
        return dict(self.chosen)

    @property
    def label(self) -> str:
        """Its kind, as it is written in a sentence."""
        return self.kind.replace("_", " ")

    @property
    def in_the_way(self) -> str:
        """The sentence that says so, without its full stop."""
        is_plural = self.kind.endswith("s") and not self.kind.endswith(("ss", "us"))
        return f"The {self.label} {'are' if is_plural else 'is'} in the way"

    @property
    def pose(self) -> Pose:
        return Pose(Vec(*self.position), quat(self.rotation))


class Edit(NamedTuple):
    """Every change to a zone: these items out, these items in, and perhaps another shape. A moved item is in both.

    A new item has no id yet, so a wire from one is given as minus its place in `added`, counted from 1.
    """

    removed: tuple[int, ...] = ()
    added: tuple[Item, ...] = ()
    reshaping: Reshaping | None = None

    def numbered(self, ids: Iterator[int]) -> "Edit":
        """With ids for its new items, and for the wires from them."""
        added = [item if item.id else item._replace(id=next(ids)) for item in self.added]

        def rewired(item: Item) -> Item:
            return item._replace(wires=tuple(added[~id].id if id < 0 else id for id in item.wires))

        return self._replace(added=tuple(rewired(item) if item.wires else item for item in added))
