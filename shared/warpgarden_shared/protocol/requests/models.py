"""The requests that add and remove the kinds that are made of models."""

from typing import NamedTuple

from pydantic import StrictBool

from ...models.kinds import ModelSettings
from ..results import ModelAllowance, ModelInfo
from ..transfer import Hash
from .declaring import Word, request


@request("models", tuple[ModelInfo, ...], budget="commands", acts=False)
class Models(NamedTuple):
    """Ask for the kinds that are made of models, by name."""


@request("model_allowance", ModelAllowance, budget="commands", acts=False)
class AskModelAllowance(NamedTuple):
    """Ask whether I may add models."""


@request("add_model", ModelInfo, budget="edits")
class AddModel(NamedTuple):
    """Make a kind of a mesh that has been uploaded. With `replace`, it may take the place of a model of its name."""

    hash: Hash
    settings: ModelSettings
    replace: StrictBool = False


@request("remove_model", int, budget="edits")
class RemoveModel(NamedTuple):
    """Take a model out of the catalogue. The result is how many items that leaves as placeholders."""

    name: Word
