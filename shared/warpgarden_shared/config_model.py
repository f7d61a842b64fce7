"""What a table of a TOML file is read into."""

from pydantic import BaseModel, ConfigDict


class ConfigModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")  # so that a mistyped key is never passed over
