"""The record of what admins have done."""

import logging
from datetime import datetime
from pathlib import Path

from warpgarden_shared.text import plain

logger = logging.getLogger(__name__)

MAX_BYTES = 4 * 1024 * 1024  # a larger log becomes admin.log.1, in place of the one before


class AuditLog:
    def __init__(self, path: Path) -> None:
        self._path = path

    def write(self, action: str) -> None:
        line = plain(action)
        logger.info("Admin: %s", line)
        try:
            if self._path.exists() and self._path.stat().st_size > MAX_BYTES:
                self._path.replace(self._path.with_suffix(".log.1"))
            with self._path.open("a", encoding="utf-8") as log:
                print(datetime.now().astimezone().isoformat(" ", "seconds"), line, file=log)
        except OSError as error:  # moderating matters more than its record
            logger.error("Cannot write %s: %s", self._path, error.strerror)
