"""Kinds of item. One entry gives a kind its mesh, its collider and its footprint."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cached_property, lru_cache, reduce
from typing import Annotated, Any, Literal, NamedTuple, cast

import msgpack
from pydantic import Field
from pyglm import glm

from ..config_model import ConfigModel, in_words
from ..errors import Refused
from ..geometry import XYZ, Box, Pose, Vec
from ..text import name_key
from ..text_files.reading import at_toml_key, read_toml
from .behaviours import BEHAVIOURS, NO_BEHAVIOUR, Behaviour

LATTICE = 2  # metres between the lines that building pieces join on
MAX_KINDS = 1100  # of which the first release let a host add 940
STANDARD_PREFIX = "standard_"  # of a built-in kind that has given way
MAX_SIZE = 16.0  # metres
RIPE_STAGE = 4  # the last of a crop's stages, which are counted from 0

Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$"), in_words('a colour is written like "#ef6f61"')]
Offset = Annotated[float, Field(strict=True, ge=-MAX_SIZE, le=MAX_SIZE)]
Length = Annotated[float, Field(strict=True, ge=0.001, le=MAX_SIZE)]
Angle = Annotated[float, Field(strict=True, ge=-360, le=360)]
Span = Annotated[int, Field(strict=True, ge=0, le=MAX_SIZE, multiple_of=LATTICE)]
Stage = Annotated[int, Field(strict=True, ge=0, le=RIPE_STAGE)]


class _Block(ConfigModel):
    at: tuple[Offset, Offset, Offset]
    size: tuple[Length, Length, Length]


class Solid(_Block):
    """A box in the item's own frame, by its centre and its full size. No part may stand out of a portal face."""

    portal_faces: tuple[Literal["+x", "-x", "+y", "-y", "+z", "-z"], ...] = ()


class Part(_Block):
    """A coloured primitive that fills such a box. A wedge is high at -Z, and slopes down to nothing at +Z."""

    shape: Literal["box", "cylinder", "ball", "wedge"] = "box"
    colour: Colour
    taper: Annotated[float, Field(ge=0, le=4)] = 1.0  # the width of the top against the bottom; 0 makes a cone
    rotate: XYZ = (0, 0, 0)  # degrees about X, then Y, then Z
    mirror: Literal["", "x", "z", "xz"] = ""  # adds the mirror images across these axes
    glow: Annotated[bool | Literal["night"], in_words('it is true, false or "night"')] = False  # windows: glass by day
    tint: bool = False  # whether painting the item colours it; if no part says so, all do
    opacity: Annotated[float, Field(strict=True, gt=0, le=1)] = 1.0  # under 1, it is a shimmer with no shadow
    pane: Literal["", "clear", "sky"] = ""  # it is glass, which shows what is behind it or else the sky
    when: Literal["", "on", "off", "locked", "blank", "wet", "dry"] = ""  # it shows only while its item is so
    stages: Annotated[tuple[Stage, ...], Field(max_length=RIPE_STAGE + 1)] = ()  # of a crop; with none, it shows in all
    off_colour: Colour | None = None  # while its item is off, it has this colour and no glow
    slide: tuple[Offset, Offset, Offset] = (0, 0, 0)  # how far it moves as its item comes on
    swing: tuple[Angle, Angle, Angle] = (0, 0, 0)  # how far it turns then, about an axis through `hinge`
    hinge: tuple[Offset, Offset, Offset] = (0, 0, 0)


class Board(_Block):
    """The box on whose front and back a sign or a scoreboard is written."""

    ink: Colour = "#fff6dc"


class Light(ConfigModel):
    """What an item sheds in the dark, unless it is off."""

    at: tuple[Offset, Offset, Offset]
    colour: Colour = "#ffcf8a"
    reach: Length = 7.0
    halo: Annotated[float, Field(strict=True, ge=0, le=4)] = 0.0  # the radius of a glow in the air around it
    flickers: bool = False


class Snap(ConfigModel):
    """How a building piece joins its neighbours: the corners of its `size` lie on their 2 m lattice."""

    size: tuple[Span, Span]
    lift: Offset | None = None  # of its base over a storey's level; with none, it stands on whatever is there
    rise: Length = 3.2  # between the levels that it can be at


class Cropping(ConfigModel):
    """How a crop grows."""

    days: Annotated[float, Field(strict=True, ge=0.01, le=30)] = 1.0  # of wet soil, from planting until it is ripe
    pays: Annotated[int, Field(strict=True, ge=0, le=2_000)] = 40  # coins for a harvest
    regrows_from: Annotated[float, Field(strict=True, ge=0, le=0.9)] = 0.0  # its growth after a harvest


class MeshUse(ConfigModel):
    """The model that a kind is drawn as. Its parts stand in until that has come."""

    hash: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
    scale: Length  # of its longest side
    turn: Angle = 0  # about Y, anticlockwise from above


