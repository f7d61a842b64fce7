"""One server on PostgreSQL: moving in and out, outages, and what is kept secret."""

import asyncio
import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing

import psycopg
import pytest

from tests import test_stored
from tests.postgres import PASSWORD
from tests.raw import get
from tests.worlds import WORLD_TOML, configure, refused, running, until
from warpgarden_server.folder import WorldFolder
from warpgarden_server.store.backup import backups
from warpgarden_server.store.backup.restore import restore
from warpgarden_server.store.decisions import Decision
from warpgarden_server.store.players import PlayerStore
from warpgarden_server.store.postgres import database as postgres_database
from warpgarden_server.store.postgres import tables
from warpgarden_server.store.postgres.database import Postgres
from warpgarden_server.store.schema import MIGRATIONS
from warpgarden_server.store.zones import ZoneStore

pytestmark = pytest.mark.own_database


@pytest.fixture
def url(postgres, folder, monkeypatch):
    monkeypatch.setattr(postgres_database, "WATCH_SECONDS", 0.05)
    configure(folder, f'cluster.database = "{(url := postgres.new_database())}"')
    return url


def contents(file):
    """Every row of every table, in its order, with each value's type."""
    with closing(sqlite3.connect(file)) as db:
        names = [name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        rows = {name: db.execute(f"SELECT rowid, * FROM {name} ORDER BY rowid").fetchall() for name in names}
    rows["sqlite_sequence"] = sorted(row[1:] for row in rows["sqlite_sequence"])
    return {name: repr(it) for name, it in rows.items()}


def fill_empty_tables(file):
    values = {"TEXT": "Zoë's \\ \t\n%s ?", "INTEGER": 2**40, "REAL": 0.1 + 0.2, "BLOB": bytes(range(256))}
    with closing(sqlite3.connect(file)) as db, db:
        for name in (name for name, rows in contents(file).items() if rows == "[]"):
            row = [values[type] for (type,) in db.execute("SELECT type FROM pragma_table_info(?)", (name,))]
            db.execute(f"INSERT INTO {name} VALUES ({', '.join('?' * len(row))})", row)


async def health_becomes(world, answer):
    async with asyncio.timeout(20):
        while await get(f"{world.address}/healthz") != answer:
            await asyncio.sleep(0.02)


def test_a_backup_takes_every_row_into_postgres_and_out_again_but_no_password(postgres, tmp_path):
    old = WorldFolder(shutil.copytree(test_stored.STORED / str(len(MIGRATIONS)) / "world", tmp_path / "old"))
    fill_empty_tables(old.database)
    before, settings, url = contents(old.database), old.config.read_text(), postgres.new_database("blank")
    backups.back_up(old, tmp_path / "in.zip")
    old.config.write_text(f'# Once {url}\n[cluster]\ndatabase = "{url}"\n')
    assert contents(restore(old, tmp_path / "in.zip") / "world.db") == before
    assert not old.database.exists() and url in old.config.read_text()
    assert contents(restore(old, tmp_path / "in.zip") / "world.db") == before  # which is now what PostgreSQL held

    old.config.write_text(f"# Once {url}\n{old.config.read_text()}")
    backups.back_up(old, tmp_path / "out.zip")
    restore(new := WorldFolder(tmp_path / "new"), tmp_path / "out.zip")
    assert contents(new.database) == before and "[]" not in before.values()
    text = zipfile.ZipFile(tmp_path / "out.zip").read("world.toml").decode()
    assert settings in text and PASSWORD not in text and "cluster" not in text


@pytest.mark.parametrize("version", [2, len(MIGRATIONS)])
async def test_a_stored_world_plays_on_in_postgres(postgres, saves, tmp_path, monkeypatch, version):
    shutil.copytree(test_stored.STORED / str(version), saves)
    backups.back_up(folder := WorldFolder(saves / "world"), tmp_path / "world.zip")
    monkeypatch.setenv("WARPGARDEN_DATABASE", postgres.new_database("blank"))
    with refused("blocked", "holds no world.*warpgarden restore"):
        async with running(folder.path):
            pass
    restore(folder, tmp_path / "world.zip")
    await test_stored.check_opens_whole(saves, version)
    assert not folder.database.exists()


async def test_a_later_version_migrates_the_tables_and_an_earlier_one_is_refused(postgres, folder, monkeypatch):
    url = postgres.new_database("blank")
    configure(folder, f'cluster.database = "{url}"')
    with monkeypatch.context() as earlier, closing(Postgres(url)) as database:
        earlier.setattr(tables, "MIGRATIONS", MIGRATIONS[:6])
        database.claim()
        database.start()
        database.write("INSERT INTO bans (who, reason) VALUES ('eve', 'rude')")
    async with running(folder) as world:
        assert "eve: rude" in await world.order("/bans")
        await (await world.join("ada")).call("set_title", "planet:ada", "Meadow")
    kept = zipfile.ZipFile(folder / "backups/before-upgrade-from-6.zip").extract("world.db", folder / "kept")
    assert "rude" in contents(kept)["bans"] and "titles" not in contents(kept)
    postgres.run("UPDATE warpgarden SET version = version + 1", url)
    with refused("version", "newer Warpgarden"):
        async with running(folder):
            pass


async def test_while_postgres_restarts_play_goes_on_and_then_it_has_one_server_again(postgres, url, folder, caplog):
    (other := folder.with_name("other")).mkdir()
    shutil.copy(folder / "world.toml", other)
    async with running(folder) as world:
        ada, bob = await world.join("ada"), await world.join("bob")
        chair, start = await ada.place("chair", (5, 0, 5)), ada.players["bob"].position
        await asyncio.to_thread(postgres.stop)
        try:
            await health_becomes(world, (503, "storing failing\n"))
            with refused("storage", "Nothing was changed: the world's database cannot be reached just now"):
                await ada.place("table", (8, 0, 5))
            await bob.walk(0.2)
            await until(lambda: ada.players["bob"].position != start)
            await ada.say("still here")
            assert "cannot store it yet" in await world.order("/ban 192.0.2.0/24")
        finally:
            await asyncio.to_thread(postgres.start)
        await health_becomes(world, (200, "ok\n"))
        table = await ada.place("table", (8, 0, 5))
        with refused("blocked", "already running on PostgreSQL's database"):
            async with running(other):
                pass
        backups.back_up(WorldFolder(other), other / "copy.zip")
        with refused("blocked", "already running on PostgreSQL's database"):
            restore(WorldFolder(other), other / "copy.zip")
    async with running(other) as world:
        assert list((await world.join("cy")).items.values()) == [chair, table]
        assert "192.0.2.0/24" in await world.order("/bans")
    assert "takes changes again" in caplog.text and PASSWORD not in caplog.text


def test_a_server_that_was_replaced_while_it_was_cut_off_commits_nothing(postgres, url, monkeypatch):
    monkeypatch.setattr(postgres_database, "WATCH_SECONDS", 1000)  # as if it were paused
    with closing(Postgres(url)) as first:
        first.claim()
        first.start()
        postgres.run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'warpgarden'")
        with closing(Postgres(url)) as second:
            second.claim()
            second.start()
        with refused("storage", "taken over by another server"):
            PlayerStore(first).decisions.save(Decision("banned", "eve"))
    assert postgres.run("SELECT * FROM bans", url) == []


@pytest.mark.parametrize("arrives", [True, False])
def test_a_commit_whose_answer_is_lost_is_reported_as_it_turned_out(postgres, url, monkeypatch, arrives):
    execute = psycopg.Connection.execute

    def cut_off(connection, statement, *values):
        if statement == "COMMIT":
            if arrives:
                execute(connection, statement)
            statement = "SELECT pg_terminate_backend(pg_backend_pid())"
        return execute(connection, statement, *values)

    with closing(Postgres(url)) as database:
        players = PlayerStore(database)
        players.decisions.save(Decision("banned", "eve"))
        monkeypatch.setattr(psycopg.Connection, "execute", cut_off)
        if arrives:
            players.decisions.save(Decision("banned", "eve", False))
        else:
            with refused("storage", "Nothing was changed"):
                players.decisions.save(Decision("banned", "eve", False))
        assert players.bans() == ([] if arrives else [("eve", "", None)])


def test_text_is_ordered_and_searched_as_sqlite_does(url):
    with closing(Postgres(url)) as database:
        players, places = PlayerStore(database), ZoneStore(database).places
        for name in ("a_b", "aä", "a-b", "azb", "b"):
            players.claim(name, b"", 0)
        assert [it.name for it in players.accounts_starting("A", 10)] == ["a-b", "a_b", "azb", "aä"]
        assert (places.names_like("_"), places.names_like("%"), players.account("a\0b")) == ({"a_b"}, set(), None)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('databse = "postgresql://garden:swordfish@/garden"', "no such key"),
        ('database = "postgresql://garden:swordfish@/garden', "not valid TOML"),
        ('database = "postgresql://garden:sword\\ishfish@/garden"', "cannot read a password"),
        ('database = "postgresql://garden:sword%zzfish@/garden"', "not a URL"),
        ('database = "postgresql://garden:sword@fish@/garden"', "not a URL"),
        ('database = "postgresql://garden:sword/fish@/garden"', "not a URL"),
        ('database = "WRONG"', "password authentication failed"),
    ],
)
async def test_a_bad_address_is_refused_without_its_password(url, folder, line, words):
    line = line.replace("WRONG", url.replace(PASSWORD, "sword2fish"))
    (folder / "world.toml").write_text(f"{WORLD_TOML}\n[cluster]\n{line}\n")
    with pytest.raises(Exception, match=words) as caught:
        async with running(folder):
            pass
    assert "fish" not in str(caught.value) and "sword" not in str(caught.value).replace("password", "")


async def test_only_a_world_in_postgres_needs_its_driver(folder, monkeypatch):
    for name in [it for it in sys.modules if it.startswith("warpgarden_server.store.postgres")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "psycopg", None)
    async with running(folder):
        pass
    configure(folder, 'cluster.database = "postgresql:///garden"')
    with refused("invalid", r"driver is not installed.*pip install '\.\[cluster\]'"):
        async with running(folder):
            pass
