"""Tells clients which way the players who stand or sit are looking.

Whoever moves faces the way that they go, and is left out. So a snapshot's rows carry nothing for heads.
"""

from collections.abc import Collection, Iterable, Mapping

from pyglm import glm

from warpgarden_shared.gameplay.head_turns import AHEAD, PACKED, head_turn
from warpgarden_shared.geometry import FORWARD, aim_along
from warpgarden_shared.protocol.notifications import Heads

from ..players.avatar import Avatar
from .outbox import Outbox

HEAD_TICKS = 6  # between looks at the heads

TurnedHeads = Mapping[int, bytes]  # packed, by the player's id


def turned_heads(resting: Iterable[Avatar]) -> TurnedHeads:
    heads = {}
    for avatar in resting:
        mover, facing = avatar.mover, avatar.mover.body.facing
        if seat := avatar.appearance.seat:
            facing = aim_along(glm.conjugate(avatar.body.frame) * seat.pose.rotation * FORWARD)[0]
        if (turn := head_turn(mover.yaw - facing, mover.pitch)) != AHEAD:
            heads[avatar.id] = PACKED.pack(avatar.id, *turn)
    return heads


class HeadsView:
    """What one client has been told of them."""

    __slots__ = ("_heads", "_known", "_outbox", "_told")

    def __init__(self, outbox: Outbox) -> None:
        self._outbox, self._told = outbox, b""
        self._heads: TurnedHeads | None = None
        self._known: Collection[int] = ()

    def update(self, heads: TurnedHeads, known: Collection[int]) -> None:
        """A client hears only of the players that it knows, so a head gives nobody away in the dark."""
        if not (heads or self._told) or (heads is self._heads and known is self._known) or self._outbox.congested:
            return
        self._heads, self._known = heads, known
        if (rows := b"".join([heads[id] for id in known if id in heads])) != self._told:
            self._told = rows
            self._outbox.send(Heads(rows))