class Kind(ConfigModel):
    name: Annotated[
        str,
        Field(pattern=r"^\w([\w -]{0,38}\w)?$"),
        in_words("a kind's name is 1 to 40 letters, digits or _, with only spaces or - between them"),
    ]
    index: Annotated[int, Field(strict=True, ge=-1, lt=2**31)] = -1  # permanent, since layouts may name a kind by it
    gives_way: bool = False  # to a host's own kind of its name or index, which may be older than this built-in one
    category: Annotated[
        str, Field(pattern=r"^\w[\w -]{0,15}$"), in_words("a category is 1 to 16 letters, digits, spaces, _ or -")
    ] = "other"
    price: Annotated[int, Field(strict=True, ge=0, le=1_000_000)] = 10
    holds_items: bool = False
    solid: bool = True  # if not, only a builder meets its solids
    casts_shadow: bool = True  # a soft spot around its base, which would hang in the air around a raised floor
    snap: Snap | None = None
    gate: tuple[Offset, Offset, Offset] | None = None  # the centre of its opening, which faces -Z
    seats: Annotated[tuple[tuple[Offset, Offset, Offset], ...], Field(max_length=8)] = ()  # one sits facing -Z
    fixture: bool = False  # it comes with a player's place: it can be moved, but not made or removed
    covers: bool = False  # it lies flat on a wall, a floor or a ceiling, with its Y out of that surface
    hangs: bool = False  # it goes upright on a wall and nowhere else, with the back of its solids against that
    floats: bool = False  # where there is water, it stands on that instead of on the ground
    behaviour: Annotated[str | None, Field(max_length=40)] = None
    solids: Annotated[tuple[Solid, ...], Field(min_length=1, max_length=16)]
    parts: Annotated[tuple[Part, ...], Field(max_length=100)]
    lights: Annotated[tuple[Light, ...], Field(max_length=4)] = ()
    board: Board | None = None
    crop: Cropping = Cropping()
    mesh: MeshUse | None = None

    def __hash__(self) -> int:
        return hash(self.name)

    @cached_property
    def traits(self) -> Behaviour:
        """Those of its behaviour. One that only a later version knows has none."""
        return BEHAVIOURS.get(self.behaviour or "", NO_BEHAVIOUR)

    @property
    def is_crop(self) -> bool:
        return self.behaviour == "crop"

    @property
    def is_structure(self) -> bool:
        """Whether it is held up by the pieces that it joins, rather than standing on one."""
        return self.snap is not None and self.snap.lift is not None

    @property
    def takes_hangings(self) -> bool:
        """Whether it is a building piece that runs along a line, as a wall or a fence does, and never opens."""
        return self.snap is not None and any(self.snap.size) and not all(self.snap.size) and self.behaviour is None

    @cached_property
    def compact(self) -> dict[str, Any]:
        """Its keys, without those that have their default."""
        return self.model_dump(exclude_defaults=True)

    @cached_property
    def packed(self) -> bytes:
        """Those in MessagePack. It is kept, since every login sends it."""
        return cast(bytes, msgpack.packb(self.compact))

    def renamed(self, name: str, index: int) -> "Kind":
        kind = self.model_copy(update={"name": name, "index": index})
        for cached in ("compact", "packed"):  # which were copied too, with the old name
            vars(kind).pop(cached, None)
        return kind

    @cached_property
    def reach(self) -> float:
        """How far its solids extend from its origin."""
        return glm.length(glm.max(*map(glm.abs, self._corners)))

    @cached_property
    def _corners(self) -> tuple[Vec, Vec]:
        lows, highs = ([Vec(*it.at) + Vec(*it.size) * side for it in self.solids] for side in (-0.5, 0.5))
        return reduce(glm.min, lows), reduce(glm.max, highs)

    def bounds(self, pose: Pose) -> Box:
        """One box around all its solids."""
        low, high = self._corners
        return Box(pose.position + pose.rotation * ((low + high) / 2), (high - low) / 2, pose.rotation)

    def boxes(self, pose: Pose, item: int = 0) -> list[Box]:
        """The collider of one of these at `pose`."""
        position, rotation = pose
        return [Box(position + rotation * centre, half, rotation, item) for centre, half in self._centres_and_halves]

    @cached_property
    def _centres_and_halves(self) -> list[tuple[Vec, Vec]]:
        return [(Vec(*solid.at), Vec(*solid.size) / 2) for solid in self.solids]


# What stands in for a kind that the catalogue lacks: a wrapped parcel.
PLACEHOLDER = Kind(
    name="placeholder",
    solids=(Solid(at=(0, 0.35, 0), size=(0.7, 0.7, 0.7)),),
    parts=(
        Part(at=(0, 0.34, 0), size=(0.68, 0.68, 0.68), colour="#c9a0e8"),
        Part(at=(0, 0.35, 0), size=(0.7, 0.7, 0.14), colour="#fff2b8"),
        Part(at=(0, 0.35, 0), size=(0.14, 0.7, 0.7), colour="#fff2b8"),
        Part(shape="ball", at=(0.1, 0.76, 0), size=(0.22, 0.16, 0.14), colour="#fff2b8", mirror="x"),
    ),
)


