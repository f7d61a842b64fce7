"""Where a player's own files are, and writing one."""

import os
import secrets
from pathlib import Path

import platformdirs

from warpgarden_shared.errors import Refused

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
    return name


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one move, so that it is always either the old one or the new."""
    target = path.resolve()
    draft = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Refused(
            "storage", f"Cannot write {path}: {error.strerror}.", "Check the path and its permissions."
        ) from None
