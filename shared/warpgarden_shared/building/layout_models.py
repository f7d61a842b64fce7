"""The models that a layout carries, under its key `models`. The first release ignores that key."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable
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
    """None if the key holds something else, since such files were always read."""
    try:
        return _CARRIED.validate_python(value, extra="ignore")
    except ValidationError:
        return ()


def size_in_file(packed_size: int) -> int:
    """At most, with its settings."""
    return packed_size * 4 // 3 + 2_000


def with_models(file: bytes, models: Iterable[CarriedModel]) -> bytes:
    """For a file that `layout_file.dump` wrote. They come last, one to a line, so the items stay easy to read."""
    entries = ({"settings": it.settings._asdict(), "mesh": it.mesh} for it in models)
    lines = ",".join(f"\n  {json.dumps(entry, ensure_ascii=False)}" for entry in entries)
    return file.rstrip().removesuffix(b"}") + f', "{KEY}": [{lines}\n]}}\n'.encode() if lines else file


def without_models(file: bytes) -> bytes:
    """For a file that has been parsed, and carries some."""
    return json.dumps({key: it for key, it in json.loads(file).items() if key != KEY}).encode()
