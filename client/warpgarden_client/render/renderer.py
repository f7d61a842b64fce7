"""Drawing a scene: each view of its plan, through the stencil of the one before."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from PIL import Image
from pyglet import gl
from pyglm import glm

from warpgarden_shared.catalogue import Catalogue, Kind
from warpgarden_shared.geometry import UP, ZERO, Quat, Vec, aimed, turned, xyz, xyzw
from warpgarden_shared.zone import Atlas, Item, Zone

from . import avatars, prop_meshes
from .camera import Camera
from .cast import Actor, Cast
from .gpu import Model, Program, picture
from .instances import AT_ORIGIN, Instance, item_instance
from .mesh import Floats, sphere, vertices
from .planner import EVERYWHERE, Plane, View, plan
from .portal_pass import PortalPass
from .scene import Scene
from .scenery import DAYLIGHT, ZENITH, Light
from .stage import Stage, kind_mesh, shadow_mesh

SUN = glm.normalize(Vec(0.3, 0.8, 0.55))  # in the viewer's frame, so it is day on every side of a planet
NO_WASH = (0.0, 0.0, 0.0, 0.0)
WHITE_WASH = (1.3, 1.3, 1.3, 0.8)
RED_WASH = (1.2, 0.03, 0.03, 0.92)
HOVERED_WASH = (1.6, 1.4, 0.5, 1.0)
SELECTED_WASH = (0.3, 1.1, 1.8, 1.0)
STILL_LIFE_VIEW = 20.0  # degrees
OWN_FADE = (0.8, 2.0)  # metres from the camera to one's own eye, between which the avatar fades in

_SWITCHES = (
    gl.GL_DEPTH_TEST,
    gl.GL_DEPTH_CLAMP,  # so that neither a portal nor its wall vanishes inside the near plane
    gl.GL_CULL_FACE,
    gl.GL_CLIP_DISTANCE0,
    gl.GL_CLIP_DISTANCE1,
)


class _Frame(NamedTuple):
    scene: Scene
    cast: Cast
    size: tuple[int, int]


class Renderer:
    def __init__(self, portal_depth: int) -> None:
        self._portal_depth = portal_depth
        self._solid, self._shadow, self._sky = Program("solid"), Program("shadow"), Program("sky")
        self._portals = PortalPass()
        self._dome = Model(vertices(sphere(10)[:, ::-1], np.zeros(3), np.zeros(3)), [AT_ORIGIN])
        self._pieces = {name: Model(mesh) for name, mesh in (avatars.meshes() | prop_meshes.meshes()).items()}
        self._actor_shadows = Model(shadow_mesh())
        self._gait = avatars.Gait()
        self._loose: dict[Kind, Model] = {}
        self._stages: dict[str, Stage] = {}
        self._time = 0.0

    def draw(self, scene: Scene, size: tuple[int, int], seconds: float = 0.0) -> View:
        """Fill the current framebuffer, and return the plan. `seconds` have passed since the last picture."""
        self._time = (self._time + seconds) % (1000 * math.tau)
        self._strike(scene.atlas)
        root = plan(scene.atlas, scene.camera, size[0] / size[1], self._portal_depth)
        self._begin(size)
        gl.glEnable(gl.GL_STENCIL_TEST)
        gl.glEnable(gl.GL_SCISSOR_TEST)
        self._draw_view(_Frame(scene, Cast(scene, self._gait, seconds), size), root)
        self._end()
        return root

    def portrait(self, kind: Kind, side: int) -> Image.Image:
        """A picture of a kind on a clear background."""
        slopes = kind.snap is not None and all(kind.snap.size)  # it rises away from whoever places it
        item = Item(0, kind.name, "", xyz(ZERO), xyzw(turned(180 * slopes)))
        return self.still_life(Catalogue([kind]), [item], (side, side))

    def still_life(self, catalogue: Catalogue, items: Sequence[Item], size: tuple[int, int]) -> Image.Image:
        """A picture of some items on level ground, on a clear background."""
        rotation, slope = aimed(149, -21 - 14 * (len(items) > 1)), math.tan(math.radians(STILL_LIFE_VIEW / 2))
        corners = np.concatenate([_outline(catalogue[item.kind], item, glm.conjugate(rotation)) for item in items])
        middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
        across, up, near = (corners - middle).T
        back = (near + np.maximum(abs(across) * size[1] / size[0], abs(up)) / slope * 1.06).max()
        eye = rotation * (Vec(*middle) + Vec(0, 0, back))
        camera = Camera("", eye, rotation, turned(90), eye, STILL_LIFE_VIEW)

        def draw() -> None:
            self._begin(size)
            lens = _lens(camera, size[0] / size[1], EVERYWHERE)
            self._solid.use(**lens, **_lighting(camera.frame, DAYLIGHT), wash=NO_WASH, opacity=1, hazy=0)
            self._draw_items(catalogue, items)
            self._end()

        # Smoothed edges come out multiplied by their coverage.
        return Image.frombytes("RGBa", size, picture(size, draw).tobytes()).convert("RGBA")

    def _draw_view(self, frame: _Frame, view: View) -> None:
        stage, camera, shell = self._staged(view.zone), view.camera, view.zone.shell
        lens = _lens(camera, view.aspect, view.clip) | {"time": self._time}
        uniforms = lens | _lighting(camera.frame if shell.axes is None else shell.axes, stage.scenery.light)
        actors = frame.cast.seen_in(view)
        opacities = [_opacity(actor, camera) for actor in actors]

        self._portals.confine_to(view, frame.size)
        self._solid.use(**uniforms, wash=NO_WASH, opacity=1, hazy=0.5)
        self._draw_actors(actor for actor, opacity in zip(actors, opacities, strict=True) if opacity == 1)
        stage.draw(view)
        if stage.scenery.has_sky:  # after the solids, so that it fills only what is left
            # The horizon of a planet sinks as the eye rises.
            nearness = 1 / (1 + max(shell.height(camera.anchor), 0) * shell.curvature)
            self._sky.use(**uniforms, zenith=ZENITH, horizon=-math.sqrt(1 - nearness**2))
            self._dome.draw()

        _see_through(True)
        self._shadow.use(**lens, curvature=shell.curvature)
        stage.draw_shadows()
        self._actor_shadows.place([actor.shadow for actor in actors if actor.shadow])
        self._actor_shadows.draw()
        _see_through(False)

        self._portals.draw(view, frame.size, lens, partial(self._draw_view, frame))
        faint = [(actor, opacity) for actor, opacity in zip(actors, opacities, strict=True) if 0 < opacity < 1]
        if faint or frame.scene.ghost or frame.scene.hovered or frame.scene.selected:
            self._solid.use(**uniforms)
            _see_through(True)
            self._draw_veils(frame.scene, view.zone, faint)
            _see_through(False)

    def _draw_actors(self, actors: Iterable[Actor]) -> None:
        placed: defaultdict[str, list[Instance]] = defaultdict(list)
        for actor in actors:
            for mesh, where in actor.pieces:
                placed[mesh].append(where)
        for mesh, instances in placed.items():
            self._pieces[mesh].place(instances)
            self._pieces[mesh].draw()

    def _draw_veils(self, scene: Scene, zone: Zone, faint: list[tuple[Actor, float]]) -> None:
        """What is see-through: a highlight, a ghost, and one's own avatar close up."""
        for items, wash in ((scene.selected, SELECTED_WASH), (filter(None, [scene.hovered]), HOVERED_WASH)):
            self._solid.use(wash=wash, opacity=0.45)
            self._draw_items(zone.catalogue, (item for item in items if item.zone == zone.name))
        if (ghost := scene.ghost) and ghost.zone == zone.name:
            draw = partial(self._draw_items, zone.catalogue, ghost.items)
            # Faintly where something hides it, since a blocked ghost is often inside what blocks it.
            gl.glDepthFunc(gl.GL_GREATER)
            self._solid.use(wash=WHITE_WASH if ghost.allowed else RED_WASH, opacity=0.18)
            draw()
            gl.glDepthFunc(gl.GL_LEQUAL)
            self._draw_nearest_faces(draw, 0.68)
        for actor, opacity in faint:
            self._solid.use(wash=NO_WASH)
            self._draw_nearest_faces(partial(self._draw_actors, [actor]), opacity)

    def _draw_nearest_faces(self, draw: Callable[[], None], opacity: float) -> None:
        gl.glDepthMask(gl.GL_TRUE)
        for share in (0, opacity):  # its depth first
            self._solid.use(opacity=share)
            draw()

    def _begin(self, size: tuple[int, int]) -> None:
        gl.glViewport(0, 0, *size)
        gl.glClearColor(0, 0, 0, 0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)
        for switch in _SWITCHES:
            gl.glEnable(switch)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
        _see_through(False)

    def _end(self) -> None:
        """Leave GL as pyglet's own drawing expects it."""
        for switch in (*_SWITCHES, gl.GL_STENCIL_TEST, gl.GL_SCISSOR_TEST):
            gl.glDisable(switch)
        gl.glBindVertexArray(0)

    def _staged(self, zone: Zone) -> Stage:
        if zone.name not in self._stages:
            self._stages[zone.name] = Stage(zone)
        self._stages[zone.name].update(zone)
        return self._stages[zone.name]

    def _strike(self, atlas: Atlas) -> None:
        """Free the stages of zones that are no longer held."""
        for name in [name for name, it in self._stages.items() if name not in atlas or atlas[name].shell != it.shell]:
            self._stages.pop(name).delete()

    def _draw_items(self, catalogue: Catalogue, items: Iterable[Item]) -> None:
        """Draw items that are not on a stage."""
        placed: defaultdict[Kind, list[Instance]] = defaultdict(list)
        for item in items:
            placed[catalogue[item.kind]].append(item_instance(item))
        for kind, instances in placed.items():
            if kind not in self._loose:
                self._loose[kind] = Model(kind_mesh(kind))
            self._loose[kind].place(instances)
            self._loose[kind].draw()


