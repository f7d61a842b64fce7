"""Who counts as talking, given how loud each voice is from moment to moment."""

import math
from collections.abc import Mapping

from .voice_detection import loudness

PAUSE_SECONDS = 0.5  # that a talker may be silent for, so that their tag does not flicker between words
SILENCE = 0.002  # of full scale


class Talkers:
    def __init__(self) -> None:
        self._heard_at: dict[str, float] = {}

    def update(self, levels: Mapping[str, float], now: float) -> dict[str, float]:
        """Return how far each talker's mouth is open."""
        heard = {name: loudness(20 * math.log10(level)) for name, level in levels.items() if level > SILENCE}
        earlier = {name: then for name, then in self._heard_at.items() if now < then + PAUSE_SECONDS}
        self._heard_at = earlier | dict.fromkeys(heard, now)
        return dict.fromkeys(earlier, 0.0) | heard
