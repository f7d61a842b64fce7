"""The layout file: what Unity's JsonUtility writes for a `savePlace` list, in Unity's left-handed axes."""

import json
import math
import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator
from pyglm import glm

from ..config_model import in_words
from ..core.terrain import RELIEF
from ..errors import Refused
from ..geometry import XYZ, XYZW, Coordinate, Quat, Vec, quat, xyzw
from ..text import MAX_NAME_LENGTH, name_key, plain
from ..text_files.open_model import OpenModel
from ..text_files.reading import read_json
from ..zones import terrain
from ..zones.behaviours import MAX_ITEM_WIRES, Chosen, Value
from ..zones.catalogue import Catalogue, Colour
from ..zones.finishes import FINISH_FIELDS, PatternName
from ..zones.shape import SHAPE, AnyShape, Planet, Radius, Room, Shape, Side, ThemeName, Water
from ..zones.zone import MAX_ITEMS, Item, Zone
from . import layout_models
from .gates import GateLink
from .layout_models import CarriedModel
from .seating import adopted

FORMAT = 1
MAX_FILE_BYTES = 8_000_000
MAX_KIND_NAME = 100  # characters
LEAST_DEGREES = 10  # a part of a `rot` that is this large, beside a `w` of at most 1, was meant as an angle

KindName = Annotated[str, Field(strict=True, max_length=MAX_KIND_NAME)]
Whole = BeforeValidator(lambda value: int(value) if isinstance(value, float) and value.is_integer() else value)
KindIndex = Annotated[int, Field(strict=True, ge=-(2**31), lt=2**31), Whole]
WireId = Annotated[int, Field(strict=True, ge=0, lt=2**31), Whole]
_Setting = Annotated[Value, in_words("a setting is a number, true, false or a text of up to 1,000 characters")]

_UNITY_SUFFIXES = re.compile(r"(\s*\((clone|\d+)\))+$")


class LayoutEntry(NamedTuple):
    """One item of a layout, in our axes, with its kind still as the file gave it."""

    name: KindName | None
    number: KindIndex | None  # the file's `index`
    position: XYZ
    rotation: XYZW | None  # None means upright
    tint: Colour | None = None
    link: tuple[KindName | None, XYZ] | None = None  # a gate's other end: its zone, or None for this one, and place
    settings: Chosen = ()
    wire_id: WireId | None = None  # what the file's wires call it
    wires: Annotated[tuple[WireId, ...], Field(max_length=MAX_ITEM_WIRES)] = ()  # the `wire_id` of each source

    def kind(self, catalogue: Catalogue) -> str:
        """The name of its kind, which need not be in the catalogue."""
        if name := _kind_name(self.name or ""):
            return name
        kind = None if self.number is None else catalogue.numbered(self.number)
        return kind.name if kind else f"#{self.number}"

    def rotation_on(self, shape: Shape | None) -> Quat:
        """Its rotation at unit length; a missing or all-zero one is upright, if there is a shape to tell by."""
        if self.rotation and glm.length(quat(self.rotation)) > 1e-6:
            return glm.normalize(quat(self.rotation))
        return shape.upright(Vec(*self.position)) if shape else Quat()


class Layout(NamedTuple):
    surface: AnyShape | None
    entries: tuple[LayoutEntry, ...]
    ignored: tuple[str, ...] = ()  # the file's keys that mean nothing here
    author: str | None = None  # as the file says, which anyone can edit
    models: tuple[CarriedModel, ...] = ()

    def distinct(self, catalogue: Catalogue) -> dict[int, LayoutEntry]:
        """Its entries by their place in the list, without those that say the same as an earlier one.

        They must agree exactly, since items of a real zone can be a hair apart.
        """
        first: dict[object, int] = {}
        for number, entry in enumerate(self.entries):
            rotation = xyzw(entry.rotation_on(self.surface))
            either_sign = max(rotation, tuple(-part for part in rotation))
            tint = entry.tint and entry.tint.lower()
            first.setdefault((entry.kind(catalogue), entry.position, either_sign, tint, entry[5:]), number)
        return {number: self.entries[number] for number in first.values()}

    def renamed(self, renames: Mapping[str, str], catalogue: Catalogue) -> "Layout":
        """The same layout with some kinds swapped for others."""
        new_names = {_kind_name(old): new for old, new in renames.items()}
        entries = (entry._replace(name=new_names.get(entry.kind(catalogue), entry.name)) for entry in self.entries)
        return self._replace(entries=tuple(entries))

    def describe(self, catalogue: Catalogue) -> list[dict[str, object]]:
        return [
            {
                "kind": entry.kind(catalogue),
                "known": entry.kind(catalogue) in catalogue,
                "position": entry.position,
                "rotation": xyzw(entry.rotation_on(self.surface)),
            }
            for entry in self.distinct(catalogue).values()
        ]


