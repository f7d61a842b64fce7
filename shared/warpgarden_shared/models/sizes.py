"""How tall a model should be. Packs choose their own scale: in one a house is 1 m tall, in another a couch is."""

import re
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from ..zones.catalogue import MAX_SIZE
from .mesh import Mesh

MIN_SIZE = 0.02  # metres, of the longest side
FLATTEST = 0.01  # the height that a flat model counts as having, against its longest side
LOWEST_NAMED = 0.2  # a flatter model is not the thing that it names, but a `door_mat` or a `castle_floor`
NEAR_ENOUGH = 1.25  # a model that is within this factor of its usual height keeps its own

_NAMES_BY_HEIGHT = {
    0.12: "apple cup mug bowl burger donut egg",
    0.25: "teapot kettle bottle book candle jar cake hat helmet mushroom",
    0.45: "vase flower flowers pumpkin bucket basket cat duck chicken shelf clock",
    0.6: "stool nightstand dog fox chest bathtub campfire toilet",
    0.8: "table desk bed crate sink stove oven",
    0.95: "chair armchair couch sofa bench barrel dresser bush fence sheep pig",
    1.6: "car taxi sedan lamp cow snowman",
    1.8: "character man woman person knight robot zombie skeleton horse fridge",
    2.0: "bookshelf bookcase wardrobe tent van statue fountain",
    2.4: "door truck",
    3.2: "wall doorway pillar column bus",
    4.0: "arch archway gate streetlight lamppost hut shed",
    5.0: "tree pine palm oak cottage cabin",
    6.0: "house building shop barn",
    10.0: "tower castle church windmill lighthouse",
}
USUAL_HEIGHTS = {name: height for height, names in _NAMES_BY_HEIGHT.items() for name in names.split()}


class Measured(NamedTuple):
    name: str
    mesh: Mesh
    metres: float  # its longest side, in its file's units


def height_of(mesh: Mesh) -> float:
    """Its height while its longest side is 1."""
    return max(float(mesh.vertices["position"][:, 1].max()), FLATTEST)


def height_range(mesh: Mesh) -> tuple[float, float]:
    return MIN_SIZE * height_of(mesh), MAX_SIZE * height_of(mesh)


def own_height(mesh: Mesh, metres: float) -> float:
    """The height that its file gives it, as far as a kind can have that."""
    return min(max(metres, MIN_SIZE), MAX_SIZE) * height_of(mesh)


def suggested_height(mesh: Mesh, metres: float, name: str = "", pack: Iterable[Measured] = ()) -> float:
    """The models of a `pack`, which includes this one, all get one scale, so that they still fit together."""
    return own_height(mesh, metres * suggested_scale(list(pack) or [Measured(name, mesh, metres)]))


def suggested_scale(models: Sequence[Measured]) -> float:
    """Metres for each unit of their files."""
    scales = [usual / (it.metres * height_of(it.mesh)) for it in models if (usual := _usual_height(it))]
    scale = median(scales) if scales else _unit(median(it.metres for it in models))
    return 1.0 if 1 / NEAR_ENOUGH <= scale <= NEAR_ENOUGH else scale


def words_of(name: str) -> list[str]:
    """In lower case, however they are joined: `lampRoundTable2` or `Walking_A`."""
    return [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def _usual_height(model: Measured) -> float | None:
    """The smallest, since a `table_lamp` or a `castle_door` is the lesser of the things that it names."""
    if height_of(model.mesh) < LOWEST_NAMED:
        return None
    return min((USUAL_HEIGHTS[word] for word in words_of(model.name) if word in USUAL_HEIGHTS), default=None)


def _unit(longest: float) -> float:
    """Metres, centimetres or millimetres: the first in which it could be placed. Failing those, it is 1 m long."""
    return next((unit for unit in (1, 0.01, 0.001) if 0.05 <= longest * unit <= 1.5 * MAX_SIZE), 1 / longest)