class KindChanges(NamedTuple):
    """Kinds have left the catalogue or come into it. One that is added takes the place of any of its name."""

    removed: Annotated[tuple[str, ...], Field(max_length=MAX_KINDS)] = ()
    added: Annotated[tuple[Kind, ...], Field(max_length=MAX_KINDS)] = ()


class Catalogue:
    """Every kind of a world, in the order of their numbers. It is a value, which a change replaces."""

    def __init__(self, kinds: Iterable[Kind]) -> None:
        ordered = sorted(kinds, key=lambda kind: (kind.index < 0, kind.index, kind.name))
        self._by_index = {kind.index: kind for kind in ordered if kind.index >= 0}
        self._by_name = {kind.name: kind for kind in ordered}
        self.has_models = any(kind.mesh for kind in ordered)

    @classmethod
    def from_toml(cls, files: Mapping[str, bytes], made: Mapping[str, Kind] = {}) -> "Catalogue":
        """Read entries, each given with the name of its file. A refusal names the first that is wrong.

        The kinds that are `made` already come first, each with its file or with words that say where it is from.
        """
        files = dict.fromkeys(made, b"") | dict(files)
        if len(files) > MAX_KINDS:
            raise Refused("limit", f"A catalogue has at most {MAX_KINDS:,} kinds, not {len(files):,}.", "Remove some.")
        kinds, taken = {file: made.get(file) or _kind(file, entry) for file, entry in files.items()}, dict[str, str]()
        firm = [kind for kind in kinds.values() if not kind.gives_way]
        names, indexes = {kind.name for kind in firm}, {kind.index for kind in firm}
        for file, entry in files.items():
            if (kind := kinds[file]).gives_way and (kind.name in names or kind.index in indexes):
                name = f"{STANDARD_PREFIX}{kind.name}" if kind.name in names else kind.name
                index = -1 if kind.index in indexes else kind.index
                kind = kinds[file] = kind.renamed(name, index)
            for key, value in [("name", kind.name), ("index", kind.index)][: 1 + (kind.index >= 0)]:
                if (other := taken.setdefault(f"{key} {value}", file)) != file:
                    refusal = Refused("invalid", f"the {key} {value!r} belongs to {other}.", "Choose another.")
                    raise at_toml_key(refusal, entry, key).about(file)
        return cls(kinds.values())

    def __iter__(self) -> Iterator[Kind]:
        return iter(self._by_name.values())

    def __len__(self) -> int:
        return len(self._by_name)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Kind:
        """The kind of that name, or the placeholder."""
        return self._by_name.get(name, PLACEHOLDER)

    def changed(self, changes: KindChanges) -> "Catalogue":
        gone = {*changes.removed, *(kind.name for kind in changes.added)}
        return Catalogue((*(kind for kind in self if kind.name not in gone), *changes.added))

    def changes_since(self, earlier: "Catalogue") -> KindChanges:
        before = earlier._by_name
        added = (kind for name, kind in self._by_name.items() if (it := before.get(name)) is not kind and it != kind)
        return KindChanges(tuple(name for name in before if name not in self._by_name), tuple(added))

    def numbered(self, index: int) -> Kind | None:
        return self._by_index.get(index)

    def require(self, name: str) -> Kind:
        if name not in self:
            like = get_close_matches(name, self._by_name, cutoff=0)
            raise Refused("not_found", f"There is no kind {name!r}.", f"The nearest are {', '.join(like)}.")
        return self[name]


@lru_cache(maxsize=MAX_KINDS)  # a process may read the built-in kinds several times, and TOML is slow to read
def _kind(file: str, entry: bytes) -> Kind:
    try:
        kind = read_toml(Kind, entry)
    except Refused as refusal:
        raise refusal.about(file) from None
    return checked_kind(kind, file, entry)


def checked_kind(kind: Kind, file: str, entry: bytes) -> Kind:
    """A kind that has been read from an entry, with its name as layouts compare it."""
    if len(name := name_key(kind.name)) > 40:  # as layouts compare them, which may be longer
        raise Refused("invalid", f"{file}: name: in lower case it has over 40 characters.", "Choose a shorter one.")
    if kind.behaviour is not None and kind.behaviour not in BEHAVIOURS:
        unknown = Refused("invalid", f"there is no behaviour {kind.behaviour!r}.", f"Use {', '.join(BEHAVIOURS)}.")
        raise at_toml_key(unknown, entry, "behaviour").about(file)
    if not kind.is_crop and ("crop" in kind.model_fields_set or any(part.stages for part in kind.parts)):
        raise Refused("invalid", f"{file}: only a crop has the keys crop and stages.", 'Add behaviour = "crop".')
    return kind.model_copy(update={"name": name})
