"""What a player does with their avatar besides moving it: dressing, gestures and sitting."""

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import Appearance, Gesture, Look, free_seat
from warpgarden_shared.zones.zone import Zone

from ..keeper_channel.changes import RoundChanged
from ..players.avatar import Avatar
from ..zones.avatars import Avatars
from ..zones.live_zone import LiveZone
from ..zones.registry import Event, Zones


class Emotes:
    """Nobody sits during hide-and-seek, since the seeker finds the body and not the picture of it on the seat."""

    def __init__(self, zones: Zones, avatars: Avatars) -> None:
        self._zones, self._avatars = zones, avatars
        zones.listeners.append(self._follow)

    def dress(self, avatar: Avatar, look: Look, outfit: bytes | None) -> None:
        was = avatar.appearance
        avatar.appearance = was._replace(look=look, outfit=was.outfit if outfit is None else outfit)
        self._avatars.show(avatar)

    def emote(self, avatar: Avatar, gesture: Gesture) -> None:
        self._avatars.gesture(avatar, gesture)

    def sit(self, avatar: Avatar, item: int | None) -> None:
        live = self._zones.live(avatar.body.zone)
        if item is not None and live.round.seeker:
            raise Refused("forbidden", "There is no sitting during hide-and-seek.")
        others = (it.appearance for id, it in live.avatars.items() if id != avatar.id)
        taken = {it.seat for it in others if isinstance(it, Appearance)}
        avatar.sit(None if item is None else free_seat(live.zone, avatar.body, item, taken))
        self._avatars.show(avatar)

    def _follow(self, live: LiveZone, event: Event, was: Zone) -> None:
        if isinstance(event, RoundChanged) and event.round.seeker:
            for avatar in self._avatars.in_zone(live.name):
                if avatar.appearance.seat:
                    self.sit(avatar, None)
