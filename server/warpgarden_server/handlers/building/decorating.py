"""The request and the slash command that decorate a room. Each is an edit, which its keeper checks."""

import re

from warpgarden_shared.building.decorating import OWN_COLOUR, Decoration, room_in
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import requests
from warpgarden_shared.text import name_key
from warpgarden_shared.zones.finishes import PATTERNS

from ...keeper_channel.channel import KeeperChannel
from ...keeper_channel.edit_requests import DecorateRoom, EditResult
from ...players.player import Player
from ...zones.registry import Zones
from ..dispatch import handles


class DecoratingHandlers:
    def __init__(self, zones: Zones, channel: KeeperChannel) -> None:
        self._zones, self._channel = zones, channel

    @handles(requests.Decorate)
    async def decorate(self, player: Player, request: requests.Decorate) -> None:
        await self._channel.ask(player.zone, DecorateRoom(player.builder, Decoration(*request)), EditResult)

    async def slash(self, player: Player, face: str = "", look: str = "") -> str:
        name = player.zone
        if face:
            decoration = _decoration(name_key(face), name_key(look).split())
            await self._channel.ask(name, DecorateRoom(player.builder, decoration), EditResult)
        room = room_in((await self._zones.open(name)).zone)
        wallpaper, floor, ceiling = map(room.finish, PATTERNS)
        choices = (f"Each {it}: {', '.join(patterns)}." for it, patterns in PATTERNS.items() if not face)
        now = f"{name} has the wallpaper {wallpaper}, the floor {floor}, and the ceiling {ceiling}."
        return "\n".join([now, *choices])


def _decoration(face: str, words: list[str]) -> Decoration:
    """The words are a pattern, a colour, or both."""
    if face not in PATTERNS:
        raise Refused("invalid", f"A room has no {face[:40]!r} to decorate.", f"Choose from {', '.join(PATTERNS)}.")
    fields: dict[str, str] = {}
    for word in words:
        is_colour = word == OWN_COLOUR or re.fullmatch(r"#[0-9a-f]{6}", word)
        if (field := f"{face}_colour" if is_colour else face) in fields or (word[0] == "#" and not is_colour):
            remedy = f'Give a pattern, a colour like #ef6f61 or "{OWN_COLOUR}", or one of each.'
            raise Refused("invalid", f"{word[:40]!r} does not belong there.", remedy)
        fields[field] = word
    return Decoration(**fields)
