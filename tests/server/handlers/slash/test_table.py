import pytest
from pytest import approx

from tests.worlds import refused, running, until


async def test_visiting_swaps_the_items_and_the_players_that_i_know_of(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    await ada.place("chair", (4, 0, 0))
    assert await ada.command("/visit MOON") == "You are in moon."
    assert (ada.zone, ada.position, ada.items, ada.players) == ("moon", (0, 20, 0), {}, {})
    await until(lambda: not bob.players)
    assert await bob.command("who") == "ada in moon\nbob in lab"
    await ada.command("/visit lab")
    assert len(ada.items) == 1 and set(ada.players) == {"bob"}
    await until(lambda: set(world.server.zones) == {"lab"} and "ada" in bob.players)


async def test_an_admin_builds_anywhere_teleports_and_stays_an_admin(folder):
    async with running(folder) as world:
        ada = await world.join("ada")
        await ada.command("/visit vault")
        assert "/tp" not in await ada.command("/help")
        for attempt in (ada.command("/op ada"), ada.command("/tp ada lab 0 0 0"), ada.place("lamp", (3, 0, 3))):
            with refused("forbidden", "Only admins"):
                await attempt
        await (await world.console()).command("/op ADA")
        await ada.place("lamp", (3, 0, 3))
    async with running(folder) as world:
        ada = await world.join("ada")
        assert "/tp NAME ZONE X Y Z" in await ada.command("/help")
        await ada.command("/tp ada moon 0 -19 0")
        assert (*ada.position, *ada.up) == approx((0, -20, 0, 0, -1, 0))
        await ada.command("/tp ada moon 23 0 0")
        await until(lambda: ada.grounded)
        assert ada.position == approx((20, 0, 0))
        assert ada.corrections == 0


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("/juggle", "not_found", "/help"),
        ("", "not_found", "/help"),
        ("/visit", "invalid", "Usage: /visit ZONE"),
        ("/visit mars", "not_found", "lab, moon, vault"),
        ("/op nobody", "not_found", "join first"),
        ("/tp nobody lab 0 0 0", "not_found", "/who"),
        ("/tp ada lab 0 nan 0", "invalid", "not a coordinate"),
        ("/tp ada lab 1,5 0 0", "invalid", "not a coordinate"),
        ("/tp ada lab 500 0 0", "invalid", "outside lab"),
    ],
)
async def test_a_bad_command_says_what_to_do_instead(world, line, code, words):
    await world.join("ada")
    with refused(code, words):
        await (await world.console()).command(line)


async def test_help_ends_with_everyones_commands_and_has_the_admins_apart(world):
    everyones = await (await world.join("ada")).command("/help")
    admins, rest = (await (await world.console()).command("/help")).split("\nFor everyone:\n")
    assert rest == everyones and admins.startswith("For admins:\n") and "/kick" in admins
