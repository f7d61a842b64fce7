"""The shader variants for opaque geometry, and the drawing of what is in no zone batch: actors and loose items."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from warpgarden_shared.zones.catalogue import Catalogue, Kind
from warpgarden_shared.zones.zone import Item

from ..actors import Actor
from ..gl.instances import Instances, item_instance
from ..gl.model import IndexedModel
from ..gl.program import Program
from ..meshes import avatars, prop_meshes
from ..meshes.mesh import KindMesher, indexed, indexed_kind_mesh, kind_mesh

NO_OVERLAY = {"overlay": (0.0, 0.0, 0.0, 0.0), "opacity": 1.0}


class Variant(NamedTuple):
    """The preprocessor switches of lit.glsl and solid.frag."""

    shadow_taps: int = 0
    lamps: int = 0
    per_pixel_lamps: bool = False
    snow: bool = False
    room: bool = False
    torch: bool = False


class Solids:
    def __init__(self) -> None:
        self.program = cache(solid_program)
        self.plain = self.program("solid", Variant())
        self._actor_models = {
            fine: {
                name: IndexedModel(indexed(mesh))
                for name, mesh in (avatars.meshes(fine=fine) | prop_meshes.meshes()).items()
            }
            for fine in (False, True)
        }
        self._kind_model = cache(lambda kind, mesher: IndexedModel(indexed_kind_mesh(kind, mesher)))

    def draw_actors(self, actors: Iterable[Actor], *, fine: bool = True) -> None:
        self.draw_instances([it for actor in actors for it in actor.instances], fine=fine)

    def draw_instances(self, named_instances: Iterable[tuple[str, Instances]], *, fine: bool = True) -> None:
        placed: defaultdict[str, list[Instances]] = defaultdict(list)
        for mesh, where in named_instances:
            placed[mesh].append(where)
        for mesh, instances in placed.items():
            self._actor_models[fine][mesh].draw(b"".join(instances))

    def draw_items(self, catalogue: Catalogue, items: Iterable[Item], mesher: KindMesher = kind_mesh) -> None:
        placed: defaultdict[Kind, list[Instances]] = defaultdict(list)
        for item in items:
            placed[catalogue[item.kind]].append(item_instance(item))
        for kind, instances in placed.items():
            self._kind_model(kind, mesher).draw(b"".join(instances))


def solid_program(vertex: str, variant: Variant) -> Program:
    return Program(vertex, "solid", **{name.upper(): value for name, value in variant._asdict().items()})
