"""How wide and how far someone sees."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Rays = Annotated[int, Field(strict=True, ge=2, le=3600)]


class Cone(BaseModel):
    """In degrees, and in metres along the ground."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    angle: Annotated[float, Field(strict=True, ge=1, le=360)] = 90.0
    distance: Annotated[float, Field(strict=True, ge=1, le=100)] = 10.0
