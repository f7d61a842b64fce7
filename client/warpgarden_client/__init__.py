"""Warpgarden's client. Scripts need only what is named here, and no window."""

from warpgarden_shared.errors import Refused

from .session.connection import Disconnected
from .session.login import connect
from .session.session import Session

__all__ = ["Disconnected", "Refused", "Session", "connect"]
