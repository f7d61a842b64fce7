import os
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.worlds import configure, refused, running
from warpgarden.options import world_folder
from warpgarden_client.session.saves import file_name
from warpgarden_server.folder import WorldFolder
from warpgarden_server.store.backup.backups import back_up
from warpgarden_server.store.backup.restore import restore


@pytest.fixture
async def backup(folder, tmp_path):
    async with running(folder):
        back_up(WorldFolder(folder), tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


@pytest.fixture
def share():
    """Wine takes a share for a folder of its own."""
    place = Path("Z:" + os.environ["WINEPREFIX"], "dosdevices/unc/nas/share")
    shutil.rmtree(place, ignore_errors=True)
    place.mkdir(parents=True)
    return Path(r"\\nas\share")


async def test_a_backup_and_a_world_may_be_on_a_network_share(world, folder, share):
    await (await world.join("ada")).place("chair", (5, 0, 5))
    back_up(WorldFolder(folder), share / "b #1.zip")
    restore(WorldFolder(share / "world"), share / "b #1.zip")
    async with running(share / "world") as copy:
        assert [item.kind for item in (await copy.console()).items.values()] == ["chair"]


@pytest.mark.parametrize("name", ["con", "NUL", "aux.old", "com1", "lpt² .x"])
def test_a_device_is_no_name_for_a_world_or_a_layout(name):
    with refused("invalid", "Windows keeps"):
        file_name(name, "world")


async def test_a_layout_is_neither_saved_to_a_device_nor_read_from_one(world, tmp_path):
    ada = await world.join("ada")
    device = tmp_path / "nul"
    for call, argument in ((ada.command, "/save nul"), (ada.save_layout, device), (ada.load_layout, device)):
        with refused("invalid", "Windows keeps"):
            await call(argument)


def test_the_commands_take_no_device_for_a_file(folder):
    with refused("invalid", "Windows keeps"):
        back_up(WorldFolder(folder), Path("nul"))
    with refused("invalid", "Windows keeps"):
        world_folder(folder / "aux")


def test_a_backup_that_holds_a_devices_name_is_refused(folder, backup):
    with zipfile.ZipFile(backup, "a") as archive:
        archive.writestr("catalogue/nul.toml", "")
    with refused("invalid", "nul.toml"):
        restore(WorldFolder(folder), backup)


def test_a_restore_with_the_database_open_says_so_and_changes_nothing(folder, backup):
    configure(folder, 'name = "later"')
    with closing(sqlite3.connect(folder / "world.db")) as db:
        db.execute("PRAGMA user_version")
        before = set(folder.iterdir())
        with refused("blocked", r"has .*world\.db open"):
            restore(WorldFolder(folder), backup)
        assert set(folder.iterdir()) == before
    assert restore(WorldFolder(folder), backup)
    assert "later" not in (folder / "world.toml").read_text()
