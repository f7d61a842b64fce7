import asyncio
import os
import signal
import subprocess
import sys
import time

import pytest

from tests.processes import PATIENCE, environment
from tests.worlds import configure, running, until
from warpgarden_server.config import Backups
from warpgarden_server.folder import WorldFolder
from warpgarden_server.store.backup import backups
from warpgarden_server.store.backup.drafts import draft_in

pytestmark = pytest.mark.own_database

DAY = 86_400
# The command, which is sent a signal as it starts on the zip's first file.
SIGNALLED = """
import os, sys, zipfile
from warpgarden.main import main
number = int(sys.argv.pop(1))
zipfile.ZipFile.open = lambda *_, **__: os.kill(os.getpid(), number)
main()
"""


@pytest.fixture
async def stopped(folder):
    async with running(folder):
        pass
    (folder / "backups").mkdir(exist_ok=True)
    return WorldFolder(folder)


def dated(folder, days):
    date = time.time() + days * DAY
    (path := folder.backups / time.strftime("world-%Y%m%d-%H%M%S.zip", time.gmtime(date))).touch()
    os.utime(path, (date, date))
    return path


def signalled(number, *arguments):
    command = [sys.executable, "-c", SIGNALLED, str(int(number)), *arguments]
    assert subprocess.run(command, env=environment(), timeout=PATIENCE).returncode in (-number, 128 + number)


@pytest.mark.parametrize("keep", [1, 2, 3])
async def test_backups_dated_ahead_neither_put_off_a_new_one_nor_push_it_out(stopped, keep):
    configure(stopped.path, f"backups = {{ minutes = 600, keep = {keep} }}")
    others = [dated(stopped, days) for days in (-1, 366, 365)]
    (mine := stopped.backups / "world-birthday-before.zip").touch()
    os.utime(mine, (0, 0))
    async with running(stopped.path):
        await until(lambda: not any(path.exists() for path in others[keep - 1 :]))
    (made,) = set(stopped.backups.glob("*.zip")) - {mine, *others}
    assert stopped.newest_backup() == made and all(path.exists() for path in (mine, *others[: keep - 1]))


def test_the_newest_backup_is_told_by_its_name_once_copying_has_changed_the_dates(stopped):
    newer, older = dated(stopped, -1), dated(stopped, -2)
    older.touch()
    assert stopped.newest_backup() == newer


async def test_a_full_disk_is_logged_and_tried_again_and_any_other_error_is_raised(stopped, monkeypatch, caplog):
    errors = [OSError("disk full"), ZeroDivisionError()]

    def fail(*_):
        raise errors.pop(0)

    monkeypatch.setattr(backups, "_write", fail)
    file, health = type("File", (), {"changes": 1}), []
    with pytest.raises(ZeroDivisionError):
        await asyncio.wait_for(
            backups.keep_backups(stopped, None, file, Backups(minutes=0.0001), health.append, is_new=False), PATIENCE
        )
    assert "No backup was made: disk full" in caplog.text and health == [False]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signals")
async def test_what_a_killed_command_leaves_is_in_sight_and_goes_with_the_next(stopped, tmp_path):
    (target := tmp_path / "target").mkdir()
    signalled(signal.SIGTERM, "backup", target / "a.zip", "--world", stopped.path)
    assert not list(target.iterdir())
    signalled(signal.SIGKILL, "backup", target / "a.zip", "--world", stopped.path)
    assert [path.name[:21] for path in target.iterdir()] == ["warpgarden-unfinished"]
    backups.back_up(stopped, target / "b.zip")
    assert list(target.iterdir()) == [target / "b.zip"]

    signalled(signal.SIGKILL, "backup", stopped.backups / "a.zip", "--world", stopped.path)
    signalled(signal.SIGKILL, "restore", target / "b.zip", "--world", stopped.path)
    assert len(list(stopped.path.rglob("*unfinished*"))) == 2
    configure(stopped.path, "backups.minutes = 0")
    async with running(stopped.path):
        assert not list(stopped.path.rglob("*unfinished*"))


def test_the_draft_of_a_backup_that_is_under_way_is_left_alone(stopped):
    with draft_in(stopped.backups) as draft:
        backups.back_up(stopped, stopped.backups / "other.zip")
        assert draft.exists()
