"""The shader variants for opaque geometry, and the drawing of what is in no zone batch: actors and loose items."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from warpgarden_shared.zones.catalogue import Catalogue, Kind
from warpgarden_shared.zones.zone import Item

from ..actors import Actor
from ..gl.gpu import Model
from ..gl.instances import Instance, item_instance
from ..gl.program import Program
from ..meshes import avatars, prop_meshes
from ..meshes.mesh import KindMesher, kind_mesh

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
        self.program = cache(_program)
        self.plain = self.program("solid", Variant())
        self._actor_models = {
            fine: {name: Model(mesh) for name, mesh in (avatars.meshes(fine=fine) | prop_meshes.meshes()).items()}
            for fine in (False, True)
        }
        self._kinds: dict[tuple[Kind, KindMesher], Model] = {}

    def draw_actors(self, actors: Iterable[Actor], *, fine: bool = True) -> None:
        self.draw_instances((it for actor in actors for it in actor.instances), fine=fine)

    def draw_instances(self, named_instances: Iterable[tuple[str, Instance]], *, fine: bool = True) -> None:
        placed: defaultdict[str, list[Instance]] = defaultdict(list)
        for mesh, where in named_instances:
            placed[mesh].append(where)
        for mesh, instances in placed.items():
            (model := self._actor_models[fine][mesh]).set_instances(instances)
            model.draw()

    def draw_items(self, catalogue: Catalogue, items: Iterable[Item], mesher: KindMesher = kind_mesh) -> None:
        placed: defaultdict[Kind, list[Instance]] = defaultdict(list)
        for item in items:
            placed[catalogue[item.kind]].append(item_instance(item))
        for kind, instances in placed.items():
            if (model := self._kinds.get((kind, mesher))) is None:
                model = self._kinds[kind, mesher] = Model(mesher(kind))
            model.set_instances(instances)
            model.draw()


def _program(vertex: str, variant: Variant) -> Program:
    return Program(vertex, "solid", **{name.upper(): value for name, value in variant._asdict().items()})