def _outline(kind: Kind, item: Item, view: Quat) -> Floats:
    """Some points that enclose an item's looks, in a camera's axes."""
    rotation = np.array(glm.mat3_cast(view * item.pose.rotation).to_list())
    points: Floats = _extremes(kind) @ rotation + (view * item.pose.position).to_tuple()
    return points


@cache
def _extremes(kind: Kind) -> Floats:
    points = kind_mesh(kind)[:, :3]
    return points.take(np.unique((points @ sphere(2).reshape(-1, 3).T).argmax(axis=0)), axis=0)


def _lens(camera: Camera, aspect: float, clip: Plane) -> dict[str, object]:
    matrix = camera.rotation_projection(aspect)
    return {
        "projection": [value for column in matrix.to_list() for value in column],
        "eye": xyz(camera.eye),
        "view_clip": clip.numbers(),
    }


def _lighting(frame: Quat, light: Light) -> dict[str, object]:
    return {"up": xyz(frame * UP), "sun": xyz(frame * SUN), **light._asdict()}


def _opacity(actor: Actor, camera: Camera) -> float:
    return 1.0 if actor.own_eye is None else glm.smoothstep(*OWN_FADE, glm.distance(actor.own_eye, camera.eye))


def _see_through(blending: bool) -> None:
    (gl.glEnable if blending else gl.glDisable)(gl.GL_BLEND)
    gl.glDepthMask(not blending)
