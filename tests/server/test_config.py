import math
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from pytest import approx

from tests.worlds import WORLD_TOML, refused, running, until


async def items_in(folder, zone):
    async with running(folder) as world:
        console = await world.console()
        await console.command(f"/visit {zone}")
        return list(console.items.values())


@pytest.fixture
async def built(folder):
    async with running(folder) as world:
        ada = await world.join("ada")
        await ada.place("chair", (15, 0, 0))
        await ada.command("/visit moon")
        await ada.place("crate", (20, 0, 0))
        await ada.place("lamp", (25, 0, 0))
    return folder


async def test_a_new_world_gets_a_commented_file_and_a_planted_commons_only_once(tmp_path):
    async with running(tmp_path / "new") as world:
        ada, console = await world.join("ada"), await world.console()
        planted = Counter(item.kind for item in ada.items.values())
        assert ada.zone == "commons" and planted["tree"] > 10 and planted["table"]
        await console.remove(min(console.items))
    assert "# " in (tmp_path / "new" / "world.toml").read_text()
    assert len(await items_in(tmp_path / "new", "commons")) == planted.total() - 1


async def test_speeds_come_from_a_file_saved_by_notepad(folder):
    (folder / "world.toml").write_bytes(b"\xef\xbb\xbf[movement]\r\nwalk = 10\r\n[zones.a]\r\nsize = [30, 5, 30]\r\n")
    async with running(folder) as world:
        ada = await world.join("ada")
        await ada.walk(0.5)
        await until(lambda: ada.body.at_rest)
        assert ada.position == approx((0, 0, -5))


async def test_a_zone_that_is_taken_out_comes_back_with_its_build(built):
    (built / "world.toml").write_text("[zones.other]")
    with refused("not_found"):
        await items_in(built, "lab")
    (built / "world.toml").write_text(WORLD_TOML)
    assert [item.kind for item in await items_in(built, "lab")] == ["chair"]


async def test_items_are_seated_anew_when_the_radius_changes(built):
    (built / "world.toml").write_text(WORLD_TOML.replace("radius = 20", "radius = 35"))
    assert [math.hypot(*item.position) for item in await items_in(built, "moon")] == approx([35, 36])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[zones.moon]\nradius = 30\n[zones.lab]\nsize = [10, 10, 10]", "zones.lab: .* 1 item outside.* chair"),
        ("[zones.moon]\nkind = 'room'", "zones.moon: it is a planet and cannot become a room"),
        ("[zones.moon]\nradius = 30\n[zones.new]\nlayout = 'lost.json'", "zones.new: there is no layout.*▶'lost.json'"),
        ("[zones.new]\nlayout = 'world.toml'", "zones.new: world.toml: it is not valid JSON"),
        ("name = 'open", "not valid TOML"),
        ("[zones.moon]\nradious = 30", "zones.moon.radious: there is no such key"),
        ("[zones.moon]\nradius = -3", "zones.moon.radius: .* 5"),
        ("[zones.moon]\nradius = nan", "zones.moon.radius"),
        ("[zones.moon]\nkind = 'cave'", "zones.moon.kind: .*'planet' or 'room'"),
        ("[zones.lab]\nkind = 'room'\nradius = 9", "zones.lab: a planet has a radius"),
        ("[zones.'two words']", "zones.two words: a name is"),
        ("[zones.a]\n[zones.A]", "differ only by case"),
        ("zones = 3", "zones: "),
        ("spawn = 'mars'", "spawn: there is no zone 'mars'"),
        ("[movement]\nwalk = 'fast'", "movement.walk"),
    ],
)
@pytest.mark.own_database
async def test_a_bad_file_is_refused_by_name_and_changes_nothing(built, text, cause):
    def stored():
        with closing(sqlite3.connect(built / "world.db")) as database:
            return list(database.iterdump())

    before = stored()
    (built / "world.toml").write_text(text)
    with pytest.raises(Exception, match=f"world.toml.*{cause}") as caught:
        await items_in(built, "moon")
    assert caught.value.code
    assert (stored(), (built / "world.toml").read_text()) == (before, text)


@pytest.mark.own_database
async def test_a_damaged_or_newer_database_is_left_as_it_is(built):
    with closing(sqlite3.connect(built / "world.db")) as database:
        database.execute("PRAGMA user_version = 99")
    with refused("version", "newer Warpgarden"):
        await items_in(built, "lab")
    (built / "world.db").write_bytes(b"not a database" * 100)
    with refused("storage", "world.db"):
        await items_in(built, "lab")
    assert (built / "world.db").read_bytes() == b"not a database" * 100


async def test_spawn_names_its_zone_in_any_case(folder):
    (folder / "world.toml").write_text('spawn = "MOON"\n[zones.lab]\n[zones.moon]')
    async with running(folder) as world:
        assert (await world.join("ada")).zone == "moon"
