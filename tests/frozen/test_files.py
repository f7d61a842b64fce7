"""The files that came after the first release open whole. When this fails, mend the reader: never change the files."""

import json
import shutil
import sqlite3
import tomllib
import zlib
from contextlib import closing
from pathlib import Path

import msgpack
import numpy as np
import pytest
from websockets.asyncio.client import connect

from tests.frozen.declarations import holds
from tests.frozen.record_files import INVITATION, MODEL, one
from tests.frozen.sample_mesh import sample_mesh
from tests.test_stored import STORED, check_opens_whole
from tests.worlds import configure, heard, running, teleport, until
from warpgarden_client.session import saved_places
from warpgarden_client.session.net.secrets import Secrets
from warpgarden_client.settings.settings import Settings
from warpgarden_server.config import WorldConfig
from warpgarden_server.folder import WorldFolder
from warpgarden_server.store.backup.restore import restore
from warpgarden_server.store.schema import MIGRATIONS
from warpgarden_shared.building import layout_code, layout_file
from warpgarden_shared.models import mesh
from warpgarden_shared.text_files.reading import read_toml
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.catalogue import Kind

DATA = Path(__file__).parent / "data"
(MESH_FILE,) = (DATA / "saves/meshes").iterdir()


@pytest.fixture
def frozen_saves(saves):
    shutil.copytree(STORED / "8", saves, ignore=shutil.ignore_patterns("world"))
    return shutil.copytree(DATA / "saves", saves, dirs_exist_ok=True)


@pytest.fixture
def restored(frozen_saves):
    restore(WorldFolder(frozen_saves / "world"), frozen_saves / "backup.zip")
    return frozen_saves / "world"


def tables(db):
    return [name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]


def columns(db):
    return {(table, *it[1:]) for table in tables(db) for it in db.execute(f"PRAGMA table_info({table})")}


def test_the_backup_has_a_row_in_every_table_that_the_first_eight_migrations_still_make(restored):
    with closing(sqlite3.connect(restored / "world.db")) as db, closing(sqlite3.connect(":memory:")) as new:
        new.executescript("".join(MIGRATIONS[:8]))
        assert columns(db) == columns(new)
        assert [it for it in tables(db) if not db.execute(f"SELECT 1 FROM {it}").fetchone()] == []


@pytest.mark.own_database
async def test_the_backup_opens_whole(restored, tmp_path):
    await check_opens_whole(restored.parent, 8)
    async with running(restored) as world:
        eve = await world.join("eve")
        await check_news_and_mail(world, eve)
        assert tuple(await eve.call("place_rules")) == (True, True, False)
        assert [it.name for it in await eve.call("people") if it.is_blocked] == ["bob"]
        assert "gus" in await world.order("/uninvite gus")
        block = next(it for it in await eve.models() if it.is_from_file).settings
        assert (block.name, block.height, block.turn, block.credit) == ("block", 0.75, 90, "A carver")

        await eve.command("/visit planet:eve")
        raised = eve.ground_height((0, 0, 1))
        await eve.undo()
        assert eve.ground_height((0, 0, 1)) == pytest.approx(raised - 1, abs=0.01)
        check_planet(eve)
        await eve.command("/room den")
        await check_den(eve)

        (entry,) = await eve.gallery()
        await eve.save_from_gallery(entry.id, tmp_path / "den.json")
        assert (entry.name, entry.author) == ("den", "eve")
        assert (await eve.load_layout(tmp_path / "den.json", dry_run=True)).kept == entry.items == 6

        await world.order("/addcourses")
        assert [it.zone for it in await eve.call("courses") if not (it.author or it.reward)] == ["course:portal"]


async def check_news_and_mail(world, eve):
    news = ("1 unread letter", "fay came by", "fay wrote in your guest book", "fay watered 1 crop")
    await until(lambda: all(words in " ".join(heard(eve)) for words in news))
    assert [it[:2] for it in await eve.mail()] == [("fay", "Grüße!")]
    await teleport(world, eve, "room:eve/den", 0, 0, 0)
    assert [it[:2] for it in await eve.guest_book(one(eve, "guest_book").id)] == [("fay", "Schön hier.")]


