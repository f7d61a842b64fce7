"""The minimap. It is kept in a texture, so that it need not be drawn in every frame.

Its backdrop, which is the ground and the view cone, is a second texture. So when only other players have
moved, only the markers are drawn again.
"""

from pyglet import gl

from ..batch_cache import BatchCache
from ..cameras.map_camera import MapCamera
from ..gl.gpu import blending, release_bindings, solid_drawing
from ..gl.gpu_mesh import GpuMesh
from ..gl.instances import AT_ORIGIN
from ..gl.program import Program
from ..gl.render_target import RenderTarget
from ..meshes.mesh import square_mesh
from ..scene import Scene, ViewCone
from .map_pass import MapPass
from .markers import visible_markers

BACKDROP_SECONDS = 1.0  # after which it is redrawn anyway, since a large planet's ground gains detail over time


class Minimap:
    def __init__(self, map_pass: MapPass, batches: BatchCache) -> None:
        self._map_pass, self._batches = map_pass, batches
        self._copy, self._in_circle = Program("picture"), Program("picture", "minimap")
        self._square = GpuMesh(square_mesh(), AT_ORIGIN)
        self._backdrop, self._picture = RenderTarget(), RenderTarget()
        self._backdrop_cone: ViewCone | None = None
        self._backdrop_version: object = None  # all else that the backdrop was drawn from

    def redraw(self, scene: Scene, span: float, side: int, clock: float) -> None:
        """Draw the picture, `span` metres and `side` pixels wide."""
        cone = scene.cone
        assert cone
        camera, size = MapCamera(cone.fans[0].region, cone.yaw, span), (side, side)
        self._batches.free_unused(scene.atlas)
        zones = [self._batches.get(fan.region.zone).version for fan in cone.fans]
        version = side, span, zones, clock // BACKDROP_SECONDS
        if cone is not self._backdrop_cone or version != self._backdrop_version:
            self._backdrop_cone, self._backdrop_version = cone, version
            with self._backdrop.drawing(size), solid_drawing():
                gl.glViewport(0, 0, *size)
                self._map_pass.draw(scene, camera, [], size, is_minimap=True)
        with self._picture.drawing(size):
            gl.glViewport(0, 0, *size)
            gl.glDisable(gl.GL_BLEND)
            self._backdrop.texture.bind()
            self._copy.use()
            self._square.draw()
            with solid_drawing():
                self._map_pass.mark_minimap(camera, visible_markers(scene, cone), size)

    def show(self, area: tuple[int, ...]) -> None:
        """Put the latest picture in the current framebuffer, as a circle."""
        if self._picture.is_drawn:
            gl.glViewport(*area)
            self._picture.texture.bind()
            self._in_circle.use(radius=area[2] / 2)
            with blending():
                self._square.draw()
            release_bindings()
