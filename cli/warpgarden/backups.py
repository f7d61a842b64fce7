"""`backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from warpgarden_server.store import backups

from . import options

File = Annotated[Path, typer.Argument(metavar="FILE")]


def backup(file: File, world: options.World = None) -> None:
    """Copy a whole world into a zip file, also while it runs."""
    folder = options.world_folder(world)
    backups.back_up(folder, file)
    print(f"Backed up {folder.path} to {file}.")


def restore(file: File, world: options.World = None) -> None:
    """Put a backup in the place of a world that is not running."""
    folder = options.world_folder(world)
    aside = backups.restore(folder, file)
    print(f"Restored {folder.path} from {file}." + (f" What was there is now in {aside}." if aside else ""))
