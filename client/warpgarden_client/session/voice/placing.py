"""How loud each voice is in each ear, and whether it is muffled."""

from typing import NamedTuple

from warpgarden_shared.gameplay.hearing import Arrival, arrival, panned, ways_to
from warpgarden_shared.geometry import UP, Quat, Vec
from warpgarden_shared.movement.collision import EYE_HEIGHT, HEIGHT
from warpgarden_shared.movement.raycast import gaze
from warpgarden_shared.protocol.voice import Speech

from ..world.replica import Replica
from ..world.viewpoint import Viewpoint

PARTY_GAIN = 0.7  # the least at which a friend in the party is heard


class Ear(NamedTuple):
    """Where voices are heard from. It faces along the rotation's -Z, as a camera does."""

    zone: str
    position: Vec
    rotation: Quat


class Placement(NamedTuple):
    left: float = 0.0
    right: float = 0.0
    muffling: float = 0.0  # from 0 to 1


class Surroundings:
    """What one listener knows at one moment."""

    def __init__(self, replica: Replica, me: Viewpoint, ear: Ear | None, metres: float) -> None:
        if ear is None or ear.zone not in me.atlas:
            ear = Ear(me.body.zone, me.body.eye, gaze(me.body, me.yaw, me.pitch))
        self._players, self._me, self._ear, self._metres = replica.others.players, me, ear, metres
        self._ways = ways_to(me.atlas[ear.zone], ear.position, metres)

    def place(self, speech: Speech) -> Placement:
        gain, offset, is_muffled = self._arrival(speech)
        if speech.is_in_party:
            gain, is_muffled = max(gain, PARTY_GAIN), False
        return Placement(*panned(gain, offset, self._ear.rotation), float(is_muffled))

    def _arrival(self, speech: Speech) -> Arrival:
        speaker = self._players.get(speech.name)
        if speaker is None or speaker.motion.zone not in self._me.atlas:  # in the dark, or at the back of a crowd
            return speech.bearing.arrival(self._me.body.frame)
        zone, (centre, rotation), _, _ = speaker.motion
        head = centre + rotation * UP * (EYE_HEIGHT - HEIGHT / 2)
        return arrival(self._me.atlas, self._ways, zone, head, self._metres)
