"""The moving things of one frame, players and props, ready to be drawn. No GL here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from pyglm import glm

from warpgarden_shared.core.vectors import Vec3
from warpgarden_shared.gameplay.props import BOUNDING_RADIUS, HALF_SIZE
from warpgarden_shared.geometry import NO_WARP, UP, Pose, Vec, Warp, from_core, levelled, to_core
from warpgarden_shared.movement.collision import EYE_HEIGHT, HEIGHT
from warpgarden_shared.zones.portals import Opening
from warpgarden_shared.zones.zone import Atlas, Zone

from ..session.world.interpolation import Motion
from .avatars import animation
from .avatars.animation import Posture
from .avatars.worn_models import Wearer, posed_body, posed_hat, under_hat
from .culling import BoundingSpheres, Mask, horizon_curvature
from .gl.avatar_instances import AvatarInstance, avatar_instance
from .gl.instances import UNTINTED, Instances, instance
from .scene import Scene, SceneAvatar
from .view_tree import NO_CLIP, Plane, RenderView
from .water import is_swimming, sea_radius, submersion, wading_depth

AVATAR_RADIUS_METRES = 1.15  # of its bounding sphere
CULLING_METRES = (1.4, 2.3)  # an actor's radius with its blob shadow, on the ground and high over it
BLOB_SHADOW_FADE_METRES = 8.0  # the height over the floor at which a blob shadow has faded out
RING_METRES = (0.9, 1.5)  # how far rings spread on the water, from what is still and from what moves
SEAM_METRES = 0.01  # the overlap of the two halves of an actor that is in a portal


class _Size(NamedTuple):
    bounding_radius: float
    half_height: float


_AVATAR, _PROP = _Size(AVATAR_RADIUS_METRES, HEIGHT / 2), _Size(BOUNDING_RADIUS, HALF_SIZE)


@dataclass(eq=False, slots=True)
class Actor:
    """A player or a prop. One that is partway through a portal is two actors, each clipped at its end's plane.

    It is posed only once a view has selected it, so one that is culled costs little.
    """

    zone: Zone
    motion: Motion  # always on the near side of a portal; `warp` takes it to this half's side
    subject: SceneAvatar | str  # for a prop, the name of its kind
    size: _Size
    warp: Warp
    clip: Plane
    centre: Vec
    own_eye: Vec | None  # set for the local player and a replay, whose avatars fade when a camera is near this point
    is_replay: bool
    # Posing fills in the rest.
    is_posed: bool = False
    posture: Posture | None = None  # only for an avatar
    avatar_instance: AvatarInstance | None = None  # for an avatar whose body is not a model
    wearer: Wearer | None = None  # for an avatar that wears a model
    prop_instance: Instances = b""
    blob_shadow: Instances = b""  # the soft dark patch on the floor under it, unless the floor is too far down

    @property
    def rings(self) -> Instances:
        """The rings on the water around it, if it breaks the surface."""
        shape, half_height = self.zone.shape, self.size.half_height
        up = shape.up(self.centre)
        bottom = self.centre - up * half_height
        depth = submersion(shape, bottom)
        if self.is_replay or not 0 < depth < 2 * half_height:
            return b""
        pace = min(glm.length(self.motion.velocity) / 2, 1)
        spread, strength = glm.mix(*RING_METRES, pace), min(depth * 8, 1) * (0.5 + 0.3 * pace)
        surface = shape.ground(bottom) + up * (shape.depth(bottom) + 0.01)
        return instance(Pose(surface, shape.upright(surface)), (spread, strength, 0.33 / spread), self.clip)


class ActorSet:
    """All the actors of one frame, by zone, ready to be culled for each render view."""

    def __init__(self, scene: Scene, animator: animation.Animator, seconds: float) -> None:
        self._atlas, self._voices, self._animator = scene.atlas, scene.voices, animator
        self._actors: defaultdict[str, list[Actor]] = defaultdict(list)
        self._spheres: dict[str, BoundingSpheres] = {}
        self._wet = {name for name, zone in scene.atlas.items() if sea_radius(zone.shape)}
        animator.begin_frame(seconds, scene.time)
        for avatar in scene.avatars:
            centre, rotation = avatar.motion.pose
            eye = centre + rotation * UP * (EYE_HEIGHT - HEIGHT / 2) if avatar.own or avatar.is_replay else None
            self._add(avatar.motion, avatar, _AVATAR, eye, avatar.is_replay)
        for kind, motion in scene.props.values():
            self._add(motion, kind, _PROP, None, is_replay=False)

    def seen_in(self, view: RenderView) -> list[Actor]:
        if not (spheres := self._spheres_in(view.zone)):
            return []
        return self._selected(view.zone, spheres.seen_in(view))

    def shadow_casters(self, view: RenderView, sun: Vec, point: Vec, reach: float) -> list[Actor]:
        if not (spheres := self._spheres_in(view.zone)):
            return []
        near = self._selected(view.zone, spheres.near(point, reach) & spheres.shadow_casters(view, sun))
        return [actor for actor in near if not actor.is_replay]

    def _add(self, motion: Motion, subject: SceneAvatar | str, size: _Size, eye: Vec | None, is_replay: bool) -> None:
        if (home := self._atlas.get(motion.zone)) is None:
            return
        centre = motion.pose.position
        if not (near := home.portals_near(centre)) or not (mouth := _mouth_around(near, centre, size)):
            actor = Actor(home, motion, subject, size, NO_WARP, NO_CLIP, centre, eye, is_replay)
            self._actors[motion.zone].append(actor)
            return
        for zone, warp, clip in _halves(self._atlas, home, mouth):
            own_eye = None if eye is None else warp.point(eye)
            actor = Actor(zone, motion, subject, size, warp, clip, warp.point(centre), own_eye, is_replay)
            self._actors[zone.name].append(actor)

    def _spheres_in(self, zone: Zone) -> BoundingSpheres | None:
        if zone.name not in self._spheres and (actors := self._actors.get(zone.name)):
            points, surface = [actor.centre.to_tuple() for actor in actors], zone.shape.surface
            radii = (np.array([surface.height(Vec3(*it)) for it in points]) + 0.5).clip(*CULLING_METRES)
            centres = np.fromiter(chain.from_iterable(points), float).reshape(-1, 3)
            self._spheres[zone.name] = BoundingSpheres(centres, radii, horizon_curvature(zone.shape))
        return self._spheres.get(zone.name)

    def _selected(self, zone: Zone, mask: Mask) -> list[Actor]:
        actors = list(compress(self._actors[zone.name], mask.tolist()))
        for actor in actors:
            if not actor.is_posed:
                self._pose(actor)
        return actors

    def _pose(self, actor: Actor) -> None:
        subject, warp, (home, pose, _, _) = actor.subject, actor.warp, actor.motion
        shown = pose if warp is NO_WARP else warp.pose(pose)
        if isinstance(subject, str):
            actor.prop_instance = instance(shown, UNTINTED, actor.clip)
        else:
            swims = home in self._wet and is_swimming(self._atlas[home].shape, pose.position)
            posture = self._animator.posture(subject, swims=swims, loudness=self._voices.get(subject.name, 0.0))
            actor.posture = posture if warp is NO_WARP else posture._replace(trunk=warp.pose(posture.trunk))
            if subject.worn:
                self._pose_costume(actor, subject, actor.posture, shown)
            else:
                actor.avatar_instance = avatar_instance(
                    (subject.name, warp is NO_WARP), subject.outfit, actor.posture, actor.clip
                )
        actor.is_posed, actor.blob_shadow = True, b"" if actor.is_replay else _blob_shadow(actor, shown)

    def _pose_costume(self, actor: Actor, avatar: SceneAvatar, posture: Posture, shown: Pose) -> None:
        assert avatar.worn
        (hat, body), motion, animator = avatar.worn, avatar.motion, self._animator
        if hat and not body:
            actor.avatar_instance = avatar_instance(
                (avatar.name, actor.warp is NO_WARP), under_hat(avatar.outfit), posture, actor.clip
            )
            models = [posed_hat(hat, avatar.outfit, posture)]
        else:
            depth = wading_depth(self._atlas[motion.zone].shape, motion.pose.position)
            models = posed_body(avatar.worn, shown, motion, animator.state_of(avatar.name), depth, bobs=animator.bobs)
        actor.wearer = avatar.name, models, actor.clip


def _blob_shadow(actor: Actor, pose: Pose) -> Instances:
    (centre, rotation), (bounding_radius, half_height), shape, clip = pose, actor.size, actor.zone.shape, actor.clip
    surface, point = shape.surface, to_core(centre)
    up, distance = from_core(surface.up(point)), surface.height(point)
    if not (actor.motion.grounded and clip is NO_CLIP and distance < half_height + 0.02):
        # The ray starts in front of the clip plane, since the half at a portal's exit has its centre in the wall.
        start = centre + clip.normal * max(0.02 - clip.signed_distance(centre), 0)
        if not (hit := actor.zone.ray(start, -up, BLOB_SHADOW_FADE_METRES)):
            return b""
        distance = hit.distance
    drop = max(distance - half_height, 0)
    darkness = 0.38 * (1 - drop / (BLOB_SHADOW_FADE_METRES - half_height))
    radius = (bounding_radius / 2 + 0.1) * (0.45 + 0.55 / (1 + 2 * drop))
    spot = centre - up * distance
    if surface.is_uneven and shape.height(spot) < 0.02:
        up = shape.normal(spot)
    return instance(Pose(spot, levelled(rotation, up)), (radius, radius, darkness), clip)


def _mouth_around(near: Iterable[Opening], centre: Vec, size: _Size) -> Opening | None:
    """Which of some portals a thing is partway through. Its centre may be a little behind the plane, by rounding."""
    mouths = [it for it in near if it.is_open and it.holds(centre + it.normal * 0.1, size.bounding_radius + 0.1)]
    return min(mouths, key=lambda it: it.local(centre).z) if mouths else None


def _halves(atlas: Atlas, zone: Zone, mouth: Opening) -> Iterator[tuple[Zone, Warp, Plane]]:
    """Yield the zone, transform and clip plane of each half of something in a portal."""
    outward = Vec(*mouth.exit.normal)
    yield zone, NO_WARP, Plane.through(mouth.pose.position - mouth.normal * SEAM_METRES, mouth.normal)
    yield atlas[mouth.exit.zone], mouth.warp, Plane.through(mouth.exit_pose.position - outward * SEAM_METRES, outward)
