"""Speaking and listening, with no audio device."""

from .placing import Ear
from .voice import Voice

__all__ = ["Ear", "Voice"]
