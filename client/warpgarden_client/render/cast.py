"""The players and props of one picture, as instances. What is halfway through a portal is at both ends. No GL here."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from warpgarden_shared.collision import EYE_HEIGHT, HEIGHT
from warpgarden_shared.geometry import NO_WARP, UP, Pose, Vec, Warp, levelled
from warpgarden_shared.props import HALF_SIZE
from warpgarden_shared.zone import Atlas, Zone

from ..session.interpolation import Motion
from . import avatars
from .avatars import Piece
from .culling import Spheres
from .instances import UNTINTED, Instance, instance
from .planner import EVERYWHERE, Plane, View
from .scene import Scene

FIGURE_REACH, PROP_REACH = 1.15, 0.55  # metres from the centre
BLOT_DROP = 8.0  # metres to the floor at which a blot has faded
SEAM = 0.01  # metres by which the two halves overlap


class Actor(NamedTuple):
    """A player or a prop, or the half of one that is at one end of a portal."""

    centre: Vec
    pieces: list[tuple[str, Instance]]
    blot: Instance | None
    own_eye: Vec | None


class Cast:
    def __init__(self, scene: Scene, gait: avatars.Gait, seconds: float) -> None:
        self._atlas = scene.atlas
        self._actors: defaultdict[str, list[Actor]] = defaultdict(list)
        self._spheres: dict[str, Spheres] = {}
        for figure, limbs in gait.limbs(scene.figures, seconds):
            centre, rotation = figure.motion.pose
            eye = centre + rotation * UP * (EYE_HEIGHT - HEIGHT / 2) if figure.own else None
            self._add(figure.motion, limbs, FIGURE_REACH, HEIGHT / 2, eye)
        for kind, motion in scene.props.values():
            self._add(motion, [(kind, motion.pose, UNTINTED)], PROP_REACH, HALF_SIZE, None)

    def all_in(self, zone: str) -> list[Actor]:
        return self._actors.get(zone, [])

    def seen_in(self, view: View) -> list[Actor]:
        name = view.zone.name
        if not (actors := self._actors.get(name)):
            return []
        if name not in self._spheres:
            centres = np.array([actor.centre.to_tuple() for actor in actors])
            self._spheres[name] = Spheres(view.zone.shell, centres, np.full(len(actors), 2 * FIGURE_REACH))
        return [actor for actor, seen in zip(actors, self._spheres[name].seen_in(view), strict=True) if seen]

    def _add(self, motion: Motion, pieces: list[Piece], reach: float, half_height: float, eye: Vec | None) -> None:
        for zone, warp, clip in _halves(self._atlas, motion, reach):
            moved = pieces if warp is NO_WARP else [(mesh, warp.pose(pose), tint) for mesh, pose, tint in pieces]
            placed = [(mesh, instance(pose, tint, clip)) for mesh, pose, tint in moved]
            pose = warp.pose(motion.pose)
            blot = _blot(zone, pose, reach / 2 + 0.1, half_height, clip)
            own_eye = None if eye is None else warp.point(eye)
            self._actors[zone.name].append(Actor(pose.position, placed, blot, own_eye))


def _halves(atlas: Atlas, motion: Motion, reach: float) -> Iterator[tuple[Zone, Warp, Plane]]:
    if (zone := atlas.get(motion.zone)) is None:
        return
    centre = motion.pose.position
    # Its centre may be a little behind the plane, by rounding.
    mouths = [it for it in zone.portals_near(centre) if it.is_open and it.holds(centre + it.normal * 0.1, reach + 0.1)]
    if not mouths:
        yield zone, NO_WARP, EVERYWHERE
        return
    mouth = min(mouths, key=lambda it: it.local(centre).z)
    outward = Vec(*mouth.exit.normal)
    yield zone, NO_WARP, Plane.through(mouth.pose.position - mouth.normal * SEAM, mouth.normal)
    yield atlas[mouth.exit.zone], mouth.warp, Plane.through(mouth.exit_pose.position - outward * SEAM, outward)


def _blot(zone: Zone, pose: Pose, radius: float, half_height: float, clip: Plane) -> Instance | None:
    centre, up = pose.position, zone.shell.up(pose.position)
    # From just before the plane, since the half that is at an exit has its centre in the wall.
    start = centre + clip.normal * max(0.02 - clip.height(centre), 0)
    if (hit := zone.ray(start, -up, BLOT_DROP)) is None:
        return None
    drop = max(hit.distance - half_height, 0)
    darkness, radius = 0.38 * (1 - drop / (BLOT_DROP - half_height)), radius * (0.45 + 0.55 / (1 + 2 * drop))
    floor = Pose(centre - up * hit.distance, levelled(pose.rotation, up))
    return instance(floor, (radius, radius, darkness), clip)
