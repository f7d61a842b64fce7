"""Where a player's own files are, and writing one."""

import os
import secrets
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from warpgarden_shared.errors import Refused
from warpgarden_shared.file_names import refuse_devices

MAX_NAME_LENGTH = 60


def saves_folder() -> Path:
    return Path(os.environ.get("WARPGARDEN_SAVES") or platformdirs.user_data_dir("warpgarden", appauthor=False))


def file_name(typed: str, what: str) -> str:
    """A name that can never lead out of its folder."""
    name = typed.strip()
    forbidden = any(char in '/\\:*?"<>|' for char in name) or not name.isprintable()
    if forbidden or name.startswith(".") or not 0 < len(name) <= MAX_NAME_LENGTH:
        rule = f'1 to {MAX_NAME_LENGTH} characters, with no / \\ : * ? " < > | or leading dot'
        raise Refused("invalid", f"Give a {what} name of {rule}.")
    refuse_devices(name)
    return name


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one move, so that it is always either the old one or the new."""
    refuse_devices(*path.parts)
    target = path.resolve()
    draft = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
                if sys.platform == "darwin":  # where that leaves it in the drive's cache
                    import fcntl

                    with suppress(OSError):  # not every file system can
                        fcntl.fcntl(file, fcntl.F_FULLFSYNC)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Refused(
            "storage", f"Cannot write {path}: {error.strerror}.", "Check the path and its permissions."
        ) from None
