"""Putting a player somewhere else."""

from collections.abc import Callable

from warpgarden_shared.building.rooms import no_room
from warpgarden_shared.movement.body import Body

from ..players.player import Player
from ..props.carrying import Carriers
from ..zones.avatars import Avatars
from ..zones.headings import for_yaw
from ..zones.registry import Zones


class Teleports:
    def __init__(self, zones: Zones, avatars: Avatars, carriers: Carriers) -> None:
        self._zones, self._avatars, self._carriers = zones, avatars, carriers
        self.on_send: list[Callable[[Player, Body], None]] = []  # called before an avatar is moved

    def send(self, player: Player, body: Body, *, keeps_aim: bool = False) -> None:
        """They then look the way that the body faces or, with `keeps_aim`, along their own yaw in its frame.

        The body's zone must be loaded. A player with no avatar only changes the zone that they watch.
        """
        player.check_present()
        if not (live := self._zones.find(body.zone)) or live.is_gone:  # a room can go while a spot is looked for
            raise no_room(body.zone)
        if (avatar := player.avatar) is None:
            player.watched, player.holds_zones = body.zone, True
            return
        body = body if keeps_aim else for_yaw(body, avatar.aim[0])
        for listener in self.on_send:
            listener(player, body)
        if body.zone != player.zone:
            self._carriers.drop(avatar)  # props leave their zone only through portals
        self._avatars.teleport(avatar, body)
