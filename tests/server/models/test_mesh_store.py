from contextlib import closing

import pytest

from tests.models import box_mesh
from tests.worlds import refused
from warpgarden_server.folder import WorldFolder
from warpgarden_server.store import meshes
from warpgarden_server.store.models import ModelStore, StoredKind
from warpgarden_server.store.sqlite import SqliteFile
from warpgarden_shared.models.kinds import ModelSettings, kind_of
from warpgarden_shared.models.mesh import pack

BOX = box_mesh()


@pytest.fixture
def file(folder):
    with closing(SqliteFile(WorldFolder(folder))) as file:
        yield file


def make_model(file, name, hash):
    settings = ModelSettings(name)
    ModelStore(file).put(StoredKind(kind_of(hash, BOX, settings), None), settings, "ada", 0)


def test_a_draft_expires_unless_a_model_has_it(file, monkeypatch):
    store = meshes.MeshStore(file)
    draft, used = store.put(b"draft", "ada"), store.put(large := bytes(range(250)) * 2000, "ada")
    make_model(file, "teapot", used)
    make_model(file, "kettle", used)
    store.tidy()
    assert store.read(draft) == b"draft"
    monkeypatch.setattr(meshes, "DRAFT_SECONDS", -1)
    ModelStore(file).remove(["teapot"])
    store.tidy()
    assert store.read(used) == large and store.size(draft) is None
    with refused("not_found"):
        make_model(file, "kettle", draft)
    store.tidy()
    assert store.size(used) == 500_000
    ModelStore(file).remove(["kettle"])
    store.tidy()
    with refused("not_found"):
        store.piece(used, 0)


def test_a_player_s_oldest_drafts_make_room_for_their_next(file, monkeypatch):
    monkeypatch.setattr(meshes, "MAX_OWN_DRAFT_BYTES", 8)
    store = meshes.MeshStore(file)
    make_model(file, "teapot", used := store.put(b"used", "ada"))
    hashes = [used, store.put(b"bobs", "bob"), *(store.put(it, "ada") for it in (b"1111", b"2222", b"3333"))]
    assert [store.size(it) for it in hashes] == [4, 4, None, 4, 4]


async def test_a_draft_that_has_gone_is_sent_again_by_whoever_has_seen_it(world, monkeypatch):
    monkeypatch.setattr(meshes, "MAX_OWN_DRAFTS", 1)
    host = await world.console()
    await host.meshes.fetch(first := await host.upload_mesh(pack(BOX)))
    await host.upload_mesh(pack(box_mesh((1, 0.5, 1))))
    assert await world.server.model_files.size(first) is None
    assert (await host.add_mesh(first, ModelSettings("idol"))).hash == first
