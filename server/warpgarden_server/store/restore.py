"""Putting a backup in a world's place, so that a kill at any point leaves the old world or the new.

The new files are unpacked and checked in a draft. One rename, to `restoring-…`, commits to them. From then on, whoever
next opens the world finishes moving them in.
"""

import lzma
import os
import re
import secrets
import shutil
import sqlite3
import sys
import time
import zipfile
import zlib
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from warpgarden_shared.errors import Refused
from warpgarden_shared.file_names import refuse_devices

from ..config import DEFAULT_TEXT
from ..folder import WorldFolder
from .disk import flush_to_disk
from .drafts import draft_in
from .sqlite import Damaged, checked_version

MODEL_FILE_TYPES = ("glb", "gltf", "bin", "obj", "mtl", "zip", "png", "jpg", "jpeg", "webp", "tga", "bmp", "gif")
_NAME = r"[^./\\:][^/\\:]*"
# Layouts are part of a world, since world.toml may name one that is yet to be loaded.
MEMBER = re.compile(
    rf"(?P<own>world\.(db|db-wal|toml))|catalogue/{_NAME}\.toml|(?!console\.json){_NAME}\.json"
    rf"|catalogue/({_NAME}/)*{_NAME}\.({'|'.join(MODEL_FILE_TYPES)})",
    re.IGNORECASE,
)
SHARING_VIOLATION = 32  # Windows' error for a file that another program has open
_COMMITTED = "restoring-"
# `zipfile` has no error of its own for a password or for a method of compression that it lacks.
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, UnicodeDecodeError)


def restore(folder: WorldFolder, source: Path) -> Path | None:
    """Restore a backup, or a zip of a world's folder. Returns where what it replaced has been moved."""
    refuse_devices(*source.parts)
    with source.open("rb") as file, draft_in(folder.path) as draft:
        try:
            _unpack(file, WorldFolder(draft))
        except (*_BAD_ZIP, Damaged, sqlite3.DatabaseError) as error:
            cause = "it has a password" if "password" in str(error) else error
            raise Refused("invalid", f"{source} is not a whole backup ({cause}).", "Choose another.") from None
        with folder.locked():
            _finish_any(folder)
            _check_closed(folder, draft)
            name = f"{_COMMITTED}{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}"
            return _move_in(folder, draft.rename(folder.path / name))


def finish_restore(folder: WorldFolder) -> None:
    """Complete a restore that was cut off, if there is one. It comes before any of the world's files is read."""
    if _unfinished(folder):
        with folder.locked():
            _finish_any(folder)


def _unfinished(folder: WorldFolder) -> list[Path]:
    return list(folder.path.glob(f"{_COMMITTED}{'[0-9]' * 8}-{'[0-9]' * 6}-{'[0-9a-f]' * 8}"))


def _finish_any(folder: WorldFolder) -> None:
    for incoming in _unfinished(folder):
        _move_in(folder, incoming)


def _unpack(file: BinaryIO, draft: WorldFolder) -> None:
    """Leave a whole world in the draft, with something to take the place of each of the old one's files."""
    draft.catalogue.mkdir()
    draft.config.write_text(DEFAULT_TEXT, encoding="utf-8")
    with zipfile.ZipFile(file) as archive:
        for name, member in _members(archive).items():
            refuse_devices(*name.split("/"))
            (draft.path / name).parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as packed, (draft.path / name).open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
                flush_to_disk(unpacked)
    # The latest edits of a server that was running, or was killed, are still in its log. This moves them in.
    with closing(sqlite3.connect(draft.database)) as db:
        db.execute("PRAGMA journal_mode = DELETE")
    if not checked_version(draft.database, thoroughly=True):
        raise Damaged("it holds no world")


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The world's files, by their names in its folder. That may be at any depth of the zip."""
    paths = {PurePosixPath(it.filename.replace("\\", "/")): it for it in archive.infolist() if not it.is_dir()}
    folders = {path.parent for path in paths if path.name.lower() == "world.db"}
    tops = sorted(folder for folder in folders if folders.isdisjoint(folder.parents))  # not those in replaced-…
    if len(tops) != 1:
        raise Damaged(f"it holds several worlds, such as {tops[0]} and {tops[1]}" if tops else "it holds no world.db")
    members = {}
    for path, member in paths.items():
        if path.is_relative_to(tops[0]) and (match := MEMBER.fullmatch(name := str(path.relative_to(tops[0])))):
            members[name.lower() if match["own"] else re.sub("(?i)^catalogue/", "catalogue/", name)] = member
    return members


def _replaced_by(folder: WorldFolder, new: Path) -> list[Path]:
    olds = [folder.config if new.name == "world.toml" else folder.path / new.name]
    if new.name == "world.db":
        olds += [folder.path / f"world.db{log}" for log in ("-wal", "-shm", "-journal")]
    return list(filter(os.path.lexists, olds))


def _check_closed(folder: WorldFolder, incoming: Path) -> None:
    """Windows moves no file that is open, not even to its own name, so that finds out before anything has changed."""
    if sys.platform == "win32":
        for old in (it for new in incoming.iterdir() for it in _replaced_by(folder, new)):
            for path in (old, *old.glob("*")):
                try:
                    path.rename(path)
                except PermissionError as error:
                    if error.winerror != SHARING_VIOLATION:
                        raise
                    raise Refused("blocked", f"Another program has {path} open.", "Close it, and try again.") from None


def _move_in(folder: WorldFolder, incoming: Path) -> Path | None:
    """Can be run again from any point: while a file is still in `incoming`, its namesake outside is the old one."""
    aside = incoming.with_name(incoming.name.replace(_COMMITTED, "replaced-"))
    for new in sorted(incoming.iterdir()):
        for old in _replaced_by(folder, new):
            aside.mkdir(mode=0o700, exist_ok=True)
            old.rename(aside / old.name)
        new.rename(folder.path / new.name)
    incoming.rmdir()
    return aside if aside.exists() else None
