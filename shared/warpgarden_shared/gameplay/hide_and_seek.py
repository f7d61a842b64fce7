"""A round of hide-and-seek, as everyone in its zone knows it."""

from typing import Annotated, NamedTuple

from pydantic import Field

from ..building.permissions import Builder
from ..errors import Refused
from ..movement.step import MoveCommand
from ..ranges import Count, Name
from ..zones.zone import Zone

MAX_HIDERS = 63  # any more only watch
FIND_POINTS, HIDDEN_POINTS = 1, 2  # for each player whom one finds; for being hidden when the time is up


class Score(NamedTuple):
    name: Name
    points: Count


class Round(NamedTuple):
    """Hide-and-seek in your zone. The seeker stands still while `counting`. With no seeker, there is no round."""

    seeker: Name | None = None
    counting: bool = False
    seconds: Annotated[float, Field(ge=0, le=86_400)] = 0.0  # until the count ends, or else the search
    hiding: Count = 0  # how many are yet to be found
    found: Annotated[tuple[Name, ...], Field(max_length=MAX_HIDERS)] = ()  # they search too
    scores: Annotated[tuple[Score, ...], Field(max_length=MAX_HIDERS + 1)] = ()  # of all the rounds so far, best first
    next_seeker: Name | None = None  # between rounds

    def holds(self, name: str) -> bool:
        """Whether that player must stand still."""
        return self.counting and name == self.seeker

    def may_stop(self, zone: Zone, player: Builder) -> bool:
        return player.name == self.seeker or hosts_rounds(zone, player)

    def check_allows_changes(self, zone: str) -> None:
        """Refuse an edit or a portal shot in a zone where this round is on."""
        if self.seeker is not None:
            raise Refused("forbidden", f"Shots and building are off in {zone} during hide-and-seek.")


def hosts_rounds(zone: Zone, player: Builder) -> bool:
    """Whether they may make a player's place dark for a round, and may stop any round there."""
    return player.admin or player.name in zone.builders


def held_still(command: MoveCommand) -> MoveCommand:
    return MoveCommand.of(command.numbered(0).held_still())
