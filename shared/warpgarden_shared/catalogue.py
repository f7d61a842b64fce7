"""Kinds of item. One entry gives a kind its mesh, its collider and its footprint."""

import tomllib
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from .geometry import XYZ, Box, Pose, Vec
from .refusal import Refused

Colour = Annotated[str, Field(pattern=r"^#[0-9a-f]{6}$")]


class _Block(BaseModel):
    model_config = ConfigDict(frozen=True)

    at: XYZ
    size: XYZ


class Solid(_Block):
    """A box in the item's own frame, by its centre and its full size. No part may stand out of a portal face."""

    portal_faces: tuple[Literal["+x", "-x", "+y", "-y", "+z", "-z"], ...] = ()


class Part(_Block):
    """A coloured primitive that fills such a box."""

    shape: Literal["box", "cylinder", "ball"] = "box"
    colour: Colour
    taper: float = 1.0  # the width of the top against the bottom; 0 makes a cone
    rotate: XYZ = (0, 0, 0)  # degrees about X, then Y, then Z
    mirror: Literal["", "x", "z", "xz"] = ""  # adds the mirror images across these axes
    glow: bool = False


class Kind(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    index: int  # permanent, since layout files may name a kind by it
    holds_items: bool = False
    casts_shadow: bool = True  # a soft spot around its base, which would hang in the air around a raised floor
    solids: tuple[Solid, ...]
    parts: tuple[Part, ...]

    def boxes(self, pose: Pose, item: int = 0) -> list[Box]:
        """The collider of one of these at `pose`."""
        return [
            Box(pose.position + pose.rotation * Vec(*solid.at), Vec(*solid.size) / 2, pose.rotation, item)
            for solid in self.solids
        ]


# What stands in for a kind that the catalogue lacks: a wrapped parcel.
PLACEHOLDER = Kind(
    name="placeholder",
    index=-1,
    solids=(Solid(at=(0, 0.35, 0), size=(0.7, 0.7, 0.7)),),
    parts=(
        Part(at=(0, 0.34, 0), size=(0.68, 0.68, 0.68), colour="#c9a0e8"),
        Part(at=(0, 0.35, 0), size=(0.7, 0.7, 0.14), colour="#fff2b8"),
        Part(at=(0, 0.35, 0), size=(0.14, 0.7, 0.7), colour="#fff2b8"),
        Part(shape="ball", at=(0.1, 0.76, 0), size=(0.22, 0.16, 0.14), colour="#fff2b8", mirror="x"),
    ),
)


class Catalogue:
    """Every kind of a world, in the order of their numbers."""

    def __init__(self, kinds: Iterable[Kind]) -> None:
        self._by_index = {kind.index: kind for kind in sorted(kinds, key=lambda kind: kind.index)}
        self._by_name = {kind.name: kind for kind in self._by_index.values()}

    @classmethod
    def from_toml(cls, entries: Iterable[str]) -> "Catalogue":
        return cls(Kind.model_validate(tomllib.loads(entry)) for entry in entries)

    def __iter__(self) -> Iterator[Kind]:
        return iter(self._by_name.values())

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Kind:
        """The kind of that name, or the placeholder."""
        return self._by_name.get(name, PLACEHOLDER)

    def numbered(self, index: int) -> Kind | None:
        return self._by_index.get(index)

    def require(self, name: str) -> Kind:
        if name not in self:
            raise Refused("not_found", f"There is no kind {name!r}. The kinds are {', '.join(self._by_name)}.")
        return self[name]
