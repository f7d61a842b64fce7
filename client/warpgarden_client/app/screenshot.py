"""Draws one zone offscreen with the game's renderer, for the `screenshot` command."""

import asyncio
import math
from dataclasses import replace

from PIL import Image
from pyglet.window import BaseWindow
from pyglm import glm

from warpgarden_shared.building.placement import spawn_point
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import FORWARD, UP, Vec, yaw_of
from warpgarden_shared.models.mesh import Mesh
from warpgarden_shared.movement.collision import EYE_HEIGHT
from warpgarden_shared.visibility.line_of_sight import LineOfSight
from warpgarden_shared.visibility.view_cone import fans_of
from warpgarden_shared.zones.zone import Zone

from ..game.draw import draw_scene
from ..modes.camera.seated import SeatedPoses
from ..render.avatars.costumes import fetch_costumes, in_costume
from ..render.cameras.camera import Camera
from ..render.cameras.map_camera import MapCamera
from ..render.gl.gpu import render_to_image
from ..render.renderer import Renderer
from ..render.scene import Scene, ViewCone
from ..session.session import Session
from ..settings.settings import Settings
from ..ui.gui import Gui


def camera_in(zone: Zone, eye: Vec | None, look: Vec | None) -> Camera:
    """Return a level camera. A missing `eye` or `look` is chosen so that the spawn point shows."""
    shape = zone.shape
    if zone.cone and eye is None:  # the torch is at the spawn point, and lights nothing that shows from afar
        eye = (spawn := spawn_point(zone)) + shape.up(spawn) * EYE_HEIGHT
        look = eye + shape.upright(spawn) * FORWARD if look is None else look
    if look is None:
        spawn = spawn_point(zone)
        look = spawn + shape.up(spawn)
    if eye is None:
        eye = shape.confine(look + shape.upright(look) * (UP * 4.5 + Vec(0, 0, 11)), side=0.5, headroom=0.5)
        if shape.is_uneven:  # neither in a hillside nor under water
            eye = eye + shape.up(eye) * max(shape.depth(eye) + 4.5 - shape.height(eye), 0)
    if eye == look:
        raise Refused("invalid", "The eye is at the point that it should look at.", "Move one of them.")
    return Camera.looking(zone.name, eye, look, shape.upright(eye))


async def with_meshes(session: Session, scene: Scene) -> Scene:
    """A picture has no later frames, so all its zones' models are fetched first. One that fails keeps its stand-in."""
    kinds = {zone.catalogue[item.kind] for zone in scene.atlas.values() for item in zone.items.values()}
    hashes = {kind.mesh.hash for kind in kinds if kind.mesh}
    outcomes = await asyncio.gather(*map(session.meshes.fetch, hashes), return_exceptions=True)
    await fetch_costumes(scene, session)
    scene = in_costume(scene, session)
    return replace(
        scene, meshes={hash: it for hash, it in zip(hashes, outcomes, strict=True) if isinstance(it, Mesh)}.get
    )


def with_view_cone(scene: Scene, settings: Settings, *, as_map: bool, at_camera: bool) -> Scene:
    """Add the view cone of a viewer who stands under the camera if `at_camera`, or else at the spawn point."""
    camera, zone = scene.camera, scene.atlas[scene.camera.zone]
    feet = zone.shape.afloat(zone.shape.ground(camera.eye)) if at_camera else spawn_point(zone)
    cone, frame = zone.cone or settings.cone, zone.shape.upright(feet)
    regions = LineOfSight().regions(scene.atlas, zone, feet + frame * UP * EYE_HEIGHT, frame, cone.distance)
    yaw = yaw_of(glm.conjugate(frame) * (camera.rotation * FORWARD))
    fans = fans_of(regions, yaw, cone.angle, settings.cone.rays)
    map_camera = MapCamera(regions[0], 0, 2.4 * max(cone.distance, 10)) if as_map else None
    avatars = tuple(SeatedPoses().avatar(it, math.inf) for it in scene.avatars)
    return replace(scene, avatars=avatars, cone=ViewCone(fans, yaw, cone.angle), map_camera=map_camera)


def screenshot(context: BaseWindow, scene: Scene, size: tuple[int, int], settings: Settings) -> Image.Image:
    renderer, gui = Renderer(settings), Gui(context)
    gui.fit(size)

    def draw() -> None:
        draw_scene(renderer, gui, scene, {})
        gui.draw()

    return render_to_image(size, draw).convert("RGB")
