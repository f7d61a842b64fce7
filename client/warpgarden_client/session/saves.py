"""Where a player's own files are."""

import os
from pathlib import Path

import platformdirs


def saves_folder() -> Path:
    return Path(os.environ.get("WARPGARDEN_SAVES") or platformdirs.user_data_dir("warpgarden", appauthor=False))
