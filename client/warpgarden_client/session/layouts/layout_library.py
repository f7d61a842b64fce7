"""Adding to the player's folder of layouts, and renaming and deleting there. Nothing here overwrites a file."""

import re
from itertools import count
from pathlib import Path

from warpgarden_assets.lookup import in_any_case
from warpgarden_shared.building import layout_code, layout_file, layout_models
from warpgarden_shared.errors import Refused

from ..saves import MAX_NAME_LENGTH, write_whole
from . import layout_files


def free_path(name: str, folder: Path | None = None) -> Path:
    """A file that is not there yet, with as much of any name as a file's can have."""
    try:
        stem = layout_files.named(re.sub(r'[/\\:*?"<>|]', " ", name).strip(". ")[: MAX_NAME_LENGTH - 4]).stem
    except Refused:
        stem = "layout"
    names = (f"{stem}.json" if number == 1 else f"{stem} {number}.json" for number in count(1))
    paths = (in_any_case((folder or layout_files.folder()) / it) for it in names)
    return next(path for path in paths if not path.exists())


def add(name: str, data: bytes) -> Path:
    """Keep a layout that came from elsewhere, unless the very same file is there already."""
    try:
        layout_file.parse(data)
    except Refused as refusal:
        raise refusal.about(name[:MAX_NAME_LENGTH]) from None
    for path in layout_files.saved():
        if path.is_file() and path.stat().st_size == len(data) and layout_files.read_bytes(path) == data:
            return path
    write_whole(path := free_path(name), data)
    return path


def add_file(source: Path) -> Path:
    if source.exists() and not source.is_file():
        raise Refused("invalid", f"{source.name} is no file.", "Drop a layout's .json file.")
    return add(source.stem, layout_files.read_bytes(source))


def add_code(text: str) -> Path:
    return add(*layout_code.read_code(text))


def code_of(path: Path) -> tuple[str, list[str]]:
    """The code, and the names of the models that it has no room for."""
    file, left_out = layout_files.read_bytes(path), list[str]()
    if models := layout_files.read(path).models:
        file, left_out = layout_models.trimmed(layout_models.without_models(file), models, layout_code.MAX_MODEL_BYTES)
    return layout_code.code_of(path.stem, file), left_out


def rename(path: Path, name: str) -> Path:
    new = layout_files.named(name)
    if new != path and new.exists():
        raise Refused("name_taken", f"You have a layout called “{new.stem}” already.", "Choose another name.")
    return _move(path, new.with_name(f"{layout_files.stem(name).strip()}.json"))


def delete(path: Path) -> Path:
    """Move it to the folder `deleted`, and return where it is now."""
    return _move(path, free_path(path.stem, layout_files.folder() / "deleted"))


def restore(deleted: Path, name: str) -> Path:
    return _move(deleted, free_path(name))


def _move(path: Path, new: Path) -> Path:
    try:
        new.parent.mkdir(exist_ok=True)
        return path.rename(new)
    except OSError as error:
        raise Refused("storage", f"Cannot move {path}: {error.strerror}.", "Check the folder.") from None
