"""A whole world as one zip file: making one, and keeping the latest few."""

import asyncio
import logging
import shutil
import sqlite3
import time
import zipfile
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from warpgarden_assets.lookup import in_any_case, with_extension
from warpgarden_shared.errors import Refused
from warpgarden_shared.file_names import refuse_devices

from ...cluster_config import ClusterConfig, with_cluster
from ...config import Backups, read_cluster
from ...folder import AUTOMATIC_NAME, WorldFolder
from ..database import Database
from ..schema import MIGRATIONS
from ..sqlite import Damaged, SqliteFile, checked_version, damage_report, reading
from .disk import flush_to_disk
from .drafts import clear_drafts, draft_in
from .restore import MEMBER, finish_restore, layouts_in_subfolders

logger = logging.getLogger(__name__)

CHECKED_AT_START_BYTES = 32 * 1024 * 1024  # a larger one would hold up the start; each backup checks it


def check_before_start(folder: WorldFolder) -> None:
    """Refuse an SQLite file that is damaged or lost."""
    size = folder.database.stat().st_size if folder.database.exists() else 0
    try:
        if not size and folder.newest_backup():
            raise Damaged("it is missing or empty; to start anew, remove the backups too")
        version = size and checked_version(
            folder.database, thoroughly=size < CHECKED_AT_START_BYTES or folder.suspect.exists()
        )
        folder.suspect.unlink(missing_ok=True)
        prepare_start(folder, None, version)
    except Damaged as damage:
        raise damage_report(folder, damage) from None


def prepare_start(folder: WorldFolder, url: str | None, version: int) -> None:
    """Clear away unfinished backups, and keep a copy of a world that is about to be migrated."""
    clear_drafts(folder.path)
    clear_drafts(folder.backups)
    for draft in folder.backups.glob(".draft-*"):  # as Warpgarden 0.1 named them
        shutil.rmtree(draft, ignore_errors=True)
    if 0 < version < len(MIGRATIONS):
        _write(folder, url, folder.backups / f"before-upgrade-from-{version}.zip")


def back_up(folder: WorldFolder, target: Path) -> None:
    """Copy a world as it is at one instant, whether or not it is running."""
    refuse_devices(*target.parts)
    finish_restore(folder)
    url = read_cluster(folder.config).database_url
    if not (url or folder.database.exists()):
        raise Refused("not_found", f"There is no world in {folder.path}.", "Check --world.")
    if target.is_dir() or (target.exists() and target.stat().st_size and not _is_backup(target)):
        raise Refused("blocked", f"{target} is there already, and is no backup.", "Choose another name.")
    try:
        _write(folder, url, target)
    except Damaged as damage:
        raise damage_report(folder, damage) from None
    except sqlite3.Error as error:
        raise Refused("storage", f"Cannot copy {folder.database}: {error}.", "Check the disk's free space.") from None


async def keep_backups(
    folder: WorldFolder,
    url: str | None,
    database: Database,
    config: Backups,
    on_health: Callable[[bool], None],
    *,
    is_new: bool,
) -> None:
    """Back up when the newest is due, and from then on whenever it is due and something has changed.

    Trouble with the disk or the database is logged, and it tries again when the next is due. Other errors are raised.
    """
    interval, saved = config.minutes * 60, None
    ages = (backup.age for backup in folder.backups_by_age() if backup.age is not None)
    age = next(ages, 0 if is_new else interval)
    while interval:
        await asyncio.sleep(interval - age)
        age = 0
        if (changes := await asyncio.to_thread(lambda: database.changes)) == saved:
            continue
        try:
            await asyncio.to_thread(_rotate, folder, url, config.keep)
            saved = changes
            on_health(True)
        except Damaged as damage:
            if not isinstance(database, SqliteFile):
                raise
            database.give_up(damage)
            return
        except (OSError, sqlite3.Error, Refused) as error:
            logger.error("No backup was made: %s", error)
            on_health(False)


def _rotate(folder: WorldFolder, url: str | None, keep: int) -> None:
    _write(folder, url, made := folder.backups / f"{time.strftime(AUTOMATIC_NAME, time.gmtime())}.zip")
    others = [backup.path for backup in folder.backups_by_age() if backup.is_automatic and backup.path != made]
    for old in others[keep - 1 :]:
        old.unlink(missing_ok=True)


def _write(folder: WorldFolder, url: str | None, target: Path) -> None:
    with draft_in(target.parent) as temporary:
        copy, draft = temporary / "world.db", temporary / "draft.zip"
        _copy_database(folder, url, copy)
        if not checked_version(copy, thoroughly=True):
            raise Damaged("it holds no world")
        draft.touch(mode=0o600)  # it holds the players' addresses
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.write(copy, copy.name)
            layouts, kinds = with_extension(folder.path, ".json"), sorted(folder.catalogue.rglob("*"))
            if folder.config.is_file():
                archive.writestr(folder.config.name, with_cluster(folder.config.read_bytes(), ClusterConfig()))
            for path in (*layouts, *kinds):
                if path.is_file() and MEMBER.fullmatch(name := path.relative_to(folder.path).as_posix()):
                    archive.write(path, name)
            for name in sorted(layouts_in_subfolders(folder.config)):
                if (path := in_any_case(folder.path / name)).is_file():
                    archive.write(path, name)
        with draft.open("r+b") as file:
            flush_to_disk(file)
        draft.replace(target)


def _copy_database(folder: WorldFolder, url: str | None, copy: Path) -> None:
    if url:
        from ..postgres.database import Postgres

        with closing(Postgres(url)) as database:
            if not database.version:
                raise Refused("not_found", f"There is no world in {database.name}.", "Check its address.")
            database.copy_to(copy)
    else:
        with reading(folder.database) as db, closing(sqlite3.connect(copy)) as copied:
            db.backup(copied)
            copied.execute("PRAGMA journal_mode = DELETE")  # so that it is one file


def _is_backup(path: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return "world.db" in archive.namelist()
    return False
