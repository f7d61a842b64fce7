"""A layout takes its models to another world."""

import json

import pytest

from tests.models import add_box, noisy_mesh
from tests.worlds import configure, heard, refused, running
from warpgarden_client.session import saved_places
from warpgarden_client.session.layouts import layout_files, layout_library
from warpgarden_shared.building import layout_code, layout_file
from warpgarden_shared.models.kinds import ModelSettings
from warpgarden_shared.models.mesh import pack

BLUE = (0, 0, 255, 255)


@pytest.fixture
async def elsewhere(tmp_path):
    (folder := tmp_path / "elsewhere").mkdir()
    configure(folder, "")
    async with running(folder) as world:
        yield world


async def test_a_layout_brings_its_models_if_i_may_add_them(world, elsewhere, tmp_path):
    maker, file = await world.console(), tmp_path / "shrine.json"
    for name, x in (("idol", 3), ("urn", 6), ("unused", None)):
        await add_box(maker, name, 2, credit="By Ann")
        if x:
            await maker.place(name, (x, 0, 5))
    await maker.save_layout(file)
    assert [it["settings"]["name"] for it in json.loads(file.read_text())["models"]] == ["idol", "urn"]

    ada, host = await elsewhere.join("ada"), await elsewhere.console()
    theirs = await add_box(host, "idol", colour=BLUE)
    report = await ada.load_layout(file)
    assert report.unknown == ("idol_2", "urn") and "Only admins may add models" in str(report)
    await host.command("/visit moon")
    with refused("invalid", "layout of a room"):
        await host.load_layout(file)
    await host.command("/visit vault")
    report = await host.load_layout(file, dry_run=True)
    assert (report.unknown, report.models, await host.models()) == ((), "It brings the models idol_2, urn.", [theirs])

    await host.load_layout(file)
    assert (await host.load_layout(file)).kept == 2
    assert [(it.name, it.settings.credit) for it in await ada.models()][1:] == [("idol_2", "By Ann"), ("urn", "By Ann")]
    assert [ada.replica.zone.boxes(it)[0].half.y for it in ada.items.values()] == [1, 1]


def carried_by(layout):
    return [it.settings.name for it in layout.models]


async def house_of(maker, file):
    """Its mural packs to 260 kB."""
    await maker.add_mesh(await maker.upload_mesh(pack(noisy_mesh(256))), ModelSettings("mural"))
    await add_box(maker, "idol")
    await maker.place("mural", (5, 0, 5))
    await maker.place("idol", (3, 0, 5))
    await maker.save_layout(file)


async def test_what_has_no_room_for_a_model_says_that_it_leaves_it_out(world, tmp_path, monkeypatch):
    await house_of(host := await world.console(), file := tmp_path / "house.json")
    for room, kept, lost in ((1_000_000, ["idol", "mural"], []), (100_000, ["idol"], ["mural"])):
        monkeypatch.setattr(layout_code, "MAX_MODEL_BYTES", room)
        code, left_out = layout_library.code_of(file)
        coded = layout_file.parse(layout_code.read_code(code)[1])
        assert (carried_by(coded), left_out, coded.entries) == (kept, lost, layout_files.read(file).entries)
    monkeypatch.setattr("warpgarden_client.session.calls.carried_models.MAX_FILE_BYTES", 100_000)
    await host.save_layout(file)
    assert carried_by(layout_files.read(file)) == ["idol"] and "left out: mural" in heard(host)[-1]


async def test_a_house_in_the_gallery_keeps_its_models_however_large(world, elsewhere, tmp_path):
    await house_of(await world.console(), file := tmp_path / "house.json")
    ada, host, copy = await elsewhere.join("ada"), await elsewhere.console(), tmp_path / "copy.json"
    await add_box(host, "mural")
    await ada.save_from_gallery((await ada.share_layout(file)).id, copy)
    assert carried_by(layout_files.read(copy)) == ["idol"]
    assert "Only admins" in ada.sharing_note and "no room for mural_2," in ada.sharing_note

    await ada.save_from_gallery((await host.share_layout(file)).id, copy)
    assert host.sharing_note == "It brings the models idol, mural_2."
    assert [it.mesh for it in layout_files.read(copy).models] == [it.mesh for it in layout_files.read(file).models]
    assert sorted([ada.items[id].kind for id in await ada.stamp_layout(copy, (-6, 0, 3))]) == ["idol", "mural_2"]


async def test_a_layout_in_world_toml_adds_its_models(world, tmp_path):
    (folder := tmp_path / "new").mkdir()
    await house_of(await world.console(), folder / "house.json")
    (folder / "world.toml").write_text('[zones.hall]\nkind = "room"\nsize = [40, 10, 40]\nlayout = "house.json"')
    for _ in range(2):
        async with running(folder) as new:
            ada = await new.join("ada")
            assert [it.name for it in await ada.models()] == sorted(it.kind for it in ada.items.values())
            assert (await ada.meshes.fetch(ada.replica.catalogue["mural"].mesh.hash)).layers.shape[1] == 256


async def test_my_home_comes_with_its_models(world, elsewhere):
    ada = await world.join("ada")
    await add_box(await world.console(), "idol", 0.5)
    await ada.command("/room den")
    await ada.place("idol", (2, 0, 2))
    await saved_places.save(ada)
    there = await elsewhere.join("ada")
    await elsewhere.order("/op ada")
    brought = await saved_places.bring(
        there, [it for it in saved_places.from_other_worlds(there)[0].places if "den" in it.zone]
    )
    assert not brought.refusals and [it.name for it in await there.models()] == ["idol"]


def test_a_file_with_something_else_under_that_key_is_still_read():
    layout = layout_file.parse(b'{"savePlace": [], "models": [{"mesh": 3}]}')
    assert (layout.models, layout.ignored) == ((), ("models",))
