import pytest
from websockets.asyncio.server import serve

from tests.worlds import refused, running, until
from warpgarden_client import Disconnected, connect
from warpgarden_client.session.net.address import Address, read_address
from warpgarden_client.session.net.secrets import Secrets


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("garden.example", "ws://garden.example:7470"),
        (" Garden.Example:99 ", "ws://garden.example:99"),
        ("[::1]:99", "ws://[::1]:99"),
        ("::1", "ws://[::1]:7470"),
        ("ws://garden.example/world/", "ws://garden.example:80/world/"),
        ("http://garden.example:7470/", "ws://garden.example:7470/"),
        ("HTTPS://garden.example/world/", "wss://garden.example:443/world/"),
        ("warpgarden:7470", "ws://warpgarden:7470"),
        ("wss://garden.example/world/", "wss://garden.example:443/world/"),
    ],
)
def test_addresses_are_read_as_people_type_them(typed, url):
    assert str(read_address(typed)) == url


@pytest.mark.parametrize("typed", ["", "a:b", "a:99999", "a:0", "ftp://a", "[::1", "a b", "a..b"])
def test_what_is_no_address_is_refused(typed):
    with refused("invalid", "not an address"):
        read_address(typed)


def test_a_secret_goes_to_a_new_address_only_once_the_world_is_said_to_have_moved(tmp_path):
    def secret(address, world="w", name="ada", moved=False):
        return Secrets(tmp_path / "secrets.db").for_world(world, name, Address.parse(address), moved=moved)

    first = secret("127.0.0.1:1")
    assert secret("localhost:2") == secret("[::1]:3", name="ADA") == first
    with refused("moved", "garden.example"):
        secret("garden.example")
    assert secret("garden.example", moved=True) == secret("garden.example") == first
    assert len({first, secret("localhost", world="other"), secret("localhost", name="bob")}) == 3


async def test_a_name_stays_with_its_secret_across_restarts_and_only_the_hash_is_stored(folder):
    secret = "correct horse battery staple, twice over"
    async with running(folder) as world:
        await world.join("Ada")
        await world.join("bob", secret=secret)
    async with running(folder) as world:
        assert (await world.join("ada")).name == "Ada"
        await world.join("bob", secret=secret)
        for name in ("ＡＤＡ", "bob", "console", "Console"):
            with refused("name_taken", "Choose another"):
                await world.join(name, secret="x" * 32)
    assert not any(secret.encode() in file.read_bytes() for file in folder.glob("*.*"))


@pytest.mark.parametrize("name", ["", "two words", "a" * 25, "\x1b[31m", "...", "a/b", "planet:ada", "\udc80"])
async def test_a_bad_name_is_refused(world, name):
    with refused("invalid"):
        await world.join(name)


@pytest.mark.parametrize("name", ["민지", "Zoë", "Даша", "प्रिया", "r2-d2", "བཀྲ་ཤིས", "ジョン・スミス"])
async def test_names_may_be_in_any_script(world, name):
    await world.join(name)
    assert set((await world.join("ada")).players) == {name}


async def test_joining_twice_leaves_one_avatar_and_tells_the_older_why(world):
    bob, older = await world.join("bob"), await world.join("ada")
    await world.join("ada")
    assert "somewhere else" in await until(lambda: older.ended)
    assert await bob.command("/who") == "ada in lab\nbob in lab"
    with pytest.raises(Disconnected, match="somewhere else"):
        await older.walk(1)


async def test_a_session_with_no_avatar_leaves_the_players_own_alone(world):
    window = await world.join("ada")
    tool = await world.join("ada", avatar=False)
    assert (await tool.place("chair", (5, 0, 5))).owner == "ada"
    assert set(tool.players) == {"ada"}
    assert await window.command("/who") == "ada in lab"
    with refused("forbidden", "no avatar"):
        await tool.walk(1)


async def test_a_full_world_refuses_and_claims_no_name(folder):
    (folder / "world.toml").write_text("limits.players = 1")
    async with running(folder) as world:
        async with connect(world.address, name="ada"):
            with refused("limit", "full"):
                await world.join("bob", secret="x" * 32)
        await until(lambda: not world.server.players.playing)
        await world.join("bob", secret="y" * 32)
        await world.order("/op ada")
        await world.join("ada")


async def test_another_kind_of_server_is_told_no_secret(saves):
    async with serve(lambda websocket: websocket.wait_closed(), "127.0.0.1", 0) as server:
        with pytest.raises(Disconnected, match="not a Warpgarden server"):
            async with connect(f"127.0.0.1:{server.sockets[0].getsockname()[1]}", name="ada"):
                pass
    assert not saves.exists()
