import pytest

from tests.worlds import configure, refused, running
from warpgarden.own_account import let_in
from warpgarden_client import connect
from warpgarden_server.folder import WorldFolder


async def test_a_secret_that_works_is_left_alone(world, folder):
    elsewhere = await world.join("ada", avatar=False)
    assert await let_in(WorldFolder(folder), world.address, "ada") == []
    assert await elsewhere.command("/who") and (await world.join("ada")).builder.admin


@pytest.mark.parametrize("has_another", [False, True])
async def test_a_machine_without_the_secret_gets_a_new_one_once(world, folder, has_another):
    async with connect(world.address, name="Ada", secret="from another machine, " * 2) as earlier:
        chair = await earlier.place("chair", (3, 0, -3))
    if has_another:
        with refused("name_taken"):
            await world.join("ada")
    (notice,) = await let_in(WorldFolder(folder), world.address, "ada")
    assert "has been reset" in notice and "warpgarden secret" in notice
    assert await let_in(WorldFolder(folder), world.address, "ada") == []
    ada = await world.join("ada")
    assert (ada.name, ada.builder.admin, ada.items[chair.id].owner) == ("Ada", True, "Ada")


async def test_only_the_bans_that_keep_the_owner_out_are_lifted(world, folder):
    for name in ("Ada", "eve"):
        await world.join(name)
    await world.order("/mute ada")
    for line in ("ada a prank: ha", "eve", "127.0.0.0/8", "192.0.2.1"):
        await world.order(f"/ban {line}")
    notices = await let_in(WorldFolder(folder), world.address, "ada")
    assert [notice.split()[3] for notice in notices] == ["Ada", "127.0.0.0/8"]
    assert [line.split(":")[0] for line in (await world.order("/bans")).splitlines()] == ["eve", "192.0.2.1/32"]
    ada = await world.join("ada")
    await ada.command("/unmute ada")
    await ada.say("back")


@pytest.mark.parametrize("setting", ["invite_only = true", "limits.players = 1", "limits.new_names_per_hour = 1"])
async def test_the_owner_gets_into_a_world_that_takes_nobody_else(folder, setting):
    configure(folder, setting)
    async with running(folder) as world:
        if "invite" in setting:
            await world.order("/invite bob")
        await world.join("bob")
        assert await let_in(WorldFolder(folder), world.address, "ada") == []
        assert (await world.join("ada")).builder.admin


async def test_the_consoles_name_stays_its_own(world, folder):
    with refused("name_taken"):
        await let_in(WorldFolder(folder), world.address, "console")
