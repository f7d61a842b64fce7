"""Putting a backup in a world's place, so that a kill at any point leaves the old world or the new.

The new files are unpacked and checked in a draft. One rename, to `restoring-…`, commits to them. From then on, whoever
next opens the world finishes moving them in.

PostgreSQL takes its part in one transaction, just before that rename. A kill between the two leaves the new world with
the old world.toml, layouts and kinds, until the restore is run again.
"""

import lzma
import os
import re
import secrets
import shutil
import sqlite3
import sys
import time
import tomllib
import zipfile
import zlib
from contextlib import closing, suppress
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from warpgarden_shared.errors import Refused
from warpgarden_shared.file_names import refuse_devices

from ...cluster_config import ClusterConfig, with_cluster
from ...config import DEFAULT_TEXT, read_cluster
from ...folder import WorldFolder
from ..sqlite import Damaged, checked_version
from .disk import flush_to_disk
from .drafts import draft_in

MODEL_FILE_TYPES = ("glb", "gltf", "bin", "obj", "mtl", "zip", "png", "jpg", "jpeg", "webp", "tga", "bmp", "gif")
_NAME = r"[^./\\:][^/\\:]*"
# Layouts are part of a world, since world.toml may name one that is yet to be loaded.
MEMBER = re.compile(
    rf"(?P<own>world\.(db|db-wal|toml))|catalogue/{_NAME}\.toml|(?!console\.json){_NAME}\.json"
    rf"|catalogue/({_NAME}/)*{_NAME}\.({'|'.join(MODEL_FILE_TYPES)})",
    re.IGNORECASE,
)
# A subfolder may hold anything, such as a certificate's keys. So of its files, only the layouts in use are taken.
_IN_SUBFOLDER = re.compile(rf"(?!restoring-)[^./\\:]+/({_NAME}/)*{_NAME}")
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
            incoming = folder.path / f"{_COMMITTED}{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}"
            cluster = read_cluster(folder.config)  # which decides where the world goes, whatever the zip says
            _set_cluster(WorldFolder(draft).config, cluster)
            if url := cluster.database_url:
                _fill_postgres(url, folder, WorldFolder(draft), _aside(incoming))
            return _move_in(folder, draft.rename(incoming))


def finish_restore(folder: WorldFolder) -> None:
    """Complete a restore that was cut off, if there is one. It comes before any of the world's files is read."""
    if _unfinished(folder):
        with folder.locked():
            _finish_any(folder)


def layouts_in_subfolders(config: Path) -> set[str]:
    """Those that a world.toml names, from the world's folder. One that cannot be read names none."""
    try:
        zones = tomllib.loads(config.read_text(encoding="utf-8-sig"))["zones"].values()
        names = {PurePosixPath(it["layout"].replace("\\", "/")).as_posix() for it in zones if "layout" in it}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return set()
    return set(filter(_IN_SUBFOLDER.fullmatch, names))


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
        files = _files(archive)
        for name, member in files.items():
            if match := MEMBER.fullmatch(name):
                name = name.lower() if match["own"] else re.sub("(?i)^catalogue/", "catalogue/", name)
                _extract(archive, member, draft, name)
        for name in layouts_in_subfolders(draft.config) & files.keys():
            _extract(archive, files[name], draft, name)
    # The latest edits of a server that was running, or was killed, are still in its log. This moves them in.
    with closing(sqlite3.connect(draft.database)) as db:
        db.execute("PRAGMA journal_mode = DELETE")
    if not checked_version(draft.database, thoroughly=True):
        raise Damaged("it holds no world")


def _set_cluster(config: Path, cluster: ClusterConfig) -> None:
    text = with_cluster(config.read_bytes(), cluster)
    if cluster.database:
        config.chmod(0o600)  # it may hold a password
    with config.open("wb") as file:
        file.write(text)
        flush_to_disk(file)


