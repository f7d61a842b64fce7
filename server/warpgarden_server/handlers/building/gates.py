"""The requests that link gates, and that list them."""

from warpgarden_shared.building.gates import GateLink
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.results import GateChoice

from ...building.gate_links import GateLinks
from ...players.player import Player
from ...zones.registry import Zones
from ..dispatch import handles
from .saving import SavingHandlers


class GateHandlers:
    def __init__(self, zones: Zones, links: GateLinks, saving: SavingHandlers) -> None:
        self._zones, self._links, self._saving = zones, links, saving

    @handles(requests.LinkGates)
    async def link(self, player: Player, request: requests.LinkGates) -> None:
        await self._links.link(player.builder, request.gate, request.other)

    @handles(requests.Unlink)
    async def unlink(self, player: Player, request: requests.Unlink) -> None:
        await self._links.unlink(player.builder, request.gate)

    @handles(requests.Links)
    async def links(self, player: Player, request: requests.Links) -> tuple[GateLink, ...]:
        await self._saving.check_may_save(player, zone := player.zone)  # every released client asks this to save
        return (await self._zones.open(zone)).links

    @handles(requests.Gates)
    async def gates(self, player: Player, request: requests.Gates) -> list[GateChoice]:
        return await self._links.linkable(player.builder, player.zone)