def recognised(item: Item, catalogue: Catalogue) -> Item:
    """A placeholder that a file gave only by its index, as the kind that has that index now."""
    index = item.saved_as[1] if item.saved_as and item.kind.startswith("#") else None
    kind = None if index is None else catalogue.numbered(index)
    return item._replace(kind=kind.name, saved_as=None) if kind else item


def _kind_name(name: str) -> str:
    # Cut after normalising, which can make one character into eighteen.
    return _UNITY_SUFFIXES.sub("", plain(name_key(name)[:MAX_KIND_NAME]).strip())


class _Position(OpenModel):
    x: Coordinate
    y: Coordinate
    z: Coordinate

    @property
    def ours(self) -> XYZ:
        return _mirror((self.x, self.y, self.z))


class _Rotation(_Position):
    w: Coordinate

    @model_validator(mode="after")
    def _is_not_in_degrees(self) -> Self:
        if abs(self.w) <= 1 and max(abs(self.x), abs(self.y), abs(self.z)) >= LEAST_DEGREES:
            raise ValueError("it is a quaternion, not degrees; a quarter turn has 0.707 for both y and w")
        return self


class _Link(OpenModel):
    long_forms: ClassVar = {"position": "pos"}

    zone: KindName | None = None
    pos: _Position


class _Place(OpenModel):
    long_forms: ClassVar = {"position": "pos", "rotation": "rot"}
    synonyms: ClassVar = {"color": "tint", "colour": "tint", "paint": "tint", "quaternion": "rot"}

    index: KindIndex | None = None
    name: KindName | None = None
    pos: _Position
    rot: _Rotation | None = None
    tint: Colour | None = None
    link: _Link | None = None
    settings: Annotated[dict[Annotated[str, Field(max_length=40)], _Setting], Field(max_length=16)] | None = None
    wire_id: WireId | None = None
    wires: Annotated[list[WireId], Field(max_length=MAX_ITEM_WIRES)] | None = None

    @model_validator(mode="after")
    def _has_kind(self) -> Self:
        if self.index is None and not _kind_name(self.name or ""):
            raise ValueError("needs a name or an index")
        return self

    def entry(self) -> LayoutEntry:
        rot, link = self.rot, self.link
        rotation = _mirror_rotation((rot.x, rot.y, rot.z, rot.w)) if rot else None
        far = (link.zone, link.pos.ours) if link else None
        mechanism = tuple((self.settings or {}).items()), self.wire_id, tuple(self.wires or ())
        return LayoutEntry(self.name, self.index, self.pos.ours, rotation, self.tint, far, *mechanism)


def _is_patch(text: str) -> str:
    with suppress(ValueError):
        if len(b64decode(text, validate=True)) in (0, terrain.PATCH_BYTES):
            return text
    raise ValueError(f"a patch of terrain is {terrain.PATCH_BYTES} bytes in base64, or empty; copy it again whole")


class _Surface(OpenModel):
    synonyms: ClassVar = {"wall": "wallpaper", "walls": "wallpaper", "wall_colour": "wallpaper_colour"}

    kind: Literal["planet", "room"]
    radius: Radius | None = None
    size: tuple[Side, Side, Side] | None = None
    theme: ThemeName | None = None
    water: Water | None = None
    terrain: Annotated[list[Annotated[str, AfterValidator(_is_patch)]], Field(fail_fast=True)] | None = None
    wallpaper: PatternName | None = None
    floor: PatternName | None = None
    ceiling: PatternName | None = None
    wallpaper_colour: Colour | None = None
    floor_colour: Colour | None = None
    ceiling_colour: Colour | None = None

    @model_validator(mode="after")
    def _has_its_radius(self) -> Self:
        if self.kind == "planet" and self.radius is None:
            raise ValueError("a planet needs its radius")
        if abs(self.water or 0) > (self.radius or math.inf) * RELIEF + 0.001:
            raise ValueError("its water must be within a third of its radius from the ground")
        if self.terrain and len(self.terrain) not in (6 * it**2 for it in range(1, terrain.MAX_ACROSS + 1)):
            raise ValueError(f"its terrain has {len(self.terrain)} patches, which do not cover a cube; one may be lost")
        return self

    @property
    def shape(self) -> AnyShape:
        shape = SHAPE.validate_python(self.model_dump(include={"kind", "radius", "size"}, exclude_none=True))
        if not isinstance(shape, Planet):
            return shape.changed(**self.model_dump(include={*FINISH_FIELDS}, exclude_none=True))
        patches = terrain.resampled(tuple(map(b64decode, self.terrain or ())), shape.across)
        return shape.changed(theme=self.theme, water=self.water, terrain=patches)


