"""The results of requests that are not already types of the rules."""

from typing import Any, NamedTuple

from pydantic import BaseModel, field_serializer

from ..movement.step import Speeds
from ..zones.catalogue import Kind
from ..zones.climate import Pace
from .rate_limits import Rates


class SlashHelp(BaseModel):
    """A slash command: how it is typed, what it does, whether it is for admins, and the rate that it counts against."""

    usage: str
    summary: str
    admin: bool
    budget: str | None = None


class Welcome(BaseModel):
    """The result of `hello`: the world's name, and yours as it is written there.

    `session` is for a later `resumes`. `colours` are those of your two portals, and `pays` says whether building costs
    you coins. The console has no `rates`. `zones` are those that are no player's own.
    """

    world: str
    name: str
    session: int
    speeds: Speeds
    pace: Pace
    rates: Rates | None
    catalogue: tuple[Kind, ...]
    colours: tuple[str, str] | None
    pays: bool
    zones: tuple[str, ...]
    commands: tuple[SlashHelp, ...]

    @field_serializer("catalogue")
    def _without_defaults(self, kinds: tuple[Kind, ...]) -> list[dict[str, Any]]:
        return [kind.compact for kind in kinds]


class Presence(NamedTuple):
    """A player who is online."""

    name: str
    zone: str
    ping_ms: int


class GateChoice(NamedTuple):
    """A gate that can be linked, and the zone that it leads to now."""

    gate: int
    zone: str
    leads_to: str | None
