"""Showing a folder in the system's file manager."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from warpgarden_shared.errors import Refused

FAILURE_SECONDS = 2.0  # an opener that still runs after this long is the file manager itself


def show_folder(folder: Path) -> None:
    """It blocks, so it is not for the window's thread."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if sys.platform == "win32":
            os.startfile(folder)
        else:
            command = ["open" if sys.platform == "darwin" else "xdg-open", str(folder.absolute())]
            # A bundle puts its own libraries first, on which the system's programs may fail.
            environment = os.environ | {"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH_ORIG", "")}
            opener = subprocess.Popen(
                command, env=environment if hasattr(sys, "frozen") else None, stderr=subprocess.DEVNULL
            )
            threading.Thread(target=opener.wait, daemon=True).start()
            with suppress(subprocess.TimeoutExpired):
                if opener.wait(FAILURE_SECONDS):
                    raise Refused("storage", "No file manager could be opened.", f"Go to {folder}.")
    except OSError as error:
        raise Refused("storage", f"No file manager could be opened ({error.strerror}).", f"Go to {folder}.") from None
