"""Where a player who logs in appears."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.geometry import Vec, levelled, quat, wrapped, xyz, xyzw
from warpgarden_shared.movement.body import Body, standing
from warpgarden_shared.protocol.requests import Hello

from ...gameplay.meetings import Meetings, beside
from ...messaging.nodes import Nodes, Unreachable, cut_off
from ...places.privacy import Privacy
from ...players.last_position import LastPositions
from ...players.roster import Playing
from ...store.players import Account, LastPosition
from ...zones.live_zone import LiveZone
from ...zones.registry import Zones
from ...zones.spots import arrival, find_spot

ZONE_SECONDS = 6.0  # for which a login waits for a zone whose keeper has died; a hello must be answered within 10


class StartingPoints:
    def __init__(
        self, zones: Zones, privacy: Privacy, positions: LastPositions, meetings: Meetings, nodes: Nodes, spawn: str
    ) -> None:
        self._zones, self._privacy, self._positions, self._meetings = zones, privacy, positions, meetings
        self.spawn, self._is_in_cluster = spawn, nodes.is_in_cluster

    async def find(self, account: Account, inviter: str | None, hello: Hello) -> tuple[LiveZone, Body]:
        """Beside their inviter or where they last stood, unless that zone is closed or gone from world.toml."""
        if inviter and inviter != account.name:
            with suppress(Refused):  # they are not playing
                host = await self._meetings.locate(inviter, account.name)
                if self.admits(live := await self._open(host.body.zone), account):
                    if not host.may_be_approached(live):
                        return live, await arrival(live)
                    return live, await beside(live, host.body, wrapped(host.yaw + 180), live.feet().values())
        if hello.avatar and (last := await self._positions.position_of(account, self._as_last_seen)):
            try:
                if self.admits(live := await self._open(last.zone), account):
                    body = standing(live.zone, await find_spot(live, Vec(*last.feet), firm=True))
                    return live, replace(body, frame=levelled(quat(last.frame), body.up), facing=last.yaw)
            except Refused as refusal:
                if isinstance(refusal, Unreachable) or (hello.resumes and refusal.code == "storage"):
                    raise  # the zone will be back, and starting elsewhere would lose their place
        live = await self._open(self.spawn)
        return live, await arrival(live, faces_the_open=False)  # scripts count on starting out along -Z

    def admits(self, live: LiveZone, account: Account) -> bool:
        return not live.is_gone and self._privacy.admits(live.zone, Builder(account.name, account.admin))

    async def _open(self, zone: str) -> LiveZone:
        try:
            async with asyncio.timeout(ZONE_SECONDS if self._is_in_cluster else None):
                return await self._zones.open(zone)
        except TimeoutError:
            raise cut_off() from None

    def _as_last_seen(self, playing: Playing, stored: LastPosition | None) -> LastPosition | None:
        live = self._zones.find(playing.zone)
        if live is None or is_copy(live.name) or (feet := live.feet().get(playing.name)) is None:
            return stored
        if stored and stored.zone == live.name:
            return stored._replace(feet=xyz(feet))
        return LastPosition(live.name, xyz(feet), xyzw(standing(live.zone, feet).frame), 0.0)
