"""How a zone's shape looks: a planet's ground, or a room's six faces. No GL here."""

from typing import NamedTuple

from warpgarden_shared.geometry import NO_TURN, UP, Box, Vec
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.player_zones import Theme
from warpgarden_shared.zones.shape import Planet, Room, Shape

from .interior import has_pictures, interior
from .patched_mesh import PatchedMesh, cut_by_grid
from .planet.ground import ground_mesh, patched_ground

ROOM_PATCHES_ACROSS = 12


class Scenery(NamedTuple):
    mesh: PatchedMesh
    ground_colour: list[float]  # its mean
    room: Box | None  # the room's interior, or None on a planet
    has_pictures: bool = False  # whether it takes the shader that draws wallpapers


def scenery_of(shape: Shape, theme: Theme) -> Scenery:
    if isinstance(shape, Planet):
        return Scenery(patched_ground(shape.radius, theme), _upward_colour(ground_mesh(shape.radius, theme, 8)), None)
    assert isinstance(shape, Room)
    half, mesh = Vec(*shape.size) / 2, interior(shape, theme.accent)
    room = Box(UP * half.y, half, NO_TURN)
    return Scenery(cut_by_grid(mesh, ROOM_PATCHES_ACROSS), _upward_colour(mesh), room, has_pictures(shape))


def _upward_colour(mesh: Floats) -> list[float]:
    return list(map(float, mesh[mesh[:, 4] > 0.5, 6:9].mean(axis=0)))
