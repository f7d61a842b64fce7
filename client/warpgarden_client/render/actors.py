"""The moving things of one frame, players and props, ready to be drawn. No GL here."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from pyglm import glm

from warpgarden_shared.gameplay.props import BOUNDING_RADIUS, HALF_SIZE
from warpgarden_shared.geometry import NO_WARP, UP, Pose, Vec, Warp, levelled
from warpgarden_shared.movement.collision import EYE_HEIGHT, HEIGHT
from warpgarden_shared.zones.zone import Atlas, Zone

from ..session.interpolation import Motion
from .culling import BoundingSpheres, Mask, horizon_curvature
from .gl.instances import UNTINTED, Instances, instance
from .gl.poses import Figure, figure
from .meshes import avatars
from .meshes.avatars import Posture
from .scene import Scene, SceneAvatar
from .view_tree import NO_CLIP, Plane, RenderView
from .water import is_swimming, submersion

AVATAR_RADIUS_METRES = 1.15  # of its bounding sphere
CULLING_METRES = (1.4, 2.3)  # an actor's radius with its blob shadow, on the ground and high over it
BLOB_SHADOW_FADE_METRES = 8.0  # the height over the floor at which a blob shadow has faded out
RING_METRES = (0.9, 1.5)  # how far rings spread on the water, from what is still and from what moves
SEAM_METRES = 0.01  # the overlap of the two halves of an actor that is in a portal


@dataclass(eq=False)
class Actor:
    """A player or a prop. One that is partway through a portal is two actors, each clipped at its end's plane.

    It is posed lazily, so one that is culled costs little.
    """

    zone: Zone
    home: Zone  # that of its motion, which for the far half of one in a portal may be another
    motion: Motion
    subject: SceneAvatar | str  # a prop is its kind
    animator: avatars.Animator
    bounding_radius: float
    half_height: float
    warp: Warp
    clip: Plane
    centre: Vec
    own_eye: Vec | None  # set for the local player and a replay, whose avatars fade when a camera is near this point
    is_replay: bool

    @property
    def posture(self) -> Posture:
        assert isinstance(self.subject, SceneAvatar)
        posture = self.animator.posture(self.subject, swims=is_swimming(self.home.shape, self.motion.pose.position))
        return posture if self.warp is NO_WARP else posture._replace(trunk=self.warp.pose(posture.trunk))

    @cached_property
    def figure(self) -> Figure | None:
        """If it is an avatar."""
        if isinstance(avatar := self.subject, str):
            return None
        return figure((avatar.name, self.warp is NO_WARP), avatar.outfit, self.posture, self.clip)

    @cached_property
    def prop_instance(self) -> Instances:
        return instance(self.warp.pose(self.motion.pose), UNTINTED, self.clip)

    @cached_property
    def blob_shadow(self) -> Instances:
        """The soft dark patch on the floor under it, unless the floor is too far down."""
        if self.is_replay:
            return b""
        centre, rotation = self.warp.pose(self.motion.pose)
        up, clip, half_height = self.zone.shape.up(centre), self.clip, self.half_height
        if self.motion.grounded and clip is NO_CLIP and self.zone.shape.height(centre) < half_height + 0.02:
            distance = self.zone.shape.height(centre)
        # The ray starts in front of the clip plane, since the half at a portal's exit has its centre in the wall.
        elif hit := self.zone.ray(
            centre + clip.normal * max(0.02 - clip.signed_distance(centre), 0), -up, BLOB_SHADOW_FADE_METRES
        ):
            distance = hit.distance
        else:
            return b""
        drop = max(distance - half_height, 0)
        darkness = 0.38 * (1 - drop / (BLOB_SHADOW_FADE_METRES - half_height))
        radius = (self.bounding_radius / 2 + 0.1) * (0.45 + 0.55 / (1 + 2 * drop))
        shape, spot = self.zone.shape, centre - up * distance
        if shape.is_uneven and shape.height(spot) < 0.02:
            up = shape.normal(spot)
        return instance(Pose(spot, levelled(rotation, up)), (radius, radius, darkness), clip)

    @cached_property
    def rings(self) -> Instances:
        """Those on the water around it, if it breaks the surface."""
        shape, up = self.zone.shape, self.zone.shape.up(self.centre)
        bottom = self.centre - up * self.half_height
        depth = submersion(shape, bottom)
        if self.is_replay or not 0 < depth < 2 * self.half_height:
            return b""
        pace = min(glm.length(self.motion.velocity) / 2, 1)
        spread, strength = glm.mix(*RING_METRES, pace), min(depth * 8, 1) * (0.5 + 0.3 * pace)
        surface = shape.ground(bottom) + up * (shape.depth(bottom) + 0.01)
        return instance(Pose(surface, shape.upright(surface)), (spread, strength, 0.33 / spread), self.clip)


class ActorSet:
    """All the actors of one frame, by zone, ready to be culled for each render view."""

    def __init__(self, scene: Scene, animator: avatars.Animator, seconds: float) -> None:
        self._atlas, self._animator = scene.atlas, animator
        self._actors: defaultdict[str, list[Actor]] = defaultdict(list)
        self._spheres: dict[str, BoundingSpheres] = {}
        animator.begin_frame(seconds)
        for avatar in scene.avatars:
            centre, rotation = avatar.motion.pose
            eye = centre + rotation * UP * (EYE_HEIGHT - HEIGHT / 2) if avatar.own or avatar.is_replay else None
            self._add(avatar.motion, avatar, AVATAR_RADIUS_METRES, HEIGHT / 2, eye, is_replay=avatar.is_replay)
        for kind, motion in scene.props.values():
            self._add(motion, kind, BOUNDING_RADIUS, HALF_SIZE, None)

    def seen_in(self, view: RenderView) -> list[Actor]:
        return self._select(view.zone, lambda spheres: spheres.seen_in(view))

    def shadow_casters(self, view: RenderView, sun: Vec, point: Vec, bounding_radius: float) -> list[Actor]:
        near = self._select(
            view.zone, lambda spheres: spheres.near(point, bounding_radius) & spheres.shadow_casters(view, sun)
        )
        return [actor for actor in near if not actor.is_replay]

    def _select(self, zone: Zone, choose: Callable[[BoundingSpheres], Mask]) -> list[Actor]:
        if not (actors := self._actors.get(zone.name)):
            return []
        if zone.name not in self._spheres:
            centres = np.array([actor.centre.to_tuple() for actor in actors])
            heights = np.array([zone.shape.height(actor.centre) for actor in actors])
            radii = np.clip(heights + 0.5, *CULLING_METRES)
            self._spheres[zone.name] = BoundingSpheres(centres, radii, horizon_curvature(zone.shape))
        return list(compress(actors, choose(self._spheres[zone.name]).tolist()))

    def _add(
        self,
        motion: Motion,
        subject: SceneAvatar | str,
        bounding_radius: float,
        half_height: float,
        eye: Vec | None,
        *,
        is_replay: bool = False,
    ) -> None:
        for zone, warp, clip in _halves(self._atlas, motion, bounding_radius):
            centre, own_eye = warp.point(motion.pose.position), None if eye is None else warp.point(eye)
            home, animator = self._atlas[motion.zone], self._animator
            self._actors[zone.name].append(
                Actor(
                    zone,
                    home,
                    motion,
                    subject,
                    animator,
                    bounding_radius,
                    half_height,
                    warp,
                    clip,
                    centre,
                    own_eye,
                    is_replay,
                )
            )


def _halves(atlas: Atlas, motion: Motion, bounding_radius: float) -> Iterator[tuple[Zone, Warp, Plane]]:
    """Yield the zone, transform and clip plane of each half of something in a portal, or else of the whole."""
    if (zone := atlas.get(motion.zone)) is None:
        return
    centre = motion.pose.position
    # Its centre may be a little behind the plane, by rounding.
    mouths = [
        it
        for it in zone.portals_near(centre)
        if it.is_open and it.holds(centre + it.normal * 0.1, bounding_radius + 0.1)
    ]
    if not mouths:
        yield zone, NO_WARP, NO_CLIP
        return
    mouth = min(mouths, key=lambda it: it.local(centre).z)
    outward = Vec(*mouth.exit.normal)
    yield zone, NO_WARP, Plane.through(mouth.pose.position - mouth.normal * SEAM_METRES, mouth.normal)
    yield atlas[mouth.exit.zone], mouth.warp, Plane.through(mouth.exit_pose.position - outward * SEAM_METRES, outward)
