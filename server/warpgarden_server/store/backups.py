"""A whole world as one zip file: making one, putting one back, and keeping the latest few."""

import asyncio
import logging
import os
import re
import shutil
import sqlite3
import time
import zipfile
import zlib
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from warpgarden_shared.errors import Refused

from ..config import Backups
from ..folder import WorldFolder
from .schema import MIGRATIONS
from .sqlite import Damaged, SqliteFile, checked_version, damage_report, reading

logger = logging.getLogger(__name__)

CHECKED_AT_START_BYTES = 32 * 1024 * 1024  # a larger one would hold up the start; each backup checks it
_DRAFT = ".draft-"
# Layouts go in too, since world.toml may name one that is yet to be loaded.
_MEMBER = re.compile(r"world\.db|world\.toml|catalogue/[^/\\:]+\.toml|(?!console\.json)[^/\\:]+\.json")


def check_before_start(folder: WorldFolder) -> None:
    """Refuse a database that is damaged or lost, and keep a copy of one that is about to be migrated."""
    size = folder.database.stat().st_size if folder.database.exists() else 0
    try:
        if not size and folder.newest_backup():
            raise Damaged("it is missing or empty; to start anew, remove the backups too")
        version = size and checked_version(
            folder.database, thoroughly=size < CHECKED_AT_START_BYTES or folder.suspect.exists()
        )
        folder.suspect.unlink(missing_ok=True)
        for draft in folder.backups.glob(f"{_DRAFT}*"):  # left by a server that was killed
            shutil.rmtree(draft, ignore_errors=True)
        if 0 < version < len(MIGRATIONS):
            _write(folder, folder.backups / f"before-upgrade-from-{version}.zip")
    except Damaged as damage:
        raise damage_report(folder, damage) from None


def back_up(folder: WorldFolder, target: Path) -> None:
    """Copy a world as it is at one instant, whether or not it is running."""
    if not folder.database.exists():
        raise Refused("not_found", f"There is no world in {folder.path}.", "Check --world.")
    if target.is_dir() or (target.exists() and target.stat().st_size and not _is_backup(target)):
        raise Refused("blocked", f"{target} is there already, and is no backup.", "Choose another name.")
    try:
        _write(folder, target)
    except Damaged as damage:
        raise damage_report(folder, damage) from None
    except sqlite3.Error as error:
        raise Refused("storage", f"Cannot copy {folder.database}: {error}.", "Check the disk's free space.") from None


def restore(folder: WorldFolder, source: Path) -> Path | None:
    """Put a backup in a world's place. Returns where what it replaced has been moved."""
    with source.open("rb") as file, TemporaryDirectory(prefix=".", dir=_made(folder.path)) as temporary:
        draft = WorldFolder(Path(temporary))
        try:
            with zipfile.ZipFile(file) as archive:
                archive.extractall(draft.path, [it for it in archive.namelist() if _MEMBER.fullmatch(it)])
            if not (draft.database.exists() and checked_version(draft.database, thoroughly=True)):
                raise Damaged("it holds no world")
        except (zipfile.BadZipFile, zlib.error, EOFError, Damaged) as error:
            raise Refused("invalid", f"{source} is not a whole backup ({error}).", "Choose another.") from None
        with folder.locked():
            incoming = list(draft.path.iterdir())
            names = {"world.db", "world.db-wal", "world.db-shm", "world.toml", "catalogue"}
            old = [path for name in names | {it.name for it in incoming} if (path := folder.path / name).exists()]
            aside = None
            for path in old:
                aside = aside or Path(mkdtemp(prefix=time.strftime("replaced-%Y%m%d-%H%M%S-"), dir=folder.path))
                path.rename(aside / path.name)
            for path in incoming:
                path.rename(folder.path / path.name)
    return aside


async def keep_backups(folder: WorldFolder, file: SqliteFile, config: Backups, *, is_new: bool) -> None:
    """Back up when the newest is due, and from then on whenever it is due and something has changed."""
    interval, newest, saved = config.minutes * 60, folder.newest_backup(), None
    age = time.time() - newest.stat().st_mtime if newest else 0 if is_new else interval
    while interval:
        await asyncio.sleep(min(interval - age, interval))
        age = 0
        if (changes := await asyncio.to_thread(lambda: file.changes)) == saved:
            continue
        try:
            await asyncio.to_thread(_rotate, folder, config.keep)
            saved = changes
        except Damaged as damage:
            file.give_up(damage)
            return
        except (OSError, sqlite3.Error) as error:
            logger.error("No backup was made: %s", error)


def _rotate(folder: WorldFolder, keep: int) -> None:
    _write(folder, folder.backups / time.strftime("world-%Y%m%d-%H%M%S.zip", time.gmtime()))
    for old in sorted(folder.backups.glob("world-????????-??????.zip"))[:-keep]:
        old.unlink()


def _write(folder: WorldFolder, target: Path) -> None:
    with TemporaryDirectory(prefix=_DRAFT, dir=_made(target.parent)) as temporary:
        copy, draft = Path(temporary, "world.db"), Path(temporary, "draft.zip")
        with reading(folder.database) as db, closing(sqlite3.connect(copy)) as copied:
            db.backup(copied)
            copied.execute("PRAGMA journal_mode = DELETE")  # so that it is one file
        if not checked_version(copy, thoroughly=True):
            raise Damaged("it holds no world")
        draft.touch(mode=0o600)  # it holds the players' addresses
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.write(copy, copy.name)
            for path in (folder.config, *folder.path.glob("*.json"), *folder.catalogue.glob("*.toml")):
                if path.is_file() and _MEMBER.fullmatch(name := path.relative_to(folder.path).as_posix()):
                    archive.write(path, name)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)


def _is_backup(path: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return "world.db" in archive.namelist()
    return False


def _made(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder
