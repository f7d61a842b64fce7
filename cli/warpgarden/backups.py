"""`backup` and `restore`."""

import signal
import sys

from warpgarden_server.store.backup import backups
from warpgarden_server.store.backup import restore as restoring

from . import options


def backup(file: options.File, world: options.World = None) -> None:
    """Copy a whole world into a zip file, also while it runs."""
    folder = options.world_folder(world)
    _clean_up_when_stopped()
    backups.back_up(folder, file)
    print(f"Backed up {folder.path} to {file}.")


def restore(file: options.File, world: options.World = None) -> None:
    """Put a backup, or a zip of a world's folder, in the place of a world that is not running."""
    folder = options.world_folder(world)
    _clean_up_when_stopped()
    aside = restoring.restore(folder, file)
    print(f"Restored {folder.path} from {file}." + (f" What was there is now in {aside}." if aside else ""))


def _clean_up_when_stopped() -> None:
    """Python's own answer to SIGTERM is to end at once, which would leave the draft."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
