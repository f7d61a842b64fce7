"""A round of hide-and-seek, as everyone in its zone knows it."""

from typing import Annotated, NamedTuple

from pydantic import Field

from ..errors import Refused
from ..movement.step import MoveCommand
from ..ranges import Count, Name


class Round(NamedTuple):
    """Hide-and-seek in your zone. The seeker stands still while `counting`. With no seeker, there is no round."""

    seeker: Name | None = None
    counting: bool = False
    seconds: Annotated[float, Field(ge=0, le=86_400)] = 0.0  # until the count ends, or else the search
    hiding: Count = 0  # how many are yet to be found

    def holds(self, name: str) -> bool:
        """Whether that player must stand still."""
        return self.counting and name == self.seeker

    def check_allows_changes(self, zone: str) -> None:
        """Refuse an edit or a portal shot in a zone where this round is on."""
        if self.seeker is not None:
            raise Refused("forbidden", f"Shots and building are off in {zone} during hide-and-seek.")


def held_still(command: MoveCommand) -> MoveCommand:
    return MoveCommand.of(command.numbered(0).held_still())
