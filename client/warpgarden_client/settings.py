"""A player's settings.toml."""

import tomllib
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from warpgarden_shared.refusal import Refused, first_problem

from .session.saves import saves_folder


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    portal_depth: Annotated[int, Field(strict=True, ge=1, le=16)] = 7  # portals seen within portals


def read_settings() -> Settings:
    path = saves_folder() / "settings.toml"
    try:
        return Settings.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {})
    except ValidationError as error:
        raise Refused("invalid", f"{path}: {first_problem(error)}. Mend the file or remove it.") from None
    except (ValueError, RecursionError) as error:
        raise Refused("invalid", f"{path} is not valid TOML in UTF-8: {error}. Mend the file or remove it.") from None
