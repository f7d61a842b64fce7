"""The proxies here are mocks on loopback, which send whatever they are asked for to one world on loopback."""

import asyncio
import os
import shutil
import socket
import subprocess
from contextlib import asynccontextmanager, suppress

import ifaddr
import pytest

from tests.conftest import require
from tests.models import assert_meshes_reach
from tests.worlds import configure, running
from warpgarden_client import Disconnected, connect
from warpgarden_client.session.net.address import Address
from warpgarden_client.session.net.route import Route


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [it for it in os.environ if it.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def no_look_ups(monkeypatch):
    """If the proxy were ignored, the name would go to a name server."""
    look_up = socket.getaddrinfo

    def only_loopback(host, *arguments, **options):
        assert host == "127.0.0.1"
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)


async def http(reader, writer):
    asked = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
    writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
    return asked


async def socks5(reader, writer):
    await reader.readexactly((await reader.readexactly(2))[1])
    writer.write(b"\5\0")
    name = await reader.readexactly((await reader.readexactly(5))[4])
    port = int.from_bytes(await reader.readexactly(2))
    writer.write(b"\5\0\0\1" + bytes(6))
    return f"{name.decode()}:{port}"


async def forbidding(reader, writer):
    await reader.readuntil(b"\r\n\r\n")
    writer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\n\r\n")


@asynccontextmanager
async def proxy(greet, world):
    """Its address, and what it has been asked for."""
    asked = []

    async def carry(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        asked.append(await greet(reader, writer))
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", world.port)
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}", asked


@pytest.mark.parametrize(("greet", "scheme"), [(http, "http://"), (http, ""), (socks5, "socks5h://")])
async def test_a_far_world_is_joined_through_the_proxy_and_a_near_one_is_not(world, monkeypatch, greet, scheme):
    async with proxy(greet, world) as (address, asked):
        monkeypatch.setenv("https_proxy", scheme + address)
        await world.join("bob")
        async with connect("garden.example", name="ada") as ada:
            assert await ada.place("chair", (5, 0, 5))
            await assert_meshes_reach(ada, world)
    assert asked == ["garden.example:7470"] * 2


async def test_tls_goes_through_the_proxy_and_is_checked_against_the_worlds_name(folder, monkeypatch):
    require([] if shutil.which("openssl") else ["openssl"], "openssl")
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext"
    subprocess.run([*make.split(), "subjectAltName=DNS:garden.example"], cwd=folder, check=True, capture_output=True)
    configure(folder, 'network = { certificate = "cert.pem", key = "key.pem" }')
    async with running(folder) as world, proxy(http, world) as (address, _):

        async def who(host):
            async with connect(f"wss://{host}", name="ada") as ada:
                return await ada.command("/who")

        monkeypatch.setenv("https_proxy", f"http://{address}")
        with pytest.raises(Disconnected, match="not trusted"):
            await who("garden.example")
        monkeypatch.setenv("SSL_CERT_FILE", str(folder / "cert.pem"))
        assert await who("garden.example") == "ada in lab"
        with pytest.raises(Disconnected, match="not trusted"):
            await who("other.example")


async def test_a_failure_names_the_proxy_and_never_its_password(world, monkeypatch):
    async def fails(setting, why):
        monkeypatch.setenv("https_proxy", setting)
        with pytest.raises(Disconnected, match=f"through the proxy {address}: .*{why}.*no_proxy=garden") as caught:
            async with connect("garden.example", name="ada"):
                pass
        assert "hunter2" not in str(caught.value)

    async with proxy(forbidding, world) as (address, _):
        await fails(f"http://ada:hunter2@{address}", "HTTP 407")
    await fails(f"http://ada:hunter2@{address}", "no proxy is listening")
    await fails(f"socks5://ada:hunter2@{address}", "no proxy is listening")
    await fails(f"gopher://ada:hunter2@{address}", "gopher isn't supported")


def test_which_addresses_go_without_the_proxy(monkeypatch):
    monkeypatch.setenv("https_proxy", "http://127.0.0.1:1")
    monkeypatch.setenv("no_proxy", "office.example")
    adapter = ifaddr.Adapter("eth0", "eth0", [ifaddr.IP(("2600:1:2:3::9", 0, 0), 64, "eth0")])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    near = ["localhost", "::1", "192.168.1.20", "100.64.0.1", "fe80::1", "2600:1:2:3::4", "den", "den.local."]
    far = ["garden.example", "11.0.0.1", "2600:1:2:4::4", "local.example"]
    assert [it for it in (*near, "a.office.example", *far) if Route.to(Address.parse(it)).proxy] == far
