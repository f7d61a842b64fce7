"""What all the nodes of a cluster must agree on."""

import shutil

import warpgarden_assets
from tests.worlds import configure, refused
from warpgarden_server.cluster.terms import terms_of
from warpgarden_server.config import read_config
from warpgarden_server.folder import WorldFolder

CLUSTER = 'cluster = { database = "postgresql:///garden", nats = "nats://127.0.0.1" }'


def settings_in(path):
    return terms_of(read_config(path / "world.toml"), WorldFolder(path)).settings


def test_the_kinds_count_however_they_were_saved(folder, tmp_path, monkeypatch):
    configure(folder, CLUSTER)
    (catalogue := folder / "catalogue").mkdir()
    (catalogue / "stool.toml").write_bytes(b'name = "stool"\nprice = 5\n')
    before = settings_in(folder)

    def differences():
        return [key for key, value in settings_in(folder).items() if value != before.get(key)]

    (catalogue / "stool.toml").write_bytes(b'\xef\xbb\xbfname = "stool"\r\nprice = 5')
    (catalogue / "Thumbs.db").touch()
    assert differences() == []
    (catalogue / "stool.toml").write_bytes(b'name = "stool"\nprice = 6\n')
    assert differences() == ["the checksum of catalogue/stool.toml"]
    shutil.copytree(warpgarden_assets.FOLDER / "catalogue", tmp_path / "later/catalogue")
    monkeypatch.setattr(warpgarden_assets, "FOLDER", tmp_path / "later")
    assert len(differences()) == 1
    next((tmp_path / "later/catalogue").glob("*.toml")).unlink()
    assert "the checksum of the built-in kinds" in differences()


def test_nats_is_no_use_without_postgresql(folder):
    configure(folder, 'cluster.nats = "nats://127.0.0.1"')
    with refused("invalid", "needs PostgreSQL as well"):
        settings_in(folder)


def test_a_mistake_on_the_line_of_a_token_does_not_quote_the_token(folder):
    configure(folder, 'cluster.nats = "nats://marlinspike@127.0.0.1" oops')
    with refused("invalid", r"nats://\*\*\*@127"):
        settings_in(folder)
