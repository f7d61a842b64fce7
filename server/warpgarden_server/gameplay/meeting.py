"""Where to put someone who comes to be with a player."""

from collections.abc import Iterable
from dataclasses import replace

from warpgarden_shared.geometry import FORWARD, Vec, turned
from warpgarden_shared.movement.body import Body, standing
from warpgarden_shared.movement.collision import RADIUS

from ..players.chat import ChatRoom
from ..players.player import Player
from ..zones.live_zone import LiveZone
from ..zones.spots import find_spot

MEETING_DISTANCE = 2.5  # metres


def may_come_near(visitor: str, other: Player, live: LiveZone, chat: ChatRoom) -> bool:
    """Where someone is in the dark is their secret, and whoever is blocked gets no nearer than anyone."""
    return not (live.zone.cone or chat.has_blocked(other, visitor))


async def beside(live: LiveZone, body: Body, yaw: float, avoid: Iterable[Vec] = ()) -> Body:
    """A body that has the other one in view, if it looks along `yaw`."""
    zone = live.zone
    way = body.frame * turned(yaw + 25) * -FORWARD  # so that they are not behind one's own head
    hit = zone.ray(body.centre, way, MEETING_DISTANCE + RADIUS)
    room = hit.distance - RADIUS if hit else MEETING_DISTANCE
    feet = await find_spot(live, body.position + way * room, avoid, firm=True)
    return replace(standing(zone, feet, body), facing=yaw)