def _fill_postgres(url: str, folder: WorldFolder, draft: WorldFolder, aside: Path) -> None:
    """What it held is kept as a world.db among the replaced files."""
    from ..postgres.database import Postgres

    with closing(Postgres(url)) as database:
        database.claim()
        aside.mkdir(mode=0o700)
        if database.version:
            database.copy_to(aside / "world.db")
            with (aside / "world.db").open("r+b") as file:
                flush_to_disk(file)
        try:
            database.replace_with(draft.database)
        except sqlite3.Error as error:
            raise Refused("invalid", f"That is not a whole backup ({error}).", "Choose another.") from None
    draft.database.unlink()
    for old in _replaced_by(folder, Path("world.db")):  # the folder's own, from before the world was moved
        _move(old, (aside / "sqlite" if database.version else aside) / old.name)
    with suppress(OSError):
        aside.rmdir()  # if nothing was replaced


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, draft: WorldFolder, name: str) -> None:
    refuse_devices(*name.split("/"))
    (draft.path / name).parent.mkdir(parents=True, exist_ok=True)
    with archive.open(member) as packed, (draft.path / name).open("wb") as unpacked:
        shutil.copyfileobj(packed, unpacked)
        flush_to_disk(unpacked)


def _files(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The files in the world's folder, by their names there. That may be at any depth of the zip."""
    paths = {PurePosixPath(it.filename.replace("\\", "/")): it for it in archive.infolist() if not it.is_dir()}
    folders = {path.parent for path in paths if path.name.lower() == "world.db"}
    tops = sorted(folder for folder in folders if folders.isdisjoint(folder.parents))  # not those in replaced-…
    if len(tops) != 1:
        raise Damaged(f"it holds several worlds, such as {tops[0]} and {tops[1]}" if tops else "it holds no world.db")
    return {str(path.relative_to(tops[0])): it for path, it in paths.items() if path.is_relative_to(tops[0])}


def _arrivals(incoming: Path) -> list[Path]:
    """What is moved in, from its folder. The catalogue goes whole, but other subfolders keep what else they hold."""
    layouts = (path for path in incoming.glob("*/**/*") if path.is_file())
    whole = (path for path in incoming.iterdir() if path.is_file() or path.name == "catalogue")
    paths = (path.relative_to(incoming) for path in (*whole, *layouts))
    return sorted(path for path in paths if Path("catalogue") not in path.parents)


def _replaced_by(folder: WorldFolder, new: Path) -> list[Path]:
    olds = [folder.config if new == Path("world.toml") else folder.path / new]
    if new == Path("world.db"):
        olds += [folder.path / f"world.db{log}" for log in ("-wal", "-shm", "-journal")]
    return list(filter(os.path.lexists, olds))


def _check_closed(folder: WorldFolder, incoming: Path) -> None:
    """Windows moves no file that is open, not even to its own name, so that finds out before anything has changed."""
    if sys.platform == "win32":
        for old in (it for new in _arrivals(incoming) for it in _replaced_by(folder, new)):
            for path in (old, *old.glob("*")):
                try:
                    path.rename(path)
                except PermissionError as error:
                    if error.winerror != SHARING_VIOLATION:
                        raise
                    raise Refused("blocked", f"Another program has {path} open.", "Close it, and try again.") from None


def _move_in(folder: WorldFolder, incoming: Path) -> Path | None:
    """Can be run again from any point: while a file is still in `incoming`, its namesake outside is the old one."""
    aside = _aside(incoming)
    for new in _arrivals(incoming):
        for old in _replaced_by(folder, new):
            aside.mkdir(mode=0o700, exist_ok=True)
            _move(old, aside / old.relative_to(folder.path))
        _move(incoming / new, folder.path / new)
    for empty in sorted(incoming.rglob("*"), reverse=True):
        empty.rmdir()
    incoming.rmdir()
    return aside if aside.exists() else None


def _aside(incoming: Path) -> Path:
    return incoming.with_name(incoming.name.replace(_COMMITTED, "replaced-"))


def _move(path: Path, to: Path) -> None:
    to.parent.mkdir(parents=True, exist_ok=True)
    path.rename(to)
