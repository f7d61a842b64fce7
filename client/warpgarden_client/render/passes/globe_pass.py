"""Draws a whole planet from afar, in place of the world. It shares nothing with the zone's batch, so that trying out a
radius rebuilds none of that.
"""

import heapq
import math

from pyglet import gl
from pyglm import glm

from warpgarden_shared.building.ground import planet_in
from warpgarden_shared.geometry import Vec, aimed, xyz
from warpgarden_shared.zones.player_zones import theme_of
from warpgarden_shared.zones.zone import Zone

from ..cameras.camera import Camera
from ..gl.camera_block import CameraBlock, packed_camera
from ..gl.gpu import clear, solid_drawing
from ..gl.gpu_mesh import GpuMesh
from ..gl.instances import AT_ORIGIN
from ..lights.daylight import NEUTRAL_LIGHT
from ..meshes.mesh import square_mesh
from ..meshes.planet.globe import globe_mesh
from ..scene import Globe
from ..zone.item_states import PlacedPiece, placed_pieces
from .solids import NO_OVERLAY, Solids

BACKGROUND = (0.09, 0.11, 0.2, 1.0)
FIELD_OF_VIEW_DEGREES = 40.0
SUN = glm.normalize(Vec(-0.45, 0.6, 0.66))  # as the camera sees it
MAX_ITEMS = 600  # those nearest to the point of arrival
HEADROOM_METRES = 5.0  # for trees


class GlobePass:
    def __init__(self, solids: Solids) -> None:
        self._solids, self._camera, self._gpu_mesh = solids, CameraBlock(), GpuMesh(square_mesh(), AT_ORIGIN)
        self._zone: Zone | None = None
        self._pieces: list[PlacedPiece] = []

    def draw(self, globe: Globe, size: tuple[int, int]) -> None:
        zone, planet = globe.zone, planet_in(globe.zone)
        if zone is not self._zone:
            items = heapq.nlargest(MAX_ITEMS, zone.items.values(), key=lambda it: it.position[1])
            self._zone, self._pieces = zone, [it for it in placed_pieces(zone.catalogue, items) if it[0].opacity == 1]
            self._gpu_mesh.set_mesh(globe_mesh(planet, theme_of(zone.name, planet)))
        width, rotation = max(round(size[0] * globe.share), 1), aimed(globe.yaw, globe.pitch)
        # A larger planet fills more of the picture, or it would seem that its trees had shrunk.
        fill = min(0.55 + 0.11 * math.log2(max(planet.radius / 4, 1)), 0.96) * min(width / size[1], 1)
        slope = math.tan(math.radians(FIELD_OF_VIEW_DEGREES / 2)) * fill
        eye = rotation * Vec(0, 0, (planet.radius + planet.relief[1] + HEADROOM_METRES) * math.hypot(1, 1 / slope))
        camera = Camera(zone.name, eye, rotation, rotation, eye, FIELD_OF_VIEW_DEGREES)
        light = NEUTRAL_LIGHT._replace(sun=xyz(SUN)).turned(rotation)
        with solid_drawing():
            clear(size, BACKGROUND)
            gl.glViewport(0, 0, width, size[1])
            # Shrunk toward the eye, which changes no pixel but brings a large planet within the depth's precision.
            shrunk = glm.scale(glm.vec3(min(10 / glm.length(eye), 1)))
            self._camera.set(packed_camera(camera.projection(width / size[1]) * shrunk, eye))
            self._solids.plain.use(**light._asdict(), **NO_OVERLAY, curvature=0)
            self._gpu_mesh.draw()
            self._solids.draw_pieces(self._pieces)
