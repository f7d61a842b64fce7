"""The player's side of carrying a prop: each tick, it tells the prop's keeper where the hands are."""

from dataclasses import dataclass
from types import NoneType

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.props import THROW_SPEED, hold
from warpgarden_shared.geometry import FORWARD
from warpgarden_shared.movement.body import Body
from warpgarden_shared.movement.raycast import gaze
from warpgarden_shared.movement.step import TICK_RATE

from ..faults import contained_for_each
from ..keeper_channel.changes import GripLost, PropLeft
from ..keeper_channel.channel import KeeperChannel, Published
from ..keeper_channel.prop_requests import GrabProp, HoldProp, ReturnProp
from ..players.avatar import Avatar
from ..zones.avatars import Avatars
from ..zones.registry import Zones

# Between two nodes a prop is for a moment with neither keeper, and both ignore what they are told of it.
MISSING_TICKS = 2 * TICK_RATE  # after which its carrier gives it up
RELEASE_TICKS = TICK_RATE // 2  # for which a release is repeated


@dataclass
class _Grip:
    prop: int
    avatar: Avatar
    zone: str  # the prop's, which may be a portal away from the avatar's
    release: HoldProp | None = None
    ticks: int = 0  # since the prop was last in that zone, or since the release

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
        if (grip := self._grips.get(prop)) and grip.release and grip.name == avatar.name:
            del self._grips[prop]  # or it would end the new grip too
        await self._channel.ask(zone, GrabProp(prop, avatar.name, body), NoneType)
        if avatar.carried != prop and avatar in self._avatars:
            self.drop(avatar)
            if prop in self._grips:  # its holder has yet to hear that they have lost it
                self._let_go(self._grips[prop])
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
        live = self._zones.find(grip.zone)
        is_there = live is not None and (live.is_stale or grip.prop in live.props)
        grip.ticks = 0 if is_there and not grip.release else grip.ticks + 1
        if grip.ticks > (RELEASE_TICKS if grip.release else MISSING_TICKS):
            self._let_go(grip)
        elif grip.release:
            self._channel.tell(grip.zone, grip.release)
        else:
            line, pose = hold(self._zones, grip.avatar.body, *grip.avatar.aim)
            self._channel.tell(grip.zone, HoldProp(grip.prop, grip.name, line.zone.name, pose))

    def _release(self, prop: int, body: Body, yaw: float, pitch: float, speed: float) -> None:
        self._let_go(grip := self._grips[prop])
        line, pose = hold(self._zones, body, yaw, pitch)
        velocity = line.warp.rotation * (body.velocity + gaze(body, yaw, pitch) * FORWARD * speed)
        release = HoldProp(prop, grip.name, line.zone.name, pose, velocity)
        self._grips[prop] = _Grip(prop, grip.avatar, grip.zone, release)
        self._channel.tell(grip.zone, release)

    def _let_go(self, grip: _Grip) -> None:
        del self._grips[grip.prop]
        if not grip.release:
            grip.avatar.carried = None
            self._avatars.show(grip.avatar)

    def _follow(self, published: Published) -> None:
        match published.change:
            case GripLost(id, holder) if id in self._grips and self._grips[id].name == holder:
                self._let_go(self._grips[id])
            case PropLeft(id, None) if id in self._grips:
                self._let_go(self._grips[id])
            case PropLeft(id, str(zone)) if id in self._grips:
                self._grips[id].zone = zone
