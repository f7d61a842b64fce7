"""Making a kind of a mesh: its collider, the boxes that stand in for it, and its seats or its light."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, count
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field, StrictBool, ValidationError

from ..errors import Refused, first_problem
from ..text import name_key
from ..zones.behaviours import BEHAVIOURS
from ..zones.catalogue import MAX_SIZE, PLACEHOLDER, Catalogue, Kind, Light, MeshUse, Part, Solid
from .colliders import Points, fitted_boxes, joined
from .mesh import NO_LAYER, Mesh
from .sizes import Measured, height_of, height_range, own_height, suggested_height

__all__ = ["Measured", "ModelSettings", "height_range", "kind_name", "kind_of", "own_height", "suggested_height"]

CATEGORY = "models"
MAX_CREDIT_LENGTH = 200
MODEL_BEHAVIOURS = ("none", "seat", "lamp", *(it for it in BEHAVIOURS if it != "lamp"))
THINNEST = 0.06  # metres; a thinner box would count as a rug, which is in nothing's way
LEAST_AIR = 0.003  # cubic metres that are worth another box, so that a shelf of small things stays cheap
SEAT_WIDTH = 0.75  # metres
HIGHEST_SEAT = 1.3  # metres; what is above that is a canopy


class ModelSettings(NamedTuple):
    name: Annotated[str, Field(max_length=100)]
    height: float = 1.0  # metres
    turn: float = 0.0  # degrees anticlockwise from above, to make it face forward
    price: int = 10
    credit: Annotated[str, Field(max_length=MAX_CREDIT_LENGTH)] = ""
    solid: StrictBool = True
    behaviour: Annotated[str, Field(max_length=40)] = "none"  # of MODEL_BEHAVIOURS


def kind_name(text: str) -> str:
    """The nearest to a file's name that a kind can have."""
    return " ".join(re.findall(r"[\w-]+", name_key(text)))[:40].strip(" -_") or "model"


def numbered(name: str) -> Iterator[str]:
    """The name, and then the names that take its place while it is taken."""
    return chain([name], (f"{name[:35]}_{number}" for number in count(2)))


def free_name(name: str, hash: str, catalogue: Catalogue) -> str:
    """The name, with a number if the catalogue has it for anything but that mesh."""
    names = (it for it in numbered(name) if it != PLACEHOLDER.name)
    return next(it for it in names if it not in catalogue or ((mesh := catalogue[it].mesh) and mesh.hash == hash))


def kind_of(hash: str, mesh: Mesh, settings: ModelSettings) -> Kind:
    """Raises `Refused`. Only the first call for a mesh and a turn takes long, so a server makes it off the tick."""
    _check(mesh, settings)
    scale, turn = min(settings.height / height_of(mesh), MAX_SIZE), math.remainder(settings.turn, 360)
    fitted, fitted_colours = _fitted(mesh, turn)
    boxes = joined(fitted, LEAST_AIR / scale**3)
    blocks = [_block(box * scale, settings.height) for box in boxes]
    colours = [fitted_colours[np.abs(fitted - box).sum(axis=(1, 2)).argmin()] for box in boxes]
    behaviour = settings.behaviour or "none"
    try:
        return Kind(
            name=name_key(settings.name),
            category=CATEGORY,
            price=settings.price,
            solid=settings.solid,
            holds_items=settings.solid and behaviour == "none",
            behaviour=behaviour if behaviour in BEHAVIOURS else None,
            seats=_seats(_triangles(mesh, turn) * scale) if behaviour == "seat" else (),
            lights=(_light(mesh, turn, scale),) if behaviour == "lamp" else (),
            solids=tuple(Solid(**it) for it in blocks),
            parts=tuple(Part(**it, colour=colour) for it, colour in zip(blocks, colours, strict=True)),
            mesh=MeshUse(hash=hash, scale=scale, turn=turn),
        )
    except ValidationError as error:
        raise Refused("invalid", f"The model's {first_problem(error)}.") from None


def _check(mesh: Mesh, settings: ModelSettings) -> None:
    lowest, highest = height_range(mesh)
    if not lowest * 0.999 <= settings.height <= highest * 1.001:
        cause = f"This model can be {lowest:.3g} to {highest:.3g} m high, not {settings.height:g} m."
        raise Refused("invalid", cause, f"No side of a model is over {MAX_SIZE:g} m.")
    if not math.isfinite(settings.turn):
        raise Refused("invalid", "A model's turn is a number of degrees.")
    if settings.behaviour and settings.behaviour not in MODEL_BEHAVIOURS:
        raise Refused(
            "invalid", f"There is no behaviour {settings.behaviour!r}.", f"Use {', '.join(MODEL_BEHAVIOURS)}."
        )
    if len(settings.credit) > MAX_CREDIT_LENGTH:
        raise Refused("invalid", f"A credit has at most {MAX_CREDIT_LENGTH} characters.", "Shorten it.")


