"""Making work that keeps taking too long sit some turns out, so that it slows nothing else."""

from typing import Final, final

MAX_SECONDS: Final = 0.5


@final
class Overtime:
    """The seconds by which some work has taken longer than its `share` of each turn."""

    def __init__(self, share: float) -> None:
        self._share, self._seconds = share, 0.0

    def sits_out(self) -> bool:
        """Ask once a turn. A turn that is missed pays a share back."""
        if self._seconds <= MAX_SECONDS:
            return False
        self._seconds -= self._share
        return True

    def charge(self, seconds: float) -> None:
        self._seconds = max(self._seconds + seconds - self._share, 0.0)
