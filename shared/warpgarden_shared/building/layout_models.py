"""The models that a layout carries, under its key `models`. The first release ignores that key."""

import json
from base64 import b64decode, b64encode
from collections.abc import Collection, Iterable, Mapping
from itertools import accumulate
from typing import Annotated, NamedTuple

from pydantic import Field, TypeAdapter, ValidationError

from ..errors import Refused
from ..models.kinds import ModelSettings
from ..zones.catalogue import MAX_KINDS

KEY = "models"


class CarriedModel(NamedTuple):
    settings: ModelSettings
    mesh: str  # packed, and in base64

    @classmethod
    def of(cls, settings: ModelSettings, packed: bytes) -> "CarriedModel":
        return cls(settings, b64encode(packed).decode())

    def packed(self) -> bytes:
        try:
            return b64decode(self.mesh, validate=True)
        except ValueError:
            raise Refused("invalid", "Its mesh is damaged.", "Get the file again.") from None


_CARRIED: TypeAdapter[tuple[CarriedModel, ...]] = TypeAdapter(
    Annotated[tuple[CarriedModel, ...], Field(max_length=MAX_KINDS, fail_fast=True)]
)


def read(value: object) -> tuple[CarriedModel, ...]:
    """It gives no models if the key holds something else, since the first release read such files."""
    try:
        return _CARRIED.validate_python(value, extra="ignore")
    except ValidationError:
        return ()


def size_in_file(packed_size: int) -> int:
    """The most bytes that a model takes in a layout: its mesh in base64, and its settings."""
    return packed_size * 4 // 3 + 2_000


def too_large(packed_sizes: Mapping[str, int], room: int) -> list[str]:
    """The names of the models that are left out of that many bytes of a file, so that the most others fit."""
    names = sorted(packed_sizes, key=packed_sizes.__getitem__)
    totals = accumulate(size_in_file(packed_sizes[name]) for name in names)
    return [name for name, total in zip(names, totals, strict=True) if total > room]


def with_models(file: bytes, models: Iterable[CarriedModel]) -> bytes:
    """Add models to a file that has none. They come last, one to a line, so the items stay easy to read."""
    entries = ({"settings": it.settings._asdict(), "mesh": it.mesh} for it in models)
    lines = ",".join(f"\n  {json.dumps(entry, ensure_ascii=False)}" for entry in entries)
    return file.rstrip().removesuffix(b"}") + f', "{KEY}": [{lines}\n]}}\n'.encode() if lines else file


def without_models(file: bytes, renames: Mapping[str, str] = {}) -> bytes:
    """Take the models out of a file that `parse` accepts. `renames` gives the items of some of them another kind."""
    whole = {key: it for key, it in json.loads(file).items() if key != KEY}
    for place in whole.get("savePlace", ()):
        if place.get("name") in renames:
            place["name"] = renames[place["name"]]
    return json.dumps(whole).encode()


def trimmed(bare: bytes, models: Collection[CarriedModel], room: int) -> tuple[bytes, list[str]]:
    """A file with as many of the models as fit in that many more bytes, and the names of the others."""
    left_out = too_large({it.settings.name: len(it.mesh) * 3 // 4 for it in models}, room)
    return with_models(bare, (it for it in models if it.settings.name not in left_out)), left_out
