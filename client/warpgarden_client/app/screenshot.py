"""One picture of a zone, by the real renderer."""

import math
from dataclasses import replace

from PIL import Image
from pyglet.window import BaseWindow
from pyglm import glm

from warpgarden_shared.building.placement import spawn_point
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import FORWARD, UP, Vec, yaw_of
from warpgarden_shared.movement.collision import EYE_HEIGHT
from warpgarden_shared.visibility.line_of_sight import LineOfSight
from warpgarden_shared.visibility.view_cone import fans_of
from warpgarden_shared.zones.zone import Zone

from ..game.draw import draw_scene
from ..modes.seated import Sitting
from ..render.camera import Camera
from ..render.gl.gpu import picture
from ..render.map_camera import PlanCamera
from ..render.renderer import Renderer
from ..render.scene import Scene, ViewCone
from ..settings.settings import Settings
from ..ui.board import Board


def camera_in(zone: Zone, eye: Vec | None, look: Vec | None) -> Camera:
    """A level camera. What is not given is chosen to show the spawn point."""
    shape = zone.shape
    if zone.cone and eye is None:  # the torch is at the spawn point, and lights nothing that shows from afar
        eye = (spawn := spawn_point(zone)) + shape.up(spawn) * EYE_HEIGHT
        look = eye + shape.upright(spawn) * FORWARD if look is None else look
    if look is None:
        spawn = spawn_point(zone)
        look = spawn + shape.up(spawn)
    if eye is None:
        eye = shape.confine(look + shape.upright(look) * (UP * 4.5 + Vec(0, 0, 11)), side=0.5, headroom=0.5)
    if eye == look:
        raise Refused("invalid", "The eye is at the point that it should look at. Move one of them.")
    return Camera.looking(zone.name, eye, look, shape.upright(eye))


def seen_from(scene: Scene, settings: Settings, *, plan: bool, placed: bool) -> Scene:
    """The scene with the cone of a viewer at its camera or, unless that was `placed`, at the spawn point."""
    camera, zone = scene.camera, scene.atlas[scene.camera.zone]
    feet = zone.shape.ground(camera.eye) if placed else spawn_point(zone)
    cone, frame = zone.cone or settings.cone, zone.shape.upright(feet)
    regions = LineOfSight().regions(scene.atlas, zone, feet + frame * UP * EYE_HEIGHT, frame, cone.distance)
    yaw = yaw_of(glm.conjugate(frame) * (camera.rotation * FORWARD))
    fans = fans_of(regions, yaw, cone.angle, settings.cone.rays)
    overhead = PlanCamera(regions[0], 0, 2.4 * max(cone.distance, 10)) if plan else None
    figures = tuple(Sitting().figure(it, math.inf) for it in scene.figures)
    return replace(scene, figures=figures, cone=ViewCone(fans, yaw, cone.angle), plan=overhead)


def screenshot(context: BaseWindow, scene: Scene, size: tuple[int, int], settings: Settings) -> Image.Image:
    renderer, board = Renderer(settings), Board(context)
    board.fit(size)

    def draw() -> None:
        draw_scene(renderer, board, scene, {})
        board.draw()

    return picture(size, draw).convert("RGB")
