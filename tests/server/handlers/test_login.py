import asyncio
import threading

import pytest

from tests.raw import SECRET
from tests.worlds import configure, in_database, refused, running, until
from warpgarden_server.store.players import PlayerStore


@pytest.fixture
def held_login(monkeypatch):
    """Starts a login, and runs a command after the last that it reads from the store."""

    async def run(world, line):
        has_read, go_on, read = threading.Event(), threading.Event(), PlayerStore.blocked_by

        def slowly(store, name):
            if name == "eve":
                has_read.set()
                go_on.wait(30)
            return read(store, name)

        monkeypatch.setattr(PlayerStore, "blocked_by", slowly)
        joining = asyncio.create_task(world.join("eve", secret=SECRET))
        await until(has_read.is_set)
        await world.order(line)
        go_on.set()
        return await joining

    return run


@pytest.fixture
async def invited(folder):
    configure(folder, "invite_only = true")
    async with running(folder) as world:
        await world.order("/invite eve")
        await world.join("eve", secret=SECRET, avatar=False)
        yield world


async def test_a_login_under_way_does_not_miss_a_deop_or_a_mute(invited, held_login):
    await invited.order("/op eve")
    assert not (await held_login(invited, "/deop eve")).builder.admin
    eve = await held_login(invited, "/mute eve")
    with refused("forbidden", "muted"):
        await eve.say("hi")


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("/uninvite eve", "forbidden", "invitation"),
        ("/resetsecret eve", "name_taken", "taken"),
        ("/ban eve", "forbidden", "banned"),
    ],
)
async def test_a_login_under_way_is_shut_out(invited, held_login, line, code, words):
    with refused(code, words):
        await held_login(invited, line)


async def test_a_login_under_way_does_not_land_in_a_place_that_has_closed(world, held_login, monkeypatch):
    ada, eve = await world.join("ada"), await world.join("eve", secret=SECRET, reconnect=False)
    await eve.command("/visit ada")
    await world.order("/kick eve")
    monkeypatch.setattr(world, "order", ada.command)
    assert (await held_login(world, "/close")).zone == "lab"


@pytest.mark.parametrize(
    ("taken", "name"),
    [
        ("ada", "аda"),
        ("ada", "АDA"),
        ("Bob", "Воb"),
        ("Bill", "BiII"),
        ("ada", "cоnsole"),
        ("ada", "conso1e"),
        ("José", "Jоsé"),
    ],
)
async def test_a_name_that_could_pass_for_another_cannot_be_claimed(world, taken, name):
    await world.join(taken)
    with refused("name_taken", "looks like"):
        await world.join(name)


async def test_honest_names_in_any_script_can_all_be_claimed(folder):
    configure(folder, "limits.per_address = 0")
    names = "ada Ада Ольга Ελένη 민준 さくら 李明 محمد שרה प्रिया Zoë Zoe José Jose bot1 bot10 bot11 mira-2"
    async with running(folder) as world:
        for name in names.split():
            assert (await world.join(name, avatar=False)).name == name


async def test_accounts_that_looked_alike_before_both_keep_working(folder):
    async with running(folder) as world:
        await world.join("ada", secret=SECRET)
    with in_database(folder) as db:
        db.execute("INSERT INTO players (key, name, secret_hash) SELECT 'аda', 'аda', secret_hash FROM players")
    async with running(folder) as world:
        assert [(await world.join(name, secret=SECRET)).name for name in ("ada", "аda")] == ["ada", "аda"]
