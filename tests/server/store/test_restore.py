import shutil
import zipfile
from itertools import count
from pathlib import Path

import pytest

from tests.worlds import configure, refused, running
from warpgarden_server.folder import WorldFolder
from warpgarden_server.store.backup.backups import back_up
from warpgarden_server.store.backup.restore import restore

pytestmark = pytest.mark.own_database

KIND = 'name = "{}"\nsolids = [{{ at = [0, 0.5, 0], size = [0.4, 1, 0.4] }}]\nparts = []'


class Killed(BaseException):
    pass


async def crashed_world(folder, name):
    """A world with that name on each of its parts, whose item is still only in the database's log."""
    (live := folder.with_name(f"live-{name}")).joinpath("catalogue").mkdir(parents=True)
    configure(live, f'name = "{name}"\nbackups.minutes = 0')
    (live / f"catalogue/{name}.toml").write_text(KIND.format(name))
    (live / "plan.json").write_text(name)
    async with running(live) as world:
        await (await world.console()).place(name, (5, 0, 5))
        shutil.copytree(live, folder)
    assert (folder / "world.db-wal").stat().st_size
    return folder


async def names_in(folder):
    async with running(folder) as world:
        (item,) = (await world.console()).items.values()
        (kind,) = (folder / "catalogue").iterdir()
        return {item.kind, kind.stem, world.server.config.name, (folder / "plan.json").read_text()}


@pytest.mark.parametrize(("top", "slash"), [("", "/"), ("./", "/"), ("my world/", "/"), ("worlds/default/", "\\")])
async def test_a_zip_of_a_worlds_folder_is_restored_with_its_log(tmp_path, top, slash):
    source, target = await crashed_world(tmp_path / "source", "new"), tmp_path / "target"
    with zipfile.ZipFile(file := tmp_path / "folder.zip", "w") as archive:
        for path in filter(Path.is_file, source.rglob("*")):
            archive.writestr(f"{top}{path.relative_to(source).as_posix()}".replace("/", slash), path.read_bytes())
        for extra in (".DS_Store", "._plan.json", "catalogue/._new.toml", "replaced-1/world.db", "../escaped.json"):
            archive.writestr(top + extra, b"\0\5\26\7")
        archive.writestr(f"__MACOSX/{top}._world.db", b"\0\5\26\7")
    assert restore(WorldFolder(target), file) is None
    assert {it.name for it in target.iterdir()} == {"catalogue", "plan.json", "server.lock", "world.db", "world.toml"}
    assert await names_in(target) == {"new"}


@pytest.mark.parametrize(
    ("names", "cause"),
    [(["a/world.db", "b/world.db"], "several worlds, such as a and b"), (["a/world.db"], "not a database")],
)
def test_a_zip_of_anything_but_one_world_is_refused(tmp_path, names, cause):
    with zipfile.ZipFile(file := tmp_path / "folder.zip", "w") as archive:
        for name in names:
            archive.writestr(name, "no database" * 100)
    with refused("invalid", cause):
        restore(WorldFolder(tmp_path / "target"), file)
    assert not list((tmp_path / "target").iterdir())


async def test_a_restore_that_is_cut_off_at_any_move_leaves_the_old_world_or_the_new(tmp_path, monkeypatch):
    old, found = await crashed_world(tmp_path / "old", "old"), []
    back_up(WorldFolder(await crashed_world(tmp_path / "new", "new")), file := tmp_path / "new.zip")

    def is_cut_off(folder, moves):
        made, rename = count(), Path.rename

        def move(path, target):
            if next(made) == moves:
                raise Killed
            return rename(path, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "rename", move)
            try:
                restore(WorldFolder(folder), file)
            except Killed:
                return True
        return False

    while is_cut_off(folder := shutil.copytree(old, tmp_path / str(len(found))), len(found)):
        found.append(await names_in(folder))
        assert not list(folder.glob("restoring-*"))
        for aside in folder.glob("replaced-*"):
            assert await names_in(aside) == {"old"}
    assert len(found) > 8 and found == [{"old"}] + [{"new"}] * (len(found) - 1)


async def test_a_layout_in_a_subfolder_comes_back_and_leaves_its_neighbours_alone(folder, tmp_path):
    async with running(folder):
        pass
    configure(folder, 'zones.yard = { kind = "room", layout = "plans/old/yard.json" }')
    (plans := folder / "plans/old").mkdir(parents=True)
    for name in ("yard.json", "keys.json"):
        (plans / name).write_text("then")
    back_up(WorldFolder(folder), file := tmp_path / "world.zip")
    with zipfile.ZipFile(file) as archive:
        assert [it for it in archive.namelist() if "/" in it] == ["plans/old/yard.json"]
    for name in ("yard.json", "keys.json"):
        (plans / name).write_text("now")
    aside = restore(WorldFolder(folder), file)
    assert {it.name: it.read_text() for it in plans.iterdir()} == {"yard.json": "then", "keys.json": "now"}
    assert (aside / "plans/old/yard.json").read_text() == "now" and not list(folder.glob("restoring-*"))
