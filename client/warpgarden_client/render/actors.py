"""The players and props of one picture, as instances. What is halfway through a portal is at both ends. No GL here."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress

import numpy as np

from warpgarden_shared.gameplay.props import HALF_SIZE
from warpgarden_shared.geometry import NO_WARP, UP, Pose, Vec, Warp, levelled
from warpgarden_shared.movement.collision import EYE_HEIGHT, HEIGHT
from warpgarden_shared.zones.zone import Atlas, Zone

from ..session.interpolation import Motion
from .culling import Chosen, Spheres
from .gl.instances import UNTINTED, Instance, instance
from .meshes import avatars
from .meshes.avatars import Piece
from .scene import Scene
from .view_tree import EVERYWHERE, Plane, View

FIGURE_REACH, PROP_REACH = 1.15, 0.55  # metres from the centre
BLOT_DROP = 8.0  # metres to the floor at which a blot has faded
SEAM = 0.01  # metres by which the two halves overlap


@dataclass(eq=False)
class Actor:
    """A player or a prop, or the half of one that is at one end of a portal. It is posed only if it is seen."""

    zone: Zone
    motion: Motion
    limbs: Callable[[], list[Piece]]
    reach: float
    half_height: float
    warp: Warp
    clip: Plane
    centre: Vec
    own_eye: Vec | None

    @cached_property
    def pieces(self) -> list[tuple[str, Instance]]:
        warp, clip = self.warp, self.clip
        return [
            (mesh, instance(it if warp is NO_WARP else warp.pose(it), tint, clip)) for mesh, it, tint in self.limbs()
        ]

    @cached_property
    def blot(self) -> Instance | None:
        centre, rotation = self.warp.pose(self.motion.pose)
        up, clip, half_height = self.zone.shape.up(centre), self.clip, self.half_height
        if self.motion.grounded and clip is EVERYWHERE and self.zone.shape.height(centre) < half_height + 0.02:
            distance = self.zone.shape.height(centre)
        # From just before the plane, since the half that is at an exit has its centre in the wall.
        elif hit := self.zone.ray(centre + clip.normal * max(0.02 - clip.height(centre), 0), -up, BLOT_DROP):
            distance = hit.distance
        else:
            return None
        drop = max(distance - half_height, 0)
        darkness = 0.38 * (1 - drop / (BLOT_DROP - half_height))
        radius = (self.reach / 2 + 0.1) * (0.45 + 0.55 / (1 + 2 * drop))
        return instance(Pose(centre - up * distance, levelled(rotation, up)), (radius, radius, darkness), clip)


class Cast:
    def __init__(self, scene: Scene, gait: avatars.Gait, seconds: float) -> None:
        self._atlas = scene.atlas
        self._actors: defaultdict[str, list[Actor]] = defaultdict(list)
        self._spheres: dict[str, Spheres] = {}
        gait.begin_picture(seconds)
        for figure in scene.figures:
            centre, rotation = figure.motion.pose
            eye = centre + rotation * UP * (EYE_HEIGHT - HEIGHT / 2) if figure.own else None
            self._add(figure.motion, partial(gait.limbs, figure), FIGURE_REACH, HEIGHT / 2, eye)
        for kind, motion in scene.props.values():
            self._add(motion, [(kind, motion.pose, UNTINTED)].copy, PROP_REACH, HALF_SIZE, None)

    def seen_in(self, view: View) -> list[Actor]:
        return self._chosen(view.zone, lambda spheres: spheres.seen_in(view))

    def shading(self, view: View, sun: Vec, point: Vec, reach: float) -> list[Actor]:
        return self._chosen(view.zone, lambda spheres: spheres.near(point, reach) & spheres.shading(view, sun))

    def _chosen(self, zone: Zone, choose: Callable[[Spheres], Chosen]) -> list[Actor]:
        if not (actors := self._actors.get(zone.name)):
            return []
        if zone.name not in self._spheres:
            centres = np.array([tuple(actor.centre) for actor in actors])
            self._spheres[zone.name] = Spheres(centres, np.full(len(actors), 2 * FIGURE_REACH), zone.shape.curvature)
        return list(compress(actors, choose(self._spheres[zone.name]).tolist()))

    def _add(
        self, motion: Motion, limbs: Callable[[], list[Piece]], reach: float, half_height: float, eye: Vec | None
    ) -> None:
        for zone, warp, clip in _halves(self._atlas, motion, reach):
            centre, own_eye = warp.point(motion.pose.position), None if eye is None else warp.point(eye)
            self._actors[zone.name].append(Actor(zone, motion, limbs, reach, half_height, warp, clip, centre, own_eye))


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