def _triangles(mesh: Mesh, turn: float) -> Points:
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    turned = mesh.vertices["position"] @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])
    return np.asarray(turned[np.concatenate([mesh.opaque, mesh.blended])])


@lru_cache(maxsize=4)  # the import panel asks again at every change of a setting
def _fitted(mesh: Mesh, turn: float) -> tuple[Points, list[str]]:
    """The boxes, and the mean colour of the surface in each."""
    triangles = _triangles(mesh, turn)
    boxes, middles, colours = fitted_boxes(triangles), triangles.mean(axis=1), _face_colours(mesh, "colour", "layer")
    areas = _areas(triangles)
    inside = (((low - 0.01 <= middles) & (middles <= high + 0.01)).all(axis=1) for low, high in boxes)
    return boxes, [_hex(np.average(colours, axis=0, weights=areas * (it + 1e-6))) for it in inside]


def _areas(triangles: Points) -> Points:
    edges = triangles[:, 1:] - triangles[:, :1]
    return np.asarray(np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1) / 2 + 1e-12)


def _face_colours(mesh: Mesh, colour: str, layer: str) -> Points:
    faces, (_, rows, columns, _) = np.concatenate([mesh.opaque, mesh.blended]), mesh.layers.shape
    colours, layers = mesh.vertices[colour][faces, :3].mean(axis=1), mesh.vertices[layer][faces[:, 0]]
    textured = layers != NO_LAYER
    uv = mesh.vertices["uv"] + mesh.vertices["emission_shift"] * (layer == "emission_layer")
    u, v = uv[faces[textured]].mean(axis=1).T % 1
    texels = mesh.layers[layers[textured], (v * rows).astype(int) % rows, (u * columns).astype(int) % columns]
    colours[textured] *= texels[:, :3] / 255
    return np.asarray(colours)


def _hex(colour: Points) -> str:
    return "#" + bytes(round(it) for it in colour).hex()


def _block(box: Points, height: float) -> dict[str, Any]:
    """A thin box grows sideways and downwards, so that its top stays where it is."""
    low, high = box
    size = np.clip(high - low, (THINNEST, max(min(THINNEST, height), 0.002), THINNEST), MAX_SIZE)
    at = (low + high) / 2
    at[1] = max(high[1], size[1]) - size[1] / 2
    return {"at": _xyz(at), "size": _xyz(size)}


def _xyz(point: Any) -> tuple[float, float, float]:
    x, y, z = (round(float(it), 4) + 0.0 for it in point)
    return x, y, z


def _seats(triangles: Points) -> tuple[tuple[float, float, float], ...]:
    """A row of them, at the height that most of its front half has, which is neither its back's nor its arms'."""
    (left, _, front), (right, top, back) = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    count = int(np.clip((right - left - 0.1) // SEAT_WIDTH, 1, 8))
    places = (left + right) / 2 + (np.arange(count) - (count - 1) / 2) * SEAT_WIDTH
    tops = [
        _top_at(triangles, places[count // 2], front + (back - front) * it) for it in (0.15, 0.25, 0.35, 0.45, 0.55)
    ]
    found = sorted(it for it in tops if it is not None) or [top]
    return tuple(_xyz((x, found[len(found) // 2], front + min((back - front) / 2, 0.25))) for x in places)


def _top_at(triangles: Points, x: float, z: float) -> float | None:
    one, other = (np.roll(triangles, it, axis=1) - (x, 0, z) for it in (1, 2))
    shares = one[..., 0] * other[..., 2] - one[..., 2] * other[..., 0]  # of each corner, as seen from above
    over = ((shares >= 0).all(axis=1) | (shares <= 0).all(axis=1)) & (np.abs(shares.sum(axis=1)) > 1e-12)
    heights = (shares[over] * triangles[over, :, 1]).sum(axis=1) / shares[over].sum(axis=1)
    return max(heights[heights <= HIGHEST_SEAT].tolist() or heights.tolist(), default=None)


def _light(mesh: Mesh, turn: float, scale: float) -> Light:
    """Where it glows and in that colour, or else near its top."""
    triangles, glows = _triangles(mesh, turn) * scale, _face_colours(mesh, "emission", "emission_layer")
    middles, areas, height = triangles.mean(axis=1), _areas(triangles), height_of(mesh) * scale
    reach, halo = float(np.clip(4 + 1.5 * height, 4, 12)), float(np.clip(0.6 * height, 0.4, 1.5))
    if (weights := areas * glows.max(axis=1)).any():
        colour = np.average(glows, axis=0, weights=weights)
        at = np.average(middles, axis=0, weights=weights)
        return Light(at=_xyz(at), colour=_hex(colour * 255 / colour.max()), reach=reach, halo=halo)
    at = np.average(middles, axis=0, weights=areas * ((middles[:, 1] > 0.75 * height) + 1e-6))
    return Light(at=_xyz(at), reach=reach, halo=halo)
