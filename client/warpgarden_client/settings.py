"""A player's settings.toml."""

import tomllib
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, ValidationError

from warpgarden_shared.cone import Cone, Rays
from warpgarden_shared.refusal import Refused, first_problem

from .quality import Preset
from .session.saves import saves_folder


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class OwnPanorama(_Table):
    file: str
    exposure: Annotated[float, Field(strict=True, gt=0, le=100)] = 1.0


_Panorama = Annotated[OwnPanorama | None, BeforeValidator(lambda it: it if isinstance(it, dict) else {"file": it})]


class OwnSky(_Table):
    clear_day: _Panorama = None
    clear_night: _Panorama = None
    cloudy_day: _Panorama = None
    cloudy_night: _Panorama = None


class OwnCone(Cone):
    rays: Rays | None = None  # one a degree


class Settings(_Table):
    cone: OwnCone = OwnCone()
    minimap: StrictBool = True
    quality: Preset = "auto"
    sky: OwnSky = OwnSky()
    portal_depth: Annotated[int, Field(strict=True, ge=1, le=16)] = 7  # portals seen within portals


def read_settings() -> Settings:
    path = saves_folder() / "settings.toml"
    try:
        return Settings.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {})
    except ValidationError as error:
        raise Refused("invalid", f"{path}: {first_problem(error)}. Mend the file or remove it.") from None
    except (ValueError, RecursionError) as error:
        raise Refused("invalid", f"{path} is not valid TOML in UTF-8: {error}. Mend the file or remove it.") from None
