"""Where to put someone who comes to be with a player."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from pyglm import glm

from warpgarden_shared.geometry import FORWARD, Vec, aim_along, turned, wrapped
from warpgarden_shared.movement.body import Body, standing
from warpgarden_shared.movement.collision import RADIUS

from ..messaging.nodes import Nodes
from ..players.chat import ChatRoom
from ..players.registry import Players
from ..players.roster import Roster
from ..zones.headings import TURNS
from ..zones.live_zone import LiveZone
from ..zones.spots import find_spot

MEETING_DISTANCE = 2.5  # metres
ASIDE_DEGREES = 25  # so that the other is not hidden behind one's own head


class Locate(NamedTuple):
    name: str
    visitor: str


class Whereabouts(NamedTuple):
    name: str
    body: Body
    yaw: float
    blocks_visitor: bool

    def may_be_approached(self, live: LiveZone) -> bool:
        """Where someone is in the dark is their secret, and whoever is blocked gets no nearer than anyone."""
        return not (live.zone.cone or self.blocks_visitor)


class Meetings:
    def __init__(self, players: Players, roster: Roster, chat: ChatRoom, nodes: Nodes) -> None:
        self._players, self._roster, self._chat, self._nodes = players, roster, chat, nodes
        nodes.serve(Locate, self._locate)

    async def locate(self, name: str, visitor: str) -> Whereabouts:
        """Of a player on any node. Their zone may not be loaded on this one."""
        return await self._nodes.call(self._roster.named(name).node, Locate(name, visitor), Whereabouts)

    async def _locate(self, request: Locate, sender: int) -> Whereabouts:
        avatar = (player := self._players.named(request.name)).require_avatar()
        return Whereabouts(player.name, avatar.body, avatar.aim[0], self._chat.has_blocked(player, request.visitor))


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
