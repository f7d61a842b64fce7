"""Depth maps: the shadow map, seen from the sun, and the cover map, which tells where rain and snow reach."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from pyglet import gl
from pyglm import glm

from warpgarden_shared.geometry import FORWARD, Vec, smallest_rotation

from ..actors import ActorSet
from ..gl.camera_block import CameraBlock, packed_camera
from ..gl.gpu import drawing_into, new_texture
from ..gl.program import Program, flat
from ..view_tree import RenderView
from ..zone_batch import ZoneBatch
from .solids import Solids

COVER_TEXELS, COVER_RADIUS_METRES, COVER_HEIGHT_METRES = 512, 30.0, 60.0
COVER_REDRAW_METRES = 6.0  # how far a viewer may move from the cover map's middle before it is redrawn

_TO_TEXTURE = glm.scale(glm.translate(glm.dmat4(), Vec(0.5)), Vec(0.5))


class _DepthMap:
    def __init__(self, sampler: str, texels: int, program: Program) -> None:
        self._texels, self._program, self._camera = texels, program, CameraBlock()
        self._middle, self._matrix = Vec(), glm.dmat4()
        self._texture = new_texture(sampler, gl.GL_TEXTURE_2D, (gl.GL_CLAMP_TO_BORDER,) * 2)
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, gl.GL_DEPTH_COMPONENT16, texels, texels, 0, gl.GL_DEPTH_COMPONENT, gl.GL_FLOAT, None
        )
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_COMPARE_MODE, gl.GL_COMPARE_REF_TO_TEXTURE)
        gl.glTexParameterfv(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_BORDER_COLOR, (gl.GLfloat * 4)(1, 1, 1, 1))
        gl.glGenFramebuffers(1, framebuffer := gl.GLuint())
        self._framebuffer = framebuffer.value
        with drawing_into(self._framebuffer):
            gl.glFramebufferTexture(gl.GL_FRAMEBUFFER, gl.GL_DEPTH_ATTACHMENT, self._texture.id, 0)
            gl.glDrawBuffer(gl.GL_NONE)
            gl.glReadBuffer(gl.GL_NONE)

    def bind(self, eye: Vec) -> tuple[float, ...]:
        """Bind the texture, and return the matrix from an offset from `eye` to texture coordinates."""
        self._texture.bind()
        return flat(glm.translate(_TO_TEXTURE * self._matrix, eye - self._middle))

    @contextmanager
    def _drawing(self, middle: Vec, matrix: glm.dmat4x4) -> Iterator[None]:
        self._middle, self._matrix = middle, matrix
        with drawing_into(self._framebuffer):
            gl.glViewport(0, 0, self._texels, self._texels)
            gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
            self._camera.set(packed_camera(glm.mat4(matrix), middle))
            self._program.use()
            yield


class ShadowMap(_DepthMap):
    """Redrawn every frame, since the sun moves round a planet with the viewer."""

    def __init__(self, texels: int, reach: float, program: Program, avatar_program: Program) -> None:
        super().__init__("shadow_map", texels, program)
        self._avatar_program = avatar_program
        self.reach, self.texel = reach, 2 * reach / texels

    def draw(
        self, batch: ZoneBatch, solids: Solids, actor_set: ActorSet, view: RenderView, middle: Vec, sun: Vec
    ) -> None:
        turn, reach = smallest_rotation(sun, Vec(0, 0, 1)), self.reach
        # On whole texels, so that edges hold still as the camera turns.
        middle = glm.conjugate(turn) * Vec(*map(round, turn * middle / self.texel)) * self.texel
        with self._drawing(middle, glm.scale(glm.dmat4(), Vec(1, 1, -1) / reach) * glm.mat4_cast(turn)):
            gl.glEnable(gl.GL_POLYGON_OFFSET_FILL)
            gl.glPolygonOffset(2, 24)
            batch.draw_shadow_casters(view, sun, middle, reach)
            if batch.terrain:  # the far side of a hill is enough, and cannot shade the side in the sun
                gl.glCullFace(gl.GL_FRONT)
                batch.terrain.draw_shadow_casters(view, sun, middle, reach)
                gl.glCullFace(gl.GL_BACK)
            solids.draw_props(actors := actor_set.shadow_casters(view, sun, middle, reach))
            if avatars := [it.avatar_instance for it in actors if it.avatar_instance]:
                self._avatar_program.use()
                solids.avatars.draw((), avatars)
            if wearers := [it.wearer for it in actors if it.wearer]:
                self._avatar_program.use()
                solids.costumes.draw(wearers, fine=False, purpose="shadow")
            gl.glDisable(gl.GL_POLYGON_OFFSET_FILL)


class CoverMap(_DepthMap):
    """It looks out from the planet's centre, so that each texel is a line along gravity, and keeps what is highest."""

    def __init__(self, program: Program) -> None:
        super().__init__("cover_map", COVER_TEXELS, program)
        self._shelter: object = None

    def is_valid_for(self, batch: ZoneBatch, ground: Vec) -> bool:
        return self._shelter is batch.states.shelter and glm.distance(ground, self._middle) < COVER_REDRAW_METRES

    def draw(self, batch: ZoneBatch, ground: Vec) -> None:
        self._shelter, radius = batch.states.shelter, glm.length(ground)
        angle = 2 * math.atan(min(COVER_RADIUS_METRES / radius, 1.7))
        projection = glm.dmat4(glm.perspective(angle, 1, radius + COVER_HEIGHT_METRES, radius * 0.4))
        turn = smallest_rotation(batch.shape.up(ground), FORWARD)
        with self._drawing(ground, glm.translate(projection * glm.mat4_cast(turn), ground)):
            gl.glDisable(gl.GL_CULL_FACE)
            batch.draw_shelter_near(ground, COVER_RADIUS_METRES * 1.5)
            gl.glEnable(gl.GL_CULL_FACE)
