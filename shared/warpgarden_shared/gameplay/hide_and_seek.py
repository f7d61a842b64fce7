"""A round of hide-and-seek, as everyone in its zone knows it."""

from typing import NamedTuple

from ..errors import Refused
from ..movement.step import MoveCommand


class Round(NamedTuple):
    """Hide-and-seek in your zone. The seeker stands still while `counting`. With no seeker, there is no round."""

    seeker: str | None = None
    counting: bool = False
    seconds: float = 0.0  # that are left of the count, or of the search
    hiding: int = 0  # how many are yet to be found

    def holds(self, name: str) -> bool:
        return self.counting and name == self.seeker


def not_during_round(zone: str) -> Refused:
    return Refused("forbidden", f"Shots and building are off in {zone} during hide-and-seek.")


def held_still(command: MoveCommand) -> MoveCommand:
    return command._replace(forward=0.0, right=0.0, jump=False)
