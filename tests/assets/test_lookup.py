"""Every place that lists or looks up a file that people name."""

import json

import pytest

from tests.worlds import WORLD_TOML, running
from warpgarden_assets import catalogue_entries
from warpgarden_assets.lookup import in_any_case
from warpgarden_client.session.layouts import layout_files
from warpgarden_client.settings.settings import Preferences, read_settings
from warpgarden_server.folder import WorldFolder
from warpgarden_server.store.backup.backups import back_up
from warpgarden_server.store.backup.restore import restore

LANTERN = 'name = "lantern"\nsolids = [{ at = [0, 0.5, 0], size = [0.4, 1, 0.4] }]\nparts = []'
LAYOUT = json.dumps({"savePlace": [{"name": "lantern", "pos": {"x": 3, "y": 0, "z": 3}}]})


async def test_a_worlds_files_are_read_backed_up_and_restored_in_any_case(tmp_path):
    (folder := tmp_path / "first").joinpath("catalogue").mkdir(parents=True)
    (folder / "World.TOML").write_text(WORLD_TOML.replace("[zones.lab]", '[zones.lab]\nlayout = "room.json"'))
    (folder / "Room.JSON").write_text(LAYOUT)
    (folder / "catalogue/LANTERN.TOML").write_text(LANTERN)
    (folder / "catalogue/._LANTERN.TOML").write_bytes(b"\0\5\26\7")

    async def check(path):
        async with running(path) as world:
            ada = await world.join("ada")
            assert [item.kind for item in ada.items.values()] == ["lantern"] and "lantern" in ada.replica.catalogue
        assert "Room.JSON" in [it.name for it in path.iterdir()]

    await check(folder)
    back_up(WorldFolder(folder), folder / "backups/MINE.ZIP")
    restore(WorldFolder(tmp_path / "second"), WorldFolder(folder).newest_backup())
    await check(tmp_path / "second")


@pytest.mark.parametrize("typed", ["Room", "room", "Room.JSON", " room.json "])
def test_a_saved_layout_is_listed_and_found_in_any_case(saves, typed):
    (saves / "layouts/folder.json").mkdir(parents=True)
    (file := saves / "layouts/Room.JSON").write_text(LAYOUT)
    assert layout_files.saved() == [file] and layout_files.named(typed) == file


def test_settings_are_read_and_written_in_any_case(saves):
    saves.mkdir()
    (saves / "Settings.TOML").write_text("volume = 0.1")
    Preferences(read_settings()).change(minimap=False)
    assert (read_settings().volume, read_settings().minimap, len(list(saves.iterdir()))) == (0.1, False, 1)


def test_each_of_several_spellings_finds_its_own_file(tmp_path):
    for name in (names := ["ROOM.json", "room.JSON", "room.json"]):
        (tmp_path / name).write_text(name)
    assert all(in_any_case(tmp_path / name).samefile(tmp_path / name) for name in names)


def test_a_kind_that_notepad_saved_as_text_is_pointed_out(tmp_path, caplog):
    (tmp_path / "lantern.toml.txt").write_text(LANTERN)
    assert catalogue_entries(tmp_path) == catalogue_entries() and "lantern.toml.txt is not read" in caplog.text
