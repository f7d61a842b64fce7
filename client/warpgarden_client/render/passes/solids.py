"""The shader variants for opaque geometry, and the drawing of what is in no zone batch: actors and loose items."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from warpgarden_shared.zones.zone import Item, Zone

from ..actors import Actor
from ..budget import Budget
from ..gl.avatar_batch import AvatarBatch
from ..gl.gpu import blending
from ..gl.gpu_mesh import IndexedGpuMesh
from ..gl.instances import Instances
from ..gl.program import Program
from ..meshes import prop_meshes
from ..meshes.mesh import indexed
from ..meshes.pieces import Mesher, indexed_piece_mesh, piece_mesh
from ..models.costume_drawing import CostumeDrawing
from ..models.model_drawing import ModelDrawing
from ..zone.item_states import PlacedPiece, placed_pieces

NO_OVERLAY = {"overlay": (0.0, 0.0, 0.0, 0.0), "opacity": 1.0}


class Variant(NamedTuple):
    """The preprocessor switches of lit.glsl and solid.frag."""

    shadow_taps: int = 0
    lamps: int = 0
    per_pixel_lamps: bool = False
    snow: bool = False
    room: bool = False
    torch: bool = False
    patterned: bool = False


class Solids:
    def __init__(self, budget: Budget | None = None) -> None:
        self.models = ModelDrawing(budget)
        self.costumes = CostumeDrawing(self.models, budget or Budget())
        self.program = cache(solid_program)
        self.plain = self.program("solid", Variant())
        self.avatars = AvatarBatch()
        self._prop_meshes = {name: IndexedGpuMesh(indexed(mesh)) for name, mesh in prop_meshes.meshes().items()}
        self._gpu_mesh = cache(lambda piece, mesher: IndexedGpuMesh(indexed_piece_mesh(piece, mesher)))
        self._see_through = cache(lambda: Program("see_through"))

    @property
    def plain_avatar(self) -> Program:
        return self.program("avatar", Variant())

    def draw_props(self, actors: Iterable[Actor]) -> None:
        """Draw the props among some actors."""
        placed: defaultdict[str, list[Instances]] = defaultdict(list)
        for actor in actors:
            if isinstance(actor.subject, str):
                placed[actor.subject].append(actor.prop_instance)
        for kind, instances in placed.items():
            self._prop_meshes[kind].draw(b"".join(instances))

    def draw_items(self, zone: Zone, items: Iterable[Item], mesher: Mesher = piece_mesh) -> None:
        """Draw the items that belong to a zone, each in its state, and skip the others."""
        self.draw_pieces(
            placed_pieces(zone.catalogue, (it for it in items if it.zone == zone.name), zone.flipped), mesher
        )

    def draw_pieces(self, placed: Iterable[PlacedPiece], mesher: Mesher = piece_mesh) -> None:
        placed, is_map = list(placed), mesher is not piece_mesh
        for piece, instances in self.models.draw(placed, "map" if is_map else "solid"):
            self._gpu_mesh(piece, mesher).draw(instances)
        if not is_map:
            self.models.draw_blended(self.models.blended(placed))

    def draw_see_through(self, placed: Iterable[PlacedPiece], time: float) -> None:
        with blending(additive=True):
            for piece, instances in placed:
                self._see_through().use(opacity=piece.opacity, time=time)
                self._gpu_mesh(piece, piece_mesh).draw(instances)


def solid_program(vertex: str, variant: Variant) -> Program:
    return Program(vertex, "solid", **{name.upper(): value for name, value in variant._asdict().items()})
