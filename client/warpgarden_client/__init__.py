"""Warpgarden's client. Scripts need only what is named here, and no window."""

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.outfits import WARDROBE

from .session.login import connect
from .session.net.connection import Disconnected
from .session.session import Session

__all__ = ["WARDROBE", "Disconnected", "Refused", "Session", "connect"]
