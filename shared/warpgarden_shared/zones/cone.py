"""How wide and how far someone sees."""

from typing import Annotated

from pydantic import Field

from ..config_model import ConfigModel

Rays = Annotated[int, Field(strict=True, ge=2, le=3600)]


class Cone(ConfigModel):
    """In degrees, and in metres along the ground."""

    angle: Annotated[float, Field(strict=True, ge=1, le=360)] = 90.0
    distance: Annotated[float, Field(strict=True, ge=1, le=100)] = 10.0
