"""The pictures on a decorated room's walls, floor and ceiling, as the three layers of a texture."""

from pyglet import gl

from warpgarden_shared.building.decorating import room_in
from warpgarden_shared.zones.finishes import PATTERNS, Finish
from warpgarden_shared.zones.zone import Zone

from ..gl.gpu import Texture, new_texture
from ..meshes.patterns import LOOKS, pattern_image

TEXELS = 256
MAX_TEXTURES = 12  # more than the rooms that a client holds at once


class RoomTextures:
    def __init__(self) -> None:
        self._textures: dict[tuple[Finish, ...], Texture] = {}  # the least recently used first

    def bind(self, zone: Zone) -> dict[str, object]:
        """Bind a room's texture, and return the uniforms that go with it."""
        finishes = {face: room_in(zone).finish(face) for face in PATTERNS}
        key = tuple(finishes.values())
        if (texture := self._textures.pop(key, None)) is None:
            (texture := self._spare()).bind()
            images = (pattern_image(face, finish, TEXELS) for face, finish in finishes.items())
            pixels = b"".join(image.tobytes("raw", "RGBX", 0, -1) for image in images)
            size = (TEXELS, TEXELS, len(finishes))
            gl.glTexImage3D(texture.target, 0, gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
            gl.glGenerateMipmap(texture.target)
        self._textures[key] = texture
        texture.bind()
        return {"pattern_metres": tuple(LOOKS[face][it.pattern].metres for face, it in finishes.items())}

    def _spare(self) -> Texture:
        if len(self._textures) >= MAX_TEXTURES:
            return self._textures.pop(next(iter(self._textures)))
        texture = new_texture("patterns", gl.GL_TEXTURE_2D_ARRAY, (gl.GL_REPEAT, gl.GL_REPEAT))
        # Blending two sizes would cost a software renderer twice the look-ups.
        gl.glTexParameteri(texture.target, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_NEAREST)
        return texture
