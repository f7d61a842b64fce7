"""Who carries which prop."""

from pyglm import glm

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.props import REACH, THROW_SPEED, State, hold, within_reach
from warpgarden_shared.geometry import FORWARD, ZERO, Pose, Quat, Vec
from warpgarden_shared.movement.body import Body
from warpgarden_shared.movement.raycast import gaze
from warpgarden_shared.movement.step import TICK
from warpgarden_shared.protocol.notifications import Carrying

from ..faults import contained
from ..players.avatar import Avatar
from ..players.player import Player
from ..zones.registry import Zones
from .props import Prop, Props

LEASH = 1.2  # metres from its place, beyond which a carried prop is put there instead of drawn there
TURN_SECONDS = 0.1


class Hands:
    """A carried prop stays a rigid body, so that it is stopped by walls and can be stacked."""

    def __init__(self, zones: Zones, props: Props) -> None:
        self._zones, self._props = zones, props
        self._carried: dict[Player, Prop] = {}

    def grab(self, player: Player, body: Body, prop_id: int) -> None:
        prop = self._props.all.get(prop_id)
        if prop is None:
            raise Refused("not_found", f"There is no prop {prop_id}.")
        if prop.holder not in (None, player.name):
            raise Refused("blocked", f"{prop.holder} is holding that {prop.kind}.")
        if prop.holder is None:
            if not within_reach(self._zones, body, {prop.id: (prop.zone, prop.state.pose.position)}):
                raise Refused(
                    "blocked", f"That {prop.kind} is out of reach.", f"Get within {REACH:g} m and in sight of it."
                )
            self.drop(player)
            prop.holder, self._carried[player] = player.name, prop
            _show_carrying(player, prop.id)

    def throw(self, player: Player, body: Body, yaw: float, pitch: float) -> None:
        if player not in self._carried:
            raise Refused("invalid", "You are carrying nothing.", "Pick up a prop first.")
        self._release(player, body, yaw, pitch, THROW_SPEED)

    def drop(self, player: Player) -> None:
        if player.avatar and player in self._carried:
            self._release(player, player.avatar.body, *player.avatar.aim, speed=0)

    def drop_props_of(self, zone: str) -> None:
        for player in [player for player, prop in self._carried.items() if prop.home == zone]:
            self.drop(player)

    def tick(self) -> None:
        for player, prop in self._carried.items():
            if player.avatar:
                contained(self._draw_along, prop, player.avatar)

    def _draw_along(self, prop: Prop, avatar: Avatar) -> None:
        line, place = hold(self._zones, avatar.body, *avatar.aim)
        position, rotation = self._leashed(prop, line.zone.name, place)
        spin = _turn_vector(place.rotation * glm.conjugate(rotation)) / TURN_SECONDS
        self._props.propel(prop, (place.position - position) / TICK, spin)

    def _release(self, player: Player, body: Body, yaw: float, pitch: float, speed: float) -> None:
        prop = self._let_go(player)
        line, place = hold(self._zones, body, yaw, pitch)
        self._leashed(prop, line.zone.name, place)
        self._props.propel(prop, line.warp.rotation * (body.velocity + gaze(body, yaw, pitch) * FORWARD * speed), ZERO)

    def _leashed(self, prop: Prop, zone: str, place: Pose) -> Pose:
        """A carried prop's pose, once it has been put at its place if it was far from there."""
        if prop.zone != zone or glm.distance(prop.state.pose.position, place.position) > LEASH:
            prop.warps += 1  # most often it has, with its holder or ahead of them
            self._props.move(prop, zone, State(place))
        return prop.state.pose

    def _let_go(self, player: Player) -> Prop:
        prop = self._carried.pop(player)
        prop.holder = None
        _show_carrying(player, None)
        return prop


def _show_carrying(player: Player, prop: int | None) -> None:
    assert player.avatar
    player.avatar.carrying = prop is not None
    player.zone.show(player)
    player.tell(Carrying(prop))


def _turn_vector(rotation: Quat) -> Vec:
    """About the axis of a rotation times its angle in radians, the short way round."""
    return Vec(rotation.x, rotation.y, rotation.z) * (2 if rotation.w >= 0 else -2)
