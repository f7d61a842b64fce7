"""A change to a zone's shape, as part of an edit. It holds only the patches of terrain that differ."""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from . import terrain
from .shape import AnyShape, Patch, Planet, Shape

PatchNumber = Annotated[int, Field(strict=True, ge=0, lt=terrain.MAX_PATCHES)]
SomePatches = Annotated[tuple[tuple[PatchNumber, Patch], ...], Field(max_length=terrain.MAX_PATCHES)]


class Reshaping(NamedTuple):
    """The new shape without its terrain, and the patches that change, each after its number.

    If the new radius has another number of patches, all those that are not listed are untouched.
    """

    shape: AnyShape
    patches: SomePatches = ()

    @classmethod
    def between(cls, old: Shape | None, new: Shape) -> "Reshaping":
        patches: terrain.Patches = ()
        if isinstance(new, Planet):
            fits = isinstance(old, Planet) and old.across == new.across
            before = old.patches if isinstance(old, Planet) and fits else (b"",) * len(new.patches)
            patches = tuple((number, it) for number, it in enumerate(new.patches) if it != before[number])
        return cls(new.without_terrain, patches)  # type: ignore[arg-type]

    def fits(self, old: Shape) -> bool:
        count = terrain.patch_count(self.shape.radius) if isinstance(self.shape, Planet) else 0
        return old.kind == self.shape.kind and all(number < count for number, _ in self.patches)

    def applied(self, old: Shape | None) -> AnyShape:
        if not isinstance(self.shape, Planet):
            return self.shape
        before = old.terrain if isinstance(old, Planet) else ()
        return self.shape.changed(terrain=terrain.patched(before, terrain.patch_count(self.shape.radius), self.patches))


class Reshaped(NamedTuple):
    """A reshaping as the journal keeps it, with the one that leads back."""

    back: Reshaping
    forth: Reshaping

    @classmethod
    def between(cls, old: Shape, new: Shape) -> "Reshaped":
        return cls(Reshaping.between(new, old), Reshaping.between(old, new))

    @property
    def cost(self) -> int:
        """To the zone's owner."""
        before, after = self.back.shape, self.forth.shape
        return after.paid - before.paid if isinstance(before, Planet) and isinstance(after, Planet) else 0

    def is_intact(self, shape: Shape) -> bool:
        """Whether all that it changed is still as it left it."""
        return all(getattr(shape, it) == getattr(self.forth.shape, it) for it in self._fields_changed()) and (
            not isinstance(shape, Planet) or self._has_same_patches(shape)
        )

    def taken_back(self, shape: Shape) -> Shape:
        """A shape without what is left of this change. What others have done since stays."""
        before, after = self.back.shape, self.forth.shape
        fields = {it: getattr(before, it) for it in self._fields_changed() if getattr(shape, it) == getattr(after, it)}
        if not (isinstance(shape, Planet) and isinstance(before, Planet) and isinstance(after, Planet)):
            return shape.changed(**fields)
        if (shape.radius, shape.paid) != (after.radius, after.paid):  # its metres and its coins no longer apply
            shape = shape.changed(theme=fields.get("theme", shape.theme))
            return self._without_stroke(shape) if shape.across == before.across == after.across else shape
        if before.across == after.across:
            return self._without_stroke(shape).resized(before.radius).changed(**fields)
        if self._has_same_patches(shape):  # resampling would blur it
            fields["terrain"] = self.back.applied(None).terrain  # type: ignore[union-attr]
        return shape.resized(before.radius).changed(**fields)

    def _fields_changed(self) -> list[str]:
        before, after = self.back.shape, self.forth.shape
        return [it for it in type(after).model_fields if getattr(before, it) != getattr(after, it)]

    def _has_same_patches(self, planet: Planet) -> bool:
        before, after = self.back.shape, self.forth.shape
        assert isinstance(before, Planet) and isinstance(after, Planet)
        if planet.radius != after.radius:
            return False
        start = planet if before.across == after.across else None
        return Reshaping(planet.without_terrain, self.forth.patches).applied(start) == planet

    def _without_stroke(self, planet: Planet) -> Planet:
        """Each corner goes back by as much as it was moved, so a friend's hill on top of it keeps its form."""
        if not self.forth.patches:
            return planet
        numbers = [number for number, _ in self.forth.patches]
        before, after = (terrain.corners_of(patch for _, patch in it.patches) for it in self)
        now = terrain.corners_of(planet.patches[it] for it in numbers)
        levels = terrain.levels_of(now) - terrain.levels_of(after) + terrain.levels_of(before)
        is_painted = terrain.surfaces_of(now) == terrain.surfaces_of(after)
        surfaces = terrain.surfaces_of(np.where(is_painted, before, now))
        patches = zip(numbers, terrain.packed(levels, surfaces), strict=True)
        return planet.changed(terrain=terrain.patched(planet.terrain, len(planet.patches), patches))
