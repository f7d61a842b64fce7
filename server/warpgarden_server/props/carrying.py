"""The player's side of carrying a prop: each tick, it tells the prop's keeper where the hands are."""

from dataclasses import dataclass
from types import NoneType

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.props import THROW_SPEED, hold
from warpgarden_shared.geometry import FORWARD
from warpgarden_shared.movement.body import Body
from warpgarden_shared.movement.raycast import gaze

from ..faults import contained_for_each
from ..players.avatar import Avatar
from ..zones.avatars import Avatars
from ..zones.changes import PropLeft
from ..zones.channel import KeeperChannel, Published
from ..zones.keeper_requests import GrabProp, HoldProp, ReturnProp
from ..zones.registry import Zones


@dataclass
class _Grip:
    prop: int
    avatar: Avatar
    zone: str  # the prop's, which may be a portal away from the avatar's

    @property
    def name(self) -> str:
        return self.avatar.name


class Carriers:
    def __init__(self, zones: Zones, avatars: Avatars, channel: KeeperChannel) -> None:
        self._zones, self._avatars, self._channel = zones, avatars, channel
        self._grips: dict[int, _Grip] = {}  # by prop
        channel.subscribers.append(self._follow)

    async def grab(self, avatar: Avatar, body: Body, prop: int) -> None:
        zone = next((live.name for live in self._zones.all() if prop in live.props), body.zone)
        await self._channel.ask(zone, GrabProp(prop, avatar.name, body), NoneType)
        if avatar.carried != prop:
            self.drop(avatar)
            self._grips[prop], avatar.carried = _Grip(prop, avatar, zone), prop
            self._avatars.show(avatar)

    def throw(self, avatar: Avatar, body: Body, yaw: float, pitch: float) -> None:
        if avatar.carried is None:
            raise Refused("invalid", "You are carrying nothing.", "Pick up a prop first.")
        self._release(avatar.carried, body, yaw, pitch, THROW_SPEED)

    def drop(self, avatar: Avatar) -> None:
        if avatar.carried is not None:
            self._release(avatar.carried, avatar.body, *avatar.aim, speed=0)

    def confiscate(self, avatar: Avatar) -> None:
        """Send what they carry back to where it started."""
        if avatar.carried is not None:
            self._channel.tell(self._grips[avatar.carried].zone, ReturnProp(avatar.carried))

    def tick(self) -> None:
        contained_for_each(self._hold, list(self._grips.values()))

    def _hold(self, grip: _Grip) -> None:
        line, pose = hold(self._zones, grip.avatar.body, *grip.avatar.aim)
        self._channel.tell(grip.zone, HoldProp(grip.prop, line.zone.name, pose))

    def _release(self, prop: int, body: Body, yaw: float, pitch: float, speed: float) -> None:
        zone = self._let_go(prop).zone
        line, pose = hold(self._zones, body, yaw, pitch)
        velocity = line.warp.rotation * (body.velocity + gaze(body, yaw, pitch) * FORWARD * speed)
        self._channel.tell(zone, HoldProp(prop, line.zone.name, pose, velocity))

    def _let_go(self, prop: int) -> _Grip:
        grip = self._grips.pop(prop)
        grip.avatar.carried = None
        self._avatars.show(grip.avatar)
        return grip

    def _follow(self, published: Published) -> None:
        match published.change:
            case PropLeft(id, None) if id in self._grips:
                self._let_go(id)
            case PropLeft(id, str(zone)) if id in self._grips:
                self._grips[id].zone = zone
