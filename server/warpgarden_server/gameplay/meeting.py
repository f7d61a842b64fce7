"""Where to put someone who comes to be with a player."""

from collections.abc import Iterable
from dataclasses import replace

from pyglm import glm

from warpgarden_shared.geometry import FORWARD, Vec, aim_along, turned, wrapped
from warpgarden_shared.movement.body import Body, standing
from warpgarden_shared.movement.collision import RADIUS

from ..players.chat import ChatRoom
from ..players.player import Player
from ..zones.headings import TURNS
from ..zones.live_zone import LiveZone
from ..zones.spots import find_spot

MEETING_DISTANCE = 2.5  # metres
ASIDE_DEGREES = 25  # so that the other is not hidden behind one's own head


def may_come_near(visitor: str, other: Player, live: LiveZone, chat: ChatRoom) -> bool:
    """Where someone is in the dark is their secret, and whoever is blocked gets no nearer than anyone."""
    return not (live.zone.cone or chat.has_blocked(other, visitor))


async def beside(live: LiveZone, body: Body, yaw: float, avoid: Iterable[Vec] = ()) -> Body:
    """A body that faces the other one. It looks along `yaw`, in their frame, if there is room on that side of them."""
    zone = live.zone

    def offset(turn: float) -> Vec:
        way = body.frame * turned(yaw + turn + ASIDE_DEGREES) * -FORWARD
        hit = zone.ray(body.centre, way, MEETING_DISTANCE + RADIUS)
        return way * (max(hit.distance - RADIUS, 0) if hit else MEETING_DISTANCE)

    roomiest = max(map(offset, TURNS), key=lambda it: round(glm.length(it), 2))
    comer = standing(zone, await find_spot(live, body.position + roomiest, avoid, firm=True), body)
    towards, _ = aim_along(glm.conjugate(comer.frame) * (body.position - comer.position), yaw)
    return replace(comer, facing=wrapped(towards - ASIDE_DEGREES))
