from contextlib import closing

import pytest

from tests.worlds import refused
from warpgarden_server.folder import WorldFolder
from warpgarden_server.store import meshes
from warpgarden_server.store.sqlite import SqliteFile


@pytest.fixture
def store(folder):
    with closing(SqliteFile(WorldFolder(folder))) as file:
        yield meshes.MeshStore(file)


def test_a_draft_expires_unless_something_uses_it(store, monkeypatch):
    draft, used = store.put(b"draft", "ada"), store.put(large := bytes(range(250)) * 2000, "ada")
    store.use("kind:teapot", used)
    store.use("hat:bob", used)
    store.tidy()
    assert store.read(draft) == b"draft"
    monkeypatch.setattr(meshes, "DRAFT_SECONDS", -1)
    store.use("kind:teapot", None)
    store.tidy()
    assert store.read(used) == large and store.size(draft) is None
    with refused("not_found"):
        store.use("hat:bob", draft)
    store.tidy()
    assert store.size(used) == 500_000
    store.use("hat:bob", None)
    store.tidy()
    with refused("not_found"):
        store.piece(used, 0)


def test_a_player_s_oldest_drafts_make_room_for_their_next(store, monkeypatch):
    monkeypatch.setattr(meshes, "MAX_OWN_DRAFT_BYTES", 8)
    store.use("kind:teapot", used := store.put(b"used", "ada"))
    hashes = [used, store.put(b"bobs", "bob"), *(store.put(it, "ada") for it in (b"1111", b"2222", b"3333"))]
    assert [store.size(it) for it in hashes] == [4, 4, None, 4, 4]
