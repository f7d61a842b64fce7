"""A room's wallpaper, floor and ceiling."""

import json

from tests.scenes import CATALOGUE
from tests.worlds import refused, running
from warpgarden_server.courses import content
from warpgarden_server.starting_zones.generation import planet_and_home
from warpgarden_shared.building.groups import ROOM_WALL, walls_behind
from warpgarden_shared.zones.shape import Room
from warpgarden_shared.zones.zone import Zone


def look(session):
    return session.replica.zone.shape.model_dump(exclude={"kind", "size"})


async def test_a_friend_sees_it_and_it_outlasts_a_resize_a_rename_and_a_restart_and_is_undone(folder):
    async with running(folder) as world:
        ada, bob = await world.join("ada"), await world.join("bob")
        await ada.command("/room den")
        await bob.command("/meet ada")
        await ada.decorate(wallpaper="dots", wallpaper_colour="#AABBCC", floor="checks")
        reply = await ada.command("/decorate Ceiling #102030 Stars")
        assert reply.endswith("the wallpaper dots in #aabbcc, the floor checks, and the ceiling stars in #102030.")
        await bob.call("ping")
        first = {"wallpaper": "dots", "wallpaper_colour": "#aabbcc", "floor": "checks"}
        assert look(bob) == (both := first | {"ceiling": "stars", "ceiling_colour": "#102030"})
        await ada.command("/room den 10 5 10")
        await ada.command("/renameroom den study")
    async with running(folder) as world:
        ada = await world.join("ada")
        assert look(ada) == both
        assert content.unpacked(content.packed(ada.replica.zone)[1]).shape == ada.replica.zone.shape
        assert await ada.undo() == "Undone: decorating the room in room:ada/study."
        assert look(ada) == first
        await ada.command("/decorate wallpaper default")
        assert look(ada) == {"wallpaper": "dots", "floor": "checks"}
        await world.order("/rollback ada 5")
        await ada.call("ping")
        assert ada.replica.zone.shape == Room(size=(10.0, 5.0, 10.0))


async def test_it_is_for_a_places_builders_and_admins_and_a_slip_is_named(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    with refused("forbidden", "Only admins"):
        await ada.decorate(floor="tiles")
    await ada.command("/home")
    await bob.command("/meet ada")
    with refused("forbidden", "Only ada"):
        await bob.decorate(floor="tiles")
    await ada.command("/trust bob")
    await bob.decorate(floor="carpet")
    assert "the floor carpet" in await ada.command("/decorate")
    with refused("invalid", "no floor 'lava'. Choose from boards, parquet"):
        await ada.decorate(floor="lava")
    with refused("invalid", "'#12' does not belong"):
        await ada.command("/decorate floor #12")
    await bob.command("/visit bob")
    with refused("invalid", "is a planet"):
        await bob.command("/decorate floor tiles")


async def test_it_travels_in_a_layout_and_a_later_versions_pattern_shows_as_the_first(world, tmp_path):
    ada, file = await world.join("ada"), tmp_path / "den.json"
    await ada.command("/room den")
    await ada.save_layout(plain := tmp_path / "plain.json")
    await ada.decorate(wallpaper="logs", floor_colour="#123456")
    await ada.save_layout(file, only=[])
    assert json.loads(file.read_text())["surface"] == {"kind": "room", "size": [16, 6, 16]}
    await ada.save_layout(file)
    await ada.command("/room other 8 5 8")
    await ada.decorate(ceiling="beams")
    await ada.load_layout(file, merge=True)
    await ada.load_layout(plain)
    assert look(ada) == {"ceiling": "beams"}
    assert "wallpaper, floor and ceiling become" in str(await ada.load_layout(file))
    assert ada.replica.zone.shape == Room(size=(8.0, 5.0, 8.0), wallpaper="logs", floor_colour="#123456")
    file.write_text(file.read_text().replace("logs", "holograms"))
    await ada.load_layout(file)
    assert look(ada)["wallpaper"] == "holograms" and "wallpaper panelled" in await ada.command("/decorate")


def test_new_homes_differ_from_the_hall_and_from_each_other_and_their_windows_are_on_walls():
    homes = [planet_and_home(name)[1] for name in ("ada", "bob", "cy")]
    assert len({Room().finish("wallpaper"), *(shape.finish("wallpaper") for _, shape, _ in homes)}) == 4
    name, shape, edit = homes[0]
    zone = Zone(name, shape, CATALOGUE)
    assert [walls_behind(zone, it) for it in edit.added if "window" in it.kind] == [{ROOM_WALL}] * 3
