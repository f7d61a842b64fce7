"""What the panels of models are given by the game."""

from collections.abc import Callable
from typing import NamedTuple

from ...render.thumbnails import Thumbnails
from ...session.session import Session
from ...settings.settings import Preferences
from ..mode import Mode, Submit


class ModelServices(NamedTuple):
    session: Session
    submit: Submit
    thumbnails: Thumbnails
    preferences: Preferences
    take: Callable[[str], Mode]  # puts the kind of that name in the builder's hand, and gives the mode to go on in


def title_of(name: str) -> str:
    return name.replace("_", " ")
