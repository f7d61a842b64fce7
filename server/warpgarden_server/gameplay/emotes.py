"""What a player does with their avatar besides moving it."""

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import Gesture, Look, free_seat

from ..players.avatar import Avatar
from ..players.player import Player


def dress(player: Player, look: Look) -> None:
    avatar = _avatar(player)
    avatar.appearance = avatar.appearance._replace(look=look)
    player.zone.show(player)


def emote(player: Player, gesture: Gesture) -> None:
    _avatar(player).emote(gesture)
    player.zone.show(player)


def sit(player: Player, item: int | None) -> None:
    avatar, live = _avatar(player), player.zone
    if item is not None and live.in_round:  # a seeker finds the body, not the picture of it
        raise Refused("forbidden", "There is no sitting during hide-and-seek.")
    taken = {other.avatar.appearance.seat for other in live.players if other.avatar and other is not player}
    avatar.sit(None if item is None else free_seat(live.zone, avatar.body, item, taken))
    live.show(player)


def _avatar(player: Player) -> Avatar:
    if player.avatar is None:
        raise Refused("forbidden", "You joined with no avatar.")
    return player.avatar
