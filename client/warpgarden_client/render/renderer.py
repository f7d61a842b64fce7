"""Drawing a scene."""

import math
from collections import defaultdict

import numpy as np
from PIL import Image
from pyglet import gl
from pyglm import glm

from warpgarden_shared.catalogue import Kind
from warpgarden_shared.geometry import UP, ZERO, Pose, Quat, Vec, xyz
from warpgarden_shared.zone import Zone

from . import avatars
from .camera import Camera
from .gpu import Instance, Model, Program, instance, picture
from .mesh import sphere, vertices
from .scene import Scene
from .scenery import DAYLIGHT, ZENITH, Light
from .stage import AT_ORIGIN, Stage, kind_mesh, shadow_mesh

SUN = glm.normalize(Vec(0.3, 0.8, 0.55))  # in the viewer's frame, so it is day on every side of a planet
WHITE_WASH = (1.3, 1.3, 1.3, 0.8)
RED_WASH = (1.2, 0.03, 0.03, 0.92)
HIGHLIGHT_WASH = (1.6, 1.4, 0.5, 1.0)

Wash = tuple[float, float, float, float]


class Renderer:
    def __init__(self) -> None:
        self._solid, self._shadow, self._sky = Program("solid"), Program("shadow"), Program("sky")
        self._dome = Model(vertices(sphere(10)[:, ::-1], np.zeros(3), np.zeros(3)), [AT_ORIGIN])
        self._limbs = {name: Model(mesh) for name, mesh in avatars.meshes().items()}
        self._figure_shadows = Model(shadow_mesh())
        self._gait = avatars.Gait()
        self._singles: dict[Kind, Model] = {}
        self._stage: Stage | None = None

    def draw(self, scene: Scene, size: tuple[int, int], seconds: float = 0.0) -> None:
        """Fill the current framebuffer. `seconds` have passed since the last picture."""
        stage = self._staged(scene.zone)
        uniforms = self._begin(scene.camera, size, stage.scenery.light)
        self._draw_figures(scene, seconds)
        stage.draw()
        if stage.scenery.has_sky:  # after the solids, so that it fills only what is left
            # The horizon of a planet sinks as the eye rises.
            nearness = 1 / (1 + max(stage.shell.height(scene.camera.eye), 0) * stage.shell.curvature)
            self._sky.use(**uniforms, zenith=ZENITH, horizon=-math.sqrt(1 - nearness**2))
            self._dome.draw()

        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
        gl.glDepthMask(gl.GL_FALSE)
        self._shadow.use(**uniforms, curvature=stage.shell.curvature)
        stage.shadows.draw()
        self._figure_shadows.draw()
        if item := scene.highlight:
            self._draw_washed(self._single(scene.zone.catalogue[item.kind], item.pose), HIGHLIGHT_WASH, 0.45)
        if ghost := scene.ghost:
            model = self._single(scene.zone.catalogue[ghost.kind], ghost.pose)
            self._draw_ghost(model, WHITE_WASH if ghost.allowed else RED_WASH)
        self._end()

    def portrait(self, kind: Kind, side: int) -> Image.Image:
        """A picture of a kind on a clear background."""
        corners = kind_mesh(kind)[:, :3]
        low, high = Vec(*corners.min(axis=0).tolist()), Vec(*corners.max(axis=0).tolist())
        centre = (low + high) / 2
        eye = centre + glm.normalize(Vec(0.6, 0.45, -1)) * (glm.distance(low, high) * 2.6)

        def draw() -> None:
            camera = Camera.looking(eye, centre, glm.angleAxis(math.pi / 2, UP), field_of_view=20)
            self._begin(camera, (side, side), DAYLIGHT)
            self._single(kind, Pose(ZERO, Quat())).draw()
            self._end()

        # Smoothed edges come out multiplied by their coverage.
        return Image.frombytes("RGBa", (side, side), picture((side, side), draw).tobytes()).convert("RGBA")

    def _begin(self, camera: Camera, size: tuple[int, int], light: Light) -> dict[str, object]:
        gl.glViewport(0, 0, *size)
        gl.glClearColor(0, 0, 0, 0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_CULL_FACE)
        gl.glDisable(gl.GL_BLEND)
        gl.glDepthFunc(gl.GL_LEQUAL)
        matrix = camera.view_projection(size[0] / size[1])
        uniforms: dict[str, object] = {
            "view_projection": [value for column in matrix.to_list() for value in column],
            "eye": xyz(camera.eye),
            "up": xyz(camera.frame * UP),
            "sun": xyz(camera.frame * SUN),
            **light._asdict(),
        }
        self._solid.use(**uniforms, wash=(0, 0, 0, 0), opacity=1)
        return uniforms

    def _end(self) -> None:
        """Leave GL as pyglet's own drawing expects it."""
        gl.glDepthMask(gl.GL_TRUE)
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glDisable(gl.GL_CULL_FACE)
        gl.glBindVertexArray(0)

    def _staged(self, zone: Zone) -> Stage:
        if self._stage is None or self._stage.shell != zone.shell:
            if self._stage:
                self._stage.delete()
            self._stage = Stage(zone)
        self._stage.update(zone)
        return self._stage

    def _draw_figures(self, scene: Scene, seconds: float) -> None:
        placed: defaultdict[str, list[Instance]] = defaultdict(list)
        for name, pose, tint in self._gait.limbs(scene.figures, seconds):
            placed[name].append(instance(pose, tint))
        for name, model in self._limbs.items():
            model.place(placed[name])
            model.draw()
        shadows = []
        for figure in scene.figures:
            feet, rotation = figure.motion.pose
            up = rotation * UP
            if hit := scene.zone.ray(feet + up * 0.3, -up, 8):
                floor = Pose(feet + up * (0.3 - hit.distance), rotation)
                shadows.append(instance(floor, (0.6, 0.6, 0.38 * (1 - hit.distance / 8))))
        self._figure_shadows.place(shadows)

    def _single(self, kind: Kind, pose: Pose) -> Model:
        if kind not in self._singles:
            self._singles[kind] = Model(kind_mesh(kind))
        self._singles[kind].place([instance(pose)])
        return self._singles[kind]

    def _draw_washed(self, model: Model, wash: Wash, opacity: float) -> None:
        self._solid.use(wash=wash, opacity=opacity)
        model.draw()

    def _draw_ghost(self, model: Model, wash: Wash) -> None:
        # Faintly where something hides it, since a blocked ghost is often inside what blocks it.
        gl.glDepthFunc(gl.GL_GREATER)
        self._draw_washed(model, wash, 0.18)
        gl.glDepthFunc(gl.GL_LEQUAL)
        # Its depth first, so that only its nearest faces are blended.
        gl.glDepthMask(gl.GL_TRUE)
        self._draw_washed(model, wash, 0)
        self._draw_washed(model, wash, 0.68)
