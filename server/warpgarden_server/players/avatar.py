"""A player's avatar on the server: its appearance, and the core's `Mover` as the other rules see it."""

from dataclasses import replace
from typing import NamedTuple

from warpgarden_shared.core.mover import Mover
from warpgarden_shared.core.state import BodyState
from warpgarden_shared.core.step_validation import BURST_STEPS
from warpgarden_shared.gameplay.appearance import Appearance, Costume, Look, Seat, seats_of
from warpgarden_shared.movement.body import Body, Passage, checked_footing
from warpgarden_shared.movement.collision import is_free
from warpgarden_shared.zones.zone import Atlas, Zone


class Seen(NamedTuple):
    """The commands `after` that number were predicted with a zone's states up to that serial."""

    zone: str
    serial: int
    after: int


class Avatar:
    __slots__ = ("_converted", "appearance", "came_from", "carried", "costume", "id", "mover", "name", "seen", "steps")

    def __init__(self, id: int, name: str, body: Body, look: Look, outfit: bytes = b"") -> None:
        self.id, self.name = id, name
        self.mover = Mover(id, name, body.state)
        self.steps = self.mover.steps
        self.appearance = Appearance(look, outfit=outfit)
        self.costume = Costume()  # as it was chosen; the appearance has as much of it as this world can show
        self.carried: int | None = None  # a prop's id
        self.came_from: Body | None = None  # before it last went into the copy of a course
        self.seen: tuple[Seen, ...] = ()  # the latest, in order
        self._converted: tuple[BodyState, Body] = (self.mover.body, body)

    @property
    def body(self) -> Body:
        """It is made only when asked for, which in most ticks it is not."""
        if (state := self.mover.body) is not self._converted[0]:
            self._converted = (state, Body.of(state))
        return self._converted[1]

    @property
    def teleports(self) -> int:
        return self.mover.teleports

    @property
    def aim(self) -> tuple[float, float]:
        """The latest yaw and pitch. They go through portals as the client's do, whose next command will say so."""
        aim = self.mover.yaw, self.mover.pitch
        for crossing in self.mover.crossings:
            aim = Passage.of(crossing).aim(*aim)[:2]
        return aim

    def body_after(self, number: int, atlas: Atlas) -> Body:
        """The body as that movement command left it, if that was within half a second; or else as it is now."""
        earlier = self.mover.body_after(number)
        return Body.of(earlier) if earlier.zone in atlas else self.body

    def note_seen(self, zone: str, serial: int) -> None:
        self.seen = (*self.seen[-2 * BURST_STEPS :], Seen(zone, serial, self.steps.received))

    def sit(self, seat: Seat | None) -> None:
        self.appearance = self.appearance._replace(seat=seat)
        self.mover.is_seated = seat is not None

    def teleport(self, body: Body) -> None:
        self.mover.teleport(replace(body, warps=self.mover.body.warps).state)
        self.sit(None)

    def follow_change(self, zone: Zone, was: Zone) -> bool:
        """Let a body fall whose floor a change to its zone took. Returns whether the change has buried it."""
        body, centre = self.body, self.body.centre
        if (seat := self.appearance.seat) and seat not in seats_of(zone, seat.item):
            self.sit(None)
        if zone.near(centre) is was.near(centre) and zone.portals_near(centre) is was.portals_near(centre):
            return False
        if not is_free(zone, body.position):
            return True
        if (falling := checked_footing(body, zone)) is not body:
            self.mover.body = falling.state
        return False
