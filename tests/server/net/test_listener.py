"""A server as the internet meets it: TLS, a proxy, browsers and monitoring."""

import asyncio
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import InvalidStatus

from tests.conftest import require
from tests.models import assert_meshes_reach
from tests.processes import wait_for
from tests.raw import get, raw
from tests.speech import assert_voices_reach
from tests.worlds import configure, heard, refused, running, until
from warpgarden_client import Disconnected, connect
from warpgarden_server.config import NetworkConfig
from warpgarden_server.ip_addresses import client_address

ROOT = Path(__file__).parents[3]
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


async def test_tls_from_a_certificate_and_its_key(folder, monkeypatch):
    require([] if shutil.which("openssl") else ["openssl"], "openssl")
    configure(folder, 'network = { certificate = "cert.pem", key = "key.pem" }')
    with refused("invalid", "cert.pem"):
        async with running(folder):
            pass
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext"
    subprocess.run([*make.split(), "subjectAltName=IP:127.0.0.1"], cwd=folder, check=True, capture_output=True)
    async with running(folder) as world:
        assert world.address.startswith("wss://")
        with pytest.raises(Disconnected, match="not trusted"):
            await world.join("ada")
        monkeypatch.setenv("SSL_CERT_FILE", str(folder / "cert.pem"))
        ada = await world.join("ada")
        await ada.walk(0.2)
        assert await ada.place("chair", (5, 0, 5)) and await world.order("/who") == "ada in lab"
        await assert_meshes_reach(ada, world)
        await assert_voices_reach(ada, await world.join("bob"))


@contextmanager
def nginx(folder, world):
    """The manual's own `location`, on loopback."""
    page = (ROOT / "docs/howto/hosting.md").read_text(encoding="utf-8")
    location = re.search(r"```nginx\n(.*?)```", page, re.DOTALL)[1]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    temporary = "".join(f"{it}_temp_path {folder};" for it in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    server = f"server {{ listen 127.0.0.1:{port}; {location.replace('7470', str(world.port))} }}"
    top = f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{top} http {{ access_log off; {temporary} {server} }}")
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            wait_for((folder / "nginx.pid").exists)
            yield f"ws://127.0.0.1:{port}/world/"
        finally:
            process.terminate()


async def test_behind_nginx_under_a_path_with_each_players_own_address(folder, tmp_path):
    require([] if NGINX else ["nginx"], "nginx-light")
    configure(folder, 'network = { proxies = ["127.0.0.1"], metrics = ["127.0.0.1"] }')
    async with running(folder) as world:
        with nginx(tmp_path, world) as address:
            proxy = SimpleNamespace(address=address)
            async with connect(address, name="ada") as ada:
                await ada.walk(0.2)
                assert await ada.place("chair", (5, 0, 5))
                await assert_meshes_reach(ada, world)
                async with connect(address, name="cy") as cy:
                    await assert_voices_reach(ada, cy)
            assert await get(address + "healthz") == (200, "ok\n")
            far = {"local_addr": ("127.0.0.9", 0), "additional_headers": {"X-Forwarded-For": "192.0.2.1"}}
            async with raw(proxy, "eve", **far):
                assert "from 127.0.0.9." in await world.order("/whois eve")
            await world.order("/ban 127.0.0.9")
            with pytest.raises(InvalidStatus, match="403"):
                async with raw(proxy, "eve2", **far):
                    pass
            async with connect(address.rstrip("/"), name="bob", moved=True):
                pass


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        ("192.0.2.1", ["198.51.100.1"], "192.0.2.1"),
        ("::ffff:10.0.0.1", ["198.51.100.1"], "198.51.100.1"),
        ("10.0.0.1", ["10.0.0.5, 192.0.2.1", "10.0.0.2"], "192.0.2.1"),
        ("10.0.0.1", ["nonsense"], "10.0.0.1"),
    ],
)
def test_a_forwarded_address_is_believed_only_from_listed_proxies(peer, forwarded, address):
    assert client_address(peer, forwarded, NetworkConfig(proxies=["10.0.0.0/8"]).proxies) == address


async def test_only_listed_web_pages_may_connect(folder):
    configure(folder, 'network.origins = ["https://Garden.example/"]')
    async with running(folder) as world:
        async with raw(world, "ada", origin="https://garden.example"):
            pass
        for origin in ("https://garden.example.net", "http://garden.example", "null"):
            with pytest.raises(InvalidStatus, match="403"):
                async with raw(world, origin=origin):
                    pass


async def test_health_is_public_and_metrics_are_not_until_listed(folder):
    async with running(folder) as world:
        assert await get(f"{world.address}/healthz") == (200, "ok\n")
        assert (await get(f"{world.address}/metrics"))[0] == 403
    configure(folder, 'network.metrics = ["127.0.0.1"]')
    async with running(folder) as world:
        with refused("not_found"):
            await (await world.join("ada")).undo()
        assert (await get(f"{world.address}/metrics", X_Forwarded_For="127.0.0.1"))[0] == 403
        _, page = await get(f"{world.address}/metrics")
    values = {it.name: it.value for family in text_string_to_metric_families(page) for it in family.samples}
    assert [values[f"warpgarden_{name}"] for name in ("players", "zones", "refusals_total")] == [1, 1, 1]
    assert all(
        values[f"warpgarden_{it}"] > 0 for it in ("tick_seconds_count", "sent_bytes_total", "received_bytes_total")
    )


async def test_the_javascript_example_joins_walks_sees_chats_and_builds(world):
    example = ROOT / "examples/javascript"
    if not (shutil.which("node") and (example / "node_modules").exists()):
        pytest.skip("it needs Node 20, and `npm install` in examples/javascript")
    ada = await world.join("ada")
    command = ["node", example / "client.mjs", world.address, "js", "j" * 32]
    printed = await asyncio.to_thread(subprocess.check_output, command, text=True, timeout=30)
    assert "walked to" in printed and "saw ada at" in printed
    await until(lambda: "Hello from JavaScript" in heard(ada) and ada.items)
    assert [(item.kind, item.owner) for item in ada.items.values()] == [("chair", "js")]


async def test_a_browser_gets_a_page_that_names_the_world_as_text_and_its_address_can_be_joined(folder):
    configure(folder, 'name = "<b>Zoë</b> & {players}"')
    async with running(folder) as world:
        status, page = await get(world.address + "/")
        assert status == 200 and "<h1>&lt;b&gt;Zoë&lt;/b&gt; &amp; {players}</h1>" in page and "0 players" in page
        async with connect(world.address.replace("ws://", "http://") + "/", name="ada"):
            assert "1 player in" in (await get(world.address))[1]
