"""Looking for worlds on this network without holding up the window."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from warpgarden_network.discovery import FoundWorld

logger = logging.getLogger(__name__)


class NearbyWorlds:
    """It looks until it is closed."""

    def __init__(self) -> None:
        self.worlds: Callable[[], list[FoundWorld]] = list
        self._closed = threading.Event()
        threading.Thread(target=self._look, name="finding", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _look(self) -> None:
        from warpgarden_network.discovery import finding_worlds  # here, since it is slow to import

        try:
            with finding_worlds() as self.worlds:
                self._closed.wait()
        except OSError as error:  # an address and a link still work
            logger.warning("Cannot look for worlds on this network: %s", error)