class _File(OpenModel):
    format: Annotated[int, Field(strict=True, ge=1), Whole] = FORMAT
    surface: _Surface | None = None
    savePlace: Annotated[list[_Place], Field(fail_fast=True)]

    @model_validator(mode="before")
    @classmethod
    def _is_readable(cls, file: object) -> object:
        """Refuse for the version or the size first: they explain whatever else is wrong."""
        if not isinstance(file, dict):
            raise ValueError('expected an object with a "savePlace" list')
        version, places = file.get("format"), file.get("savePlace")
        if isinstance(version, int | float) and version > FORMAT:
            raise Refused(
                "version", f"it is in format {version!s:.20}, and this Warpgarden reads {FORMAT}.", "Update it."
            )
        if isinstance(places, list) and len(places) > MAX_ITEMS:
            raise Refused("limit", f"it has {len(places):,} items, and the most is {MAX_ITEMS:,}.", "Split it.")
        return file


def parse(data: bytes) -> Layout:
    """Read a layout file. A refusal's message reads on from the file's name."""
    if len(data) > MAX_FILE_BYTES:
        raise Refused("limit", f"it is over {MAX_FILE_BYTES // 10**6} MB.", "Split it.")
    file = read_json(_File, data)
    # `_File` declares neither `author` nor `models`, since the first release read files with anything under them.
    extra, author = file.model_extra or {}, None
    if isinstance(extra.get("author"), str):
        author = plain(extra.pop("author").strip()[:MAX_NAME_LENGTH]).strip() or None
    if models := layout_models.read(extra.get(layout_models.KEY)):
        del extra[layout_models.KEY]
    ignored = dict.fromkeys(plain(key[:40]) for table in (file, *file.savePlace) for key in table.model_extra or ())
    surface = file.surface.shape if file.surface else None
    return Layout(surface, tuple(place.entry() for place in file.savePlace), tuple(ignored), author, models)


def dump(
    zone: Zone, links: Iterable[GateLink] = (), only: Iterable[int] | None = None, author: str | None = None
) -> bytes:
    """Write a zone's ground and items, or `only` some items, one to a line so that two layouts compare well."""
    ends = {link.gate: link for link in links}
    ids = sorted(zone.items if only is None else zone.items.keys() & only)
    # A wire from an item that is left out is kept too, so that loading can say that it is dropped.
    sources = sorted({source for id in ids for source in zone.items[id].wires if source in zone.items})
    wire_ids = {source: number for number, source in enumerate(sources, 1)}
    shape, items = zone.shape, [zone.items[id] for id in ids]
    if only is not None and isinstance(shape, Planet):
        shape = Planet(radius=shape.radius)
        items = adopted(shape, zone.shape, zone.catalogue, items) if zone.shape.is_uneven else items
    elif only is not None and isinstance(shape, Room):
        shape = Room(size=shape.size)
    places = (_place(item, zone.catalogue, ends.get(item.id), wire_ids) for item in items)
    lines = ",".join(f"\n  {json.dumps(place, ensure_ascii=False)}" for place in places)
    surface = json.dumps(shape.model_dump(exclude={"paid"}), default=lambda patch: b64encode(patch).decode())
    by = f'"author": {json.dumps(author, ensure_ascii=False)}, ' if author else ""
    return f'{{"format": {FORMAT}, {by}"surface": {surface}, "savePlace": [{lines}\n]}}\n'.encode()


def _place(item: Item, catalogue: Catalogue, link: GateLink | None, wire_ids: Mapping[int, int]) -> dict[str, object]:
    name, index = item.saved_as or (item.kind, catalogue[item.kind].index)
    place: dict[str, object] = {
        "index": index,
        "name": name,
        "pos": _rounded("xyz", _mirror(item.position), digits=6),
        "rot": _rounded("xyzw", _mirror_rotation(item.rotation), digits=8),
        "tint": item.tint,
        "settings": dict(item.chosen) or None,
        "wire_id": wire_ids.get(item.id),
        "wires": [wire_ids[source] for source in item.wires if source in wire_ids] or None,
    }
    if link:
        elsewhere: dict[str, object] = {} if link.zone == item.zone else {"zone": link.zone}
        place["link"] = elsewhere | {"pos": _rounded("xyz", _mirror(link.position), digits=6)}
    return {key: value for key, value in place.items() if value is not None}


def _rounded(axes: str, values: tuple[float, ...], digits: int) -> dict[str, float]:
    return {axis: round(value, digits) + 0.0 for axis, value in zip(axes, values, strict=True)}


# Each is its own inverse. Subtracting from zero, unlike negating, never makes -0.0.
def _mirror(position: XYZ) -> XYZ:
    x, y, z = position
    return (x, y, 0 - z)


def _mirror_rotation(rotation: XYZW) -> XYZW:
    x, y, z, w = rotation
    return (0 - x, 0 - y, z, w)
