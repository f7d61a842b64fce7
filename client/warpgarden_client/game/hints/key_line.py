"""The line of keys that is shown while walking. Once it has been learnt, it fades to its last key."""

from collections import defaultdict

from ...settings.settings import Preferences

BASICS = {"walk", "portals"}  # once these hints are done, the player knows the keys
READING_SECONDS = 12.0  # for each different line, in each session
FADE_SECONDS = 1.5
FADE_STEPS = 6  # few, since each opacity needs a new label


class KeyLine:
    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences
        self._seconds_shown: defaultdict[str, float] = defaultdict(float)

    def shown(self, line: str, seconds: float) -> tuple[str, float]:
        """What to show of a line, and its opacity. Its last key is the one that leads to all the others."""
        if not BASICS.issubset(self._preferences.settings.hints_done):
            self._seconds_shown.clear()  # the hints may have been turned on again
            return line, 1.0
        self._seconds_shown[line] += seconds
        left = min((READING_SECONDS + FADE_SECONDS - self._seconds_shown[line]) / FADE_SECONDS, 1)
        opacity = round(left * FADE_STEPS) / FADE_STEPS
        return (line, opacity) if opacity > 0 else (line.rpartition(" · ")[2], 1.0)
