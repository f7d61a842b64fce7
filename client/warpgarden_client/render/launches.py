"""Which launch pads are throwing something. No message says so, but it shows in how that thing moves."""

from pyglm import glm

from warpgarden_shared.gameplay.props import HALF_SIZE
from warpgarden_shared.geometry import Box, Vec, from_core
from warpgarden_shared.movement.collision import HEIGHT

from .scene import Scene

THROW_SECONDS = 0.2  # for which something that has left a pad still counts
SLACK_METRES = 0.6
SLACK_METRES_PER_SECOND, SLACK_SHARE = 1.5, 0.25  # by which its velocity may differ from the pad's


def launching(scene: Scene) -> set[tuple[str, int]]:
    """The zone and the id of each pad that a player or a prop has just left, with the pad's own velocity."""
    zones = {name: zone for name, zone in scene.atlas.items() if zone.mechanisms.launches}
    if not zones:
        return set()
    motions = [(it.motion, HEIGHT / 2) for it in scene.avatars if not (it.motion.grounded or it.is_replay)]
    motions += [(it.motion, HALF_SIZE) for it in scene.props.values()]
    pads = set()
    for (name, (centre, _), velocity, _), half_height in motions:
        if (zone := zones.get(name)) and glm.dot(velocity, up := zone.shape.up(centre)) > 0.1:
            feet, launches = centre - up * half_height, zone.mechanisms.launches
            for box in zone.near(feet - velocity * THROW_SECONDS / 4):
                is_live = box.item in launches and box.item not in zone.flipped
                if is_live and _has_thrown(box, from_core(launches[box.item]), feet, velocity):
                    pads.add((name, box.item))
    return pads


def _has_thrown(pad: Box, launch: Vec, feet: Vec, velocity: Vec) -> bool:
    if glm.distance(velocity, launch) > SLACK_METRES_PER_SECOND + SLACK_SHARE * glm.length(launch):
        return False
    rise = (glm.conjugate(pad.rotation) * launch).y
    seconds = max(pad.local(feet).y - pad.half.y, 0) / rise
    start = feet - launch * seconds
    return seconds < THROW_SECONDS and glm.distance(pad.closest(start), start) < SLACK_METRES
