"""Where a portal goes that was fired just over the horizon, which on a tiny planet is most of the picture."""

from contextlib import suppress
from itertools import product

from pyglm import glm

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay import portal_gun
from warpgarden_shared.geometry import FORWARD, aim_along, turned

from ...session.world.viewpoint import Viewpoint

MAX_PITCH_DEGREES = 5.0  # a higher shot was meant for the sky
METRES_AHEAD = (7.0, 5.0, 10.0)  # in order of preference, and none so near that it opens underfoot
DEGREES_ASIDE = (0, 25, -25)


def aim_at_ground(me: Viewpoint, replacing: int | None) -> tuple[float, float] | None:
    """The yaw and pitch to some ground ahead that takes a portal, if there is any."""
    body = me.body
    if me.pitch > MAX_PITCH_DEGREES:
        return None
    for aside, metres in product(DEGREES_ASIDE, METRES_AHEAD):
        point = me.atlas[body.zone].shape.ground(body.position + body.frame * turned(me.yaw + aside) * FORWARD * metres)
        aim = aim_along(glm.conjugate(body.frame) * (point - body.eye), me.yaw)
        with suppress(Refused):
            portal_gun.shoot(me.atlas, body, *aim, replacing=replacing)
            return aim
    return None
