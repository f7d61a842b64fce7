"""Which of a scene's avatars are shown in their models. No GL here."""

from dataclasses import replace

from pyglm import glm

from warpgarden_shared.gameplay.appearance import Costume
from warpgarden_shared.models.fitting import Fit
from warpgarden_shared.movement.collision import HEIGHT

from ...session.models.fittings import Worn
from ...session.session import Session
from ..scene import Scene, SceneAvatar
from ..water import wading_depth

MAX_WEARERS = 16  # the nearest; those beyond are shown in their outfits, and their models are not fetched
OTHER_ZONE_METRES = 30.0  # how far away someone beyond a portal counts as
CROWN_METRES = 1.59  # from the feet of the round body to where a hat sits
SEAT_METRES = 0.33  # how far a seat is over the feet of whoever is drawn on it
WET_SHARE = 0.6  # of its height, past which a body floats


def in_costume(scene: Scene, session: Session) -> Scene:
    """Give each avatar the models of its costume that have been fetched.

    Where it is dark, as in hide-and-seek, no body is worn, since it could pass for a bush.
    """
    if not (wearers := [it for it in scene.avatars if it.appearance and it.appearance.costume]):
        return scene
    catalogue, fitted, worn = session.replica.catalogue, session.fittings.get, dict[str, Worn]()
    for avatar in sorted(wearers, key=lambda it: (not it.own, metres_to(scene, it)))[:MAX_WEARERS]:
        (hat, body), zone = costume_on(avatar), scene.atlas.get(avatar.motion.zone)
        is_lit = zone is not None and not zone.cone
        worn[avatar.name] = Worn(fitted(catalogue[hat], "hat"), fitted(catalogue[body], "body") if is_lit else None)
    return with_worn(scene, worn)


async def fetch_costumes(scene: Scene, session: Session) -> None:
    """For a still picture, which cannot wait for a later frame."""
    wearers = [it for it in scene.avatars if any(costume_on(it))]
    for avatar in sorted(wearers, key=lambda it: metres_to(scene, it))[:MAX_WEARERS]:
        hat, body = costume_on(avatar)
        await session.fittings.fetch(session.replica.catalogue[hat], "hat")
        await session.fittings.fetch(session.replica.catalogue[body], "body")


def with_worn(scene: Scene, worn: dict[str, Worn]) -> Scene:
    changed = {name: it if any(it) else None for name, it in worn.items()}
    avatars = (it._replace(worn=changed[it.name]) if it.name in changed else it for it in scene.avatars)
    return replace(scene, avatars=tuple(avatars))


def costume_on(avatar: SceneAvatar) -> Costume:
    return (avatar.appearance and avatar.appearance.costume) or Costume()


def metres_to(scene: Scene, avatar: SceneAvatar) -> float:
    camera, motion = scene.camera, avatar.motion
    return glm.distance(camera.eye, motion.pose.position) if motion.zone == camera.zone else OTHER_ZONE_METRES


def floating(depth: float, height: float) -> float:
    """How far a body is raised over feet that are that deep in water, so that a low one is not drowned."""
    return max(depth - WET_SHARE * height, 0.0)


def stature(scene: Scene, avatar: SceneAvatar) -> float:
    """An avatar's height with its models. Its name tag goes over that."""
    if not avatar.worn:
        return HEIGHT
    (hat, body), motion = avatar.worn, avatar.motion
    top = hat.fit.height if hat else 0.0
    if not body:
        return max(CROWN_METRES + top, HEIGHT)
    is_perched = avatar.appearance and avatar.appearance.seat and not has_lap(body.fit)
    depth = wading_depth(scene.atlas[motion.zone].shape, motion.pose.position)
    return top + body.fit.height + (SEAT_METRES if is_perched else floating(depth, body.fit.height))


def has_lap(fit: Fit) -> bool:
    """Whether a body bends to sit. Any other body perches on the seat."""
    return fit.is_upright and bool(fit.clips)
