"""What a table of a TOML file is read into."""

from pydantic import BaseModel, ConfigDict, GetPydanticSchema
from pydantic_core import core_schema


class ConfigModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")  # so that a mistyped key is never passed over


def in_words(rule: str) -> GetPydanticSchema:
    """An annotation that has a bad value refused with a rule in words, rather than with its pattern."""
    return GetPydanticSchema(
        lambda hint, handler: core_schema.custom_error_schema(handler(hint), "rule", custom_error_message=rule)
    )
