"""Draws the writing on signs and scoreboards. Each text is lettered into a texture, a little in each frame."""

from functools import cache

import numpy as np
from PIL import Image
from pyglet import gl

from ..budget import Budget
from ..gl.gpu import Texture, blending, new_texture
from ..gl.gpu_mesh import GpuMesh
from ..gl.program import Program
from ..meshes.mesh import SQUARE, vertices
from ..scene import Scene, Scores
from ..text.lettering import Steps, letter_scores, letter_sign
from ..view_tree import RenderView
from ..zone.boards import READ_METRES, Boards

MAX_TEXTURES = 48

_Page = tuple[str | Scores, tuple[int, int]]  # what is written, and on how many texels


class BoardPass:
    def __init__(self, budget: Budget) -> None:
        self._budget, self._program = budget, cache(lambda: Program("board"))
        back = np.add(SQUARE, (0.0, 0.0, 1.0))
        self._faces = GpuMesh(vertices(np.concatenate((back, back * (-1, 1, -1))), np.zeros(3), np.zeros(3)))
        self._textures: dict[_Page, tuple[Texture, int]] = {}  # each with the frame that it was last drawn in
        self._under_way: tuple[_Page, Image.Image, Steps] | None = None
        self._frame = 0

    def begin_frame(self) -> None:
        self._frame += 1

    def draw(self, scene: Scene, view: RenderView, boards: Boards) -> None:
        for writing in boards.seen_in(view):
            content = scene.scores.get(writing.text) if writing.is_scores else writing.text
            if content and (texture := self._texture((content, writing.texels))):
                texture.bind()
                self._program().use(ink=writing.ink, reach=READ_METRES)
                with blending():
                    self._faces.draw(writing.instance)

    def _texture(self, page: _Page) -> Texture | None:
        """A page's texture, or None until it has been lettered."""
        while page not in self._textures:
            if not (self._budget.has_time and (self._under_way or self._make_room())):
                return None
            with self._budget.spending():
                self._take_step(page)
        texture, _ = self._textures[page]
        self._textures[page] = texture, self._frame
        return texture

    def _make_room(self) -> bool:
        """Free the oldest texture if need be. One that is in sight stays, or many signs would be lettered endlessly."""
        if len(self._textures) >= MAX_TEXTURES:
            page, (texture, frame) = min(self._textures.items(), key=lambda it: it[1][1])
            if frame >= self._frame - 1:
                return False
            gl.glDeleteTextures(1, gl.GLuint(texture.id))
            del self._textures[page]
        return True

    def _take_step(self, wanted: _Page) -> None:
        """Go on with the page that is under way, or else start that one."""
        if self._under_way is None:
            content, image = wanted[0], Image.new("L", wanted[1])
            steps = letter_scores(image, content) if isinstance(content, Scores) else letter_sign(image, content)
            self._under_way = wanted, image, steps
        page, image, steps = self._under_way
        try:
            next(steps)
        except StopIteration:
            self._textures[page], self._under_way = (_uploaded(image), self._frame), None


def _uploaded(image: Image.Image) -> Texture:
    """Pillow makes the mipmaps, since a software renderer stalls on the first that it is asked for."""
    texture = new_texture("picture", gl.GL_TEXTURE_2D, (gl.GL_CLAMP_TO_EDGE,) * 2)
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_LINEAR)
    gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 1)
    for level in range(max(image.size).bit_length()):
        size, pixels = image.size, image.tobytes()
        gl.glTexImage2D(gl.GL_TEXTURE_2D, level, gl.GL_R8, *size, 0, gl.GL_RED, gl.GL_UNSIGNED_BYTE, pixels)
        image = image.resize((max(image.width // 2, 1), max(image.height // 2, 1)), Image.Resampling.BOX)
    gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 4)
    return texture
