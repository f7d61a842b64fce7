import pytest

from tests.worlds import until
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.titles import default_title, with_owner


@pytest.mark.parametrize(
    ("zone", "title"),
    [
        ("planet:Ada", "Ada's planet"),
        ("home:Ada", "Ada's home"),
        ("room:Ada/music_room", "Music room"),
        ("copy:3/room:Ada/den", "Den"),
        ("course:hall", "Hall of Courses"),
        ("commons", "Commons"),
    ],
)
def test_a_zone_has_a_title_before_it_is_given_one(zone, title):
    assert default_title(zone) == title


def test_a_title_cannot_pass_for_another_place():
    assert with_owner("planet:eve", "ada's planet", "bob") == "ada's planet (eve's planet)"
    assert with_owner("room:eve/commons", "Commons", "bob") == "Commons (eve's room)"
    assert with_owner("planet:eve", "eve's planet", "bob") == "eve's planet"
    assert with_owner("planet:eve", "Moon Base", "eve") == "Moon Base"


async def test_a_title_reaches_those_who_asked_and_follows_its_room(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    await ada.command("/room den")
    assert list(await bob.call("titles", ["room:ada/den", "lab"])) == ["Den", "Lab"]
    assert await ada.command("/title  The\tSnug ") == "This place is now called “The Snug”."
    await until(lambda: bob.replica.titles.get("room:ada/den") == "The Snug")
    await ada.command("/renameroom den attic")
    assert list(await bob.call("titles", ["room:ada/den", "room:ada/attic"])) == ["Den", "The Snug"]
    assert await ada.call("set_title", "room:ada/attic", "") == "Attic"


async def test_only_an_owner_who_may_speak_or_an_admin_gives_a_title(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    for zone, title, why in [("home:ada", "Mine", "Only ada"), ("lab", "Mine", "admins"), ("bob", "x" * 41, "40")]:
        with pytest.raises(Refused, match=why):
            await bob.call("set_title", zone, title)
    await (await world.console()).command("/mute bob")
    with pytest.raises(Refused, match="muted"):
        await bob.call("set_title", "home:bob", "Rude")
    await (await world.console()).command("/op ada")
    assert await ada.call("set_title", "home:bob", "Quiet Corner") == "Quiet Corner"
