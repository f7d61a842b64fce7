"""Models outlast the server: those that were added, and those that the catalogue's folder names."""

import pytest
from pytest import approx

from tests.models import add_box, write_block
from tests.worlds import refused, running
from warpgarden_server.folder import WorldFolder
from warpgarden_server.store.backup.backups import back_up
from warpgarden_server.store.backup.restore import restore


@pytest.mark.own_database
async def test_a_backup_holds_models_and_a_file_is_imported_only_once(folder, tmp_path, monkeypatch):
    write_block(folder / "catalogue" / "art" / "block.obj", (1, 0.5, 1))
    entry = 'name = "Plinth"\nmodel = "art/block.obj"\nheight = 1\nprice = 7\ncategory = "garden"\n'
    (folder / "catalogue" / "plinth.toml").write_text(entry)
    async with running(folder) as world:
        idol = await add_box(host := await world.console(), "idol", 2)
        with refused("forbidden", "catalogue folder"):
            await host.remove_model("plinth")
    back_up(WorldFolder(folder), tmp_path / "backup.zip")
    (copy := tmp_path / "copy").mkdir()
    restore(WorldFolder(copy), tmp_path / "backup.zip")

    monkeypatch.delattr("warpgarden_server.models.kind_files.import_model_now")
    async with running(copy) as world:
        ada = await world.join("ada")
        plinth = ada.replica.catalogue["plinth"]
        assert (plinth.price, plinth.category, plinth.solids[0].size) == (7, "garden", approx((2, 1, 2)))
        assert len((await ada.meshes.fetch(plinth.mesh.hash)).opaque) >= 12
        assert (await ada.models())[0] == idol
    (copy / "catalogue" / "plinth.toml").unlink()
    async with running(copy) as world:
        assert await (await world.console()).models() == [idol]


async def test_a_file_that_is_wrong_is_named(folder):
    async with running(folder) as world:
        await add_box(await world.console(), "idol")
    write_block(folder / "catalogue" / "block.obj")
    write_block(folder / "outside.obj")
    for model, cause in (("../outside.obj", "there is no ../outside.obj in"), ("block.obj", "belongs to the model")):
        (folder / "catalogue" / "idol.toml").write_text(f'name = "idol"\nmodel = "{model}"')
        with refused("not_found" if "outside" in model else "invalid", f"idol.toml: .*{cause}"):
            async with running(folder):
                pass
