"""Layout files on the player's own machine."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from warpgarden_shared import layout
from warpgarden_shared.refusal import Refused

from .saves import saves_folder

MAX_NAME_LENGTH = 60


def named(name: str) -> Path:
    """The file of `/save NAME`, which can never be outside the layouts folder."""
    stem = name.strip().removesuffix(".json")
    forbidden = any(char in '/\\:*?"<>|' for char in stem) or not stem.isprintable()
    if forbidden or stem.startswith(".") or not 0 < len(stem) <= MAX_NAME_LENGTH:
        raise Refused(
            "invalid",
            f'Give a layout name of 1 to {MAX_NAME_LENGTH} characters, with no / \\ : * ? " < > | or leading dot.',
        )
    return saves_folder() / "layouts" / f"{stem}.json"


def saved() -> list[Path]:
    return sorted((saves_folder() / "layouts").glob("[!.]*.json"), key=lambda path: path.name.casefold())


@contextmanager
def about(path: Path) -> Iterator[None]:
    """Name the file in any refusal."""
    try:
        yield
    except Refused as refusal:
        raise Refused(refusal.code, f"{path}: {refusal}") from None


def read(path: Path) -> layout.Layout:
    try:
        with path.open("rb") as file:
            data = file.read(layout.MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise Refused("not_found", f"There is no layout {path}. Check its name.") from None
    except OSError as error:
        raise Refused("storage", f"Cannot read {path}: {error.strerror}. Check the path.") from None
    with about(path):
        return layout.parse(data)


def write(path: Path, data: bytes) -> None:
    """Replace the file in one move, so that it is always either the old layout or the new."""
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
        raise Refused("storage", f"Cannot write {path}: {error.strerror}. Choose another place.") from None
