"""What a room's walls, floor and ceiling are covered in. Only the client knows what each pattern looks like."""

from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from ..config_model import in_words

Face = Literal["wallpaper", "floor", "ceiling"]
PatternName = Annotated[str, Field(pattern=r"^[a-z_]{1,20}$"), in_words('a pattern has a name such as "stripes"')]

# The first of each is that of a room which nobody has decorated.
PATTERNS: Mapping[Face, tuple[str, ...]] = {
    "wallpaper": (
        *("panelled", "plain", "stripes", "dots", "gingham", "diamonds"),
        *("flowers", "stars", "waves", "bricks", "tiles", "logs"),
    ),
    "floor": ("boards", "parquet", "herringbone", "checks", "tiles", "flagstones", "mats", "carpet"),
    "ceiling": ("plaster", "plain", "beams", "coffers", "clouds", "stars"),
}
FINISH_FIELDS = tuple(field for face in PATTERNS for field in (face, f"{face}_colour"))  # of a room


class Finish(NamedTuple):
    pattern: str
    colour: str | None = None  # with none, the pattern has a colour of its own

    def __str__(self) -> str:
        return f"{self.pattern} in {self.colour}" if self.colour else self.pattern