def check_planet(session):
    planet = session.replica.zone.shape
    assert (planet.radius, planet.theme, planet.water) == (10, "snow", -2.5)
    assert session.ground_height((0, -1, 0)) == pytest.approx(2, abs=0.01)
    assert one(session, "carrots").position == pytest.approx((0, -12, 0), abs=0.01)
    assert terrain.SURFACES[terrain.sampled(planet.terrain, np.array([(0.0, -1, 0)]))[1][0]] == "soil"


async def check_den(session):
    room, door, puppet = session.replica.zone.shape, one(session, "door"), one(session, "puppet")
    assert (room.size, room.wallpaper, room.floor, room.ceiling) == ((12, 5, 10), "stripes", "tiles", "beams")
    assert (room.wallpaper_colour, room.floor_colour, room.ceiling_colour) == ("#102030", "#405060", "#708090")
    assert (door.settings, door.wires) == ({"locked": True, "needs": "all"}, (one(session, "lever").id,))
    assert (puppet.position, puppet.tint) == ((3, 0, 2), "#a1b2c3")
    assert sorted(it.position for it in await session.call("links")) == [(-3, 0, -3), (3, 0, -3)]
    assert (MODEL, MESH_FILE.name) in [(it.settings, it.hash) for it in await session.models()]


async def test_packed_places_a_layout_and_its_code_come_into_another_world(frozen_saves, folder):
    layout = frozen_saves / "layouts/den.json"
    name, file = layout_code.read_code((frozen_saves / "code.txt").read_text())
    assert (name, json.loads(file)) == ("den", json.loads(layout.read_bytes()))
    assert layout_file.parse(file).author == "eve"
    configure(folder, 'models.add = "everyone"')
    async with running(folder) as world:
        ada = await world.join("ada")
        (saved,) = saved_places.from_other_worlds(ada)
        brought = await saved_places.bring(ada, saved.places)
        assert (saved.manifest.name, brought.edits, brought.refusals) == ("eve", 3, ())
        await ada.command("/visit planet:ada")
        check_planet(ada)
        await ada.command("/room den")
        await check_den(ada)
        assert await ada.call("titles", [ada.zone]) == ("Höhle",)
        await ada.command("/deleteroom den confirm")
        await ada.call("make_room", "again", (12, 5, 10))
        await ada.command("/room again")
        await ada.load_layout(layout)
        await check_den(ada)


def test_a_mesh_is_read_and_is_written_the_same():
    read, wanted = mesh.unpack(MESH_FILE.read_bytes()), sample_mesh()
    for name in ("vertices", "opaque", "blended", "layers", "is_smooth", "influences"):
        assert np.array_equal(getattr(read, name), getattr(wanted, name)), name
    for name, clip in wanted.clips.items():
        assert read.clips[name].seconds == clip.seconds and np.array_equal(read.clips[name].poses, clip.poses)
    assert holds(*(msgpack.unpackb(zlib.decompress(it)) for it in (MESH_FILE.read_bytes(), mesh.pack(wanted))))


async def test_a_mesh_goes_up_and_comes_down_as_the_page_says(world):
    ada = await world.join("ada")
    await world.order("/op ada")
    packed, hash = MESH_FILE.read_bytes(), MESH_FILE.name

    async def exchange(purpose, *steps):
        subprotocols = ["warpgarden", f"ticket.{await ada.call('side_ticket', purpose)}"]
        async with connect(world.address, subprotocols=subprotocols, proxy=None) as websocket:
            for message, *answers in steps:
                await websocket.send(message)
                assert [await websocket.recv() for _ in answers] == answers

    def answer(result):
        return msgpack.packb([1, 0, None, result])

    await exchange("upload", (msgpack.packb(["mesh", len(packed)]), answer(None)), (packed, answer(hash)))
    await exchange("download", (msgpack.packb([hash]), answer(len(packed)), packed))


def test_an_invited_guests_secret_and_key_are_kept(frozen_saves):
    assert Secrets().for_world("invited", "eve", INVITATION, moved=False) == "e" * 32
    assert Secrets().guest_key(INVITATION) == "wkQUuIevdytoGAGMz0J8SXWYBn5ZAJQd9SZckEIDytw"


@pytest.mark.parametrize(("name", "model"), [("world", WorldConfig), ("settings", Settings), ("kind", Kind)])
def test_every_key_of_a_file_that_was_written_by_hand_is_read(name, model):
    text = (DATA / f"written/{name}.toml").read_bytes()
    assert holds(tomllib.loads(text.decode()), read_toml(model, text).model_dump())
