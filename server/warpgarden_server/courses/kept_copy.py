"""The keeper's part for the copy of a course, which is made from a value and never stored."""

from warpgarden_shared.errors import Refused
from warpgarden_shared.zones.climate import NOON, Schedule

from ..keeper_channel.keeper_requests import (
    AddShot,
    CloseShots,
    Follow,
    OpenCopy,
    Question,
    Refit,
    TendCrop,
    UseItem,
    ZoneState,
)
from ..keeper_channel.prop_requests import GrabProp
from ..zones.kept_zone import KeptZone


class KeptCopy:
    def __init__(self, zone: KeptZone) -> None:
        self._zone = zone
        self._opened: OpenCopy | None = None

    def open(self, order: OpenCopy) -> None:
        self._opened = order

    def check_allows(self, question: Question) -> None:
        """Nobody changes a copy, not even an admin, so that a time is always that of the course."""
        if not isinstance(question, OpenCopy | Follow | Refit | AddShot | CloseShots | GrabProp | UseItem | TendCrop):
            raise Refused("forbidden", "A course cannot be changed while it is played.", "Leave it first.")

    def state(self, number: int) -> ZoneState:
        """It can be had only once, so nobody comes back into a copy that has been left. Not for the tick's thread."""
        opened, self._opened, name, config = self._opened, None, self._zone.name, self._zone.config
        if opened is None:
            raise Refused("not_found", "That attempt is over.")
        items = tuple(item._replace(zone=name) for item in opened.items)
        schedule = Schedule.steady(NOON if config.hour is None else config.hour, config.weather or "clear")
        return ZoneState(number, opened.shape, False, (), opened.cone, items, (), schedule, (), (), ghost=opened.ghost)
