"""Wearing one of the world's models."""

import asyncio

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.fitting import ModelSlot, fit_of
from warpgarden_shared.models.mesh import Mesh
from warpgarden_shared.protocol import requests
from warpgarden_shared.text import name_key
from warpgarden_shared.zones.catalogue import MAX_KINDS, MeshUse

from ..models.files import ModelFiles
from ..players.chat import ChatRoom
from ..players.player import Player
from ..players.roster import Roster
from ..zones.avatars import Avatars
from ..zones.registry import Zones
from .dispatch import handles


class CostumeHandlers:
    def __init__(self, zones: Zones, avatars: Avatars, roster: Roster, chat: ChatRoom, files: ModelFiles) -> None:
        self._zones, self._avatars, self._roster, self._files = zones, avatars, roster, files
        self._misfits: dict[tuple[str, float, ModelSlot], tuple[str, str] | None] = {}  # the cause and the remedy
        self._fitting = asyncio.Lock()  # so that a crowd which tries on a large mesh unpacks it once
        chat.on_block.append(self._show_again)

    @handles(requests.Wear)
    async def wear(self, player: Player, request: requests.Wear) -> None:
        if name := name_key(request.model):
            if (use := self._zones.catalogue[name].mesh) is None:
                raise Refused("not_found", f"This world has no model {name!r}.", "The wardrobe shows those it has.")
            await self._check_fit(use, request.slot)
        player.check_present()
        avatar = player.require_avatar()
        self._avatars.wear(avatar, avatar.costume._replace(**{request.slot: name}))

    async def _check_fit(self, use: MeshUse, slot: ModelSlot) -> None:
        async with self._fitting:
            if (key := (use.hash, use.turn, slot)) not in self._misfits:
                if len(self._misfits) > 2 * MAX_KINDS:
                    self._misfits.clear()
                self._misfits[key] = await self._files.examine(use.hash, lambda mesh: _misfit(mesh, use.turn, slot))
            if misfit := self._misfits[key]:
                raise Refused("invalid", *misfit)

    def _show_again(self, name: str) -> None:
        """Each client's view then works out afresh whether it is to see the costume."""
        if (playing := self._roster.find(name)) and (live := self._zones.find(playing.zone)):
            for id, entity in [it for it in live.avatars.items() if it[1].name == playing.name]:
                live.avatars.add(id, entity)


def _misfit(mesh: Mesh, turn: float, slot: ModelSlot) -> tuple[str, str] | None:
    try:
        fit_of(mesh, turn, slot)
    except Refused as refusal:
        return refusal.cause, refusal.remedy
    return None
