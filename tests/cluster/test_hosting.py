"""Running nodes: starting, starting anew, being watched and stopping, also while PostgreSQL or NATS is away."""

import asyncio
import math
import os
import shutil
import signal
import subprocess
import zipfile
from contextlib import ExitStack
from urllib.parse import quote

import pytest

from scripts.services import free_port
from tests.conftest import require
from tests.nats_server import PASSWORD, running_nats
from tests.processes import PATIENCE, fail, hosting
from tests.raw import get
from tests.worlds import configure, refused, running, until
from warpgarden.connect import as_console
from warpgarden_client import Refused, connect
from warpgarden_server import host as hosting_module
from warpgarden_server.folder import WorldFolder
from warpgarden_server.host import host
from warpgarden_server.players import last_position
from warpgarden_server.store.backup.backups import back_up
from warpgarden_server.store.backup.restore import restore

pytestmark = [pytest.mark.own_database, pytest.mark.usefixtures("nats")]


def put_on_cluster(folder, database, nats, lines=""):
    folder.mkdir(exist_ok=True)
    configure(folder, f'cluster.database = "{database}"\ncluster.nats = "{nats}"\n{lines}')
    return WorldFolder(folder)


def node_in(folder):
    return host(folder, "127.0.0.1", 0)


async def until_health(address, *wanted):
    async with asyncio.timeout(PATIENCE):
        while await get(f"{address}/healthz") != wanted:
            await asyncio.sleep(0.02)


async def test_a_node_stays_healthy_without_nats_starts_anew_when_it_is_out_and_drains(folder, postgres):
    with running_nats() as bus:
        put_on_cluster(folder, url := postgres.new_database(), bus.url, "cluster.lease_seconds = 2")
        with hosting(folder) as (node, address):
            async with connect(address, name="ada") as ada:
                await ada.place("chair", (5, 0, 5))
                bus.stop()
                await until_health(address, 200, "ok, but NATS is away\n")
                postgres.run("DELETE FROM nodes", url)
                assert await asyncio.to_thread(any, ("This node keeps trying" in line for line in node.stderr))
                await until(lambda: ada.interrupted)
                bus.start()
                await ada.place("table", (-5, 0, 5))
                assert sorted(it.kind for it in ada.items.values()) == ["chair", "table"]
                node.send_signal(signal.SIGTERM)
                await until_health(address, 503, "draining\n")
                assert await asyncio.to_thread(node.wait, PATIENCE) == 0
    assert postgres.run("SELECT * FROM nodes", url) == postgres.run("SELECT * FROM leases", url) == []


def test_a_first_start_without_nats_is_refused_in_one_line(folder, postgres):
    put_on_cluster(folder, postgres.new_database(), f"nats://garden:{PASSWORD}@127.0.0.1:{(port := free_port())}")
    line = fail("host", "--world", folder, "--bind", "127.0.0.1", "--port", 0)
    assert f"Cannot connect to NATS at 127.0.0.1:{port}" in line and PASSWORD not in line


async def test_a_node_stays_healthy_and_stops_while_postgresql_does_not_answer(folder, postgres, nats, monkeypatch):
    monkeypatch.setattr(hosting_module, "DATABASE_PATIENCE_SECONDS", 0.1)
    own = put_on_cluster(folder, postgres.new_database(), nats.url, "cluster.lease_seconds = 0.5")
    with ExitStack() as stack:
        async with node_in(own) as node:
            for (pid,) in postgres.run("SELECT pid FROM pg_stat_activity WHERE application_name LIKE 'warpgarden%'"):
                os.kill(pid, signal.SIGSTOP)
                stack.callback(os.kill, pid, signal.SIGCONT)
            await until_health(node.addresses[0], 200, "ok, but PostgreSQL is away, storing failing\n")
    with refused("storage", "is closed"):
        node.server.player_store.is_invited("ada")


async def test_players_are_let_go_with_their_edits_answered_and_their_positions_stored(
    folder, postgres, nats, monkeypatch
):
    monkeypatch.setattr(last_position, "STOP_SECONDS", PATIENCE)  # so that nothing else stores it
    own = put_on_cluster(folder, url := postgres.new_database(), nats.url)
    async with node_in(own) as node, connect(node.addresses[0], name="ada") as ada:
        await ada.walk(0.3)
        avatar = node.server.players.find("ada").avatar
        await until(lambda: not any(ada.velocity) and math.dist(avatar.body.position, ada.position) < 0.001)
        with postgres.connect(url) as db, db.transaction():
            db.execute("LOCK TABLE items IN EXCLUSIVE MODE")
            placing = asyncio.create_task(ada.place("chair", (5, 0, 5)))
            await until(lambda: postgres.run("SELECT 1 FROM pg_locks WHERE NOT granted"))
            letting_go = asyncio.create_task(node.server.let_players_go())
            await asyncio.sleep(0)
        await letting_go
        assert postgres.run("SELECT kind FROM items", url) == [((await placing).kind,)]
        assert node.server.player_store.account("ada").position.feet == pytest.approx(ada.position, abs=0.01)
        with refused("storage", "is stopping"):
            await ada.place("table", (-5, 0, 5))


async def test_the_metrics_tell_of_the_cluster(folder, postgres, nats):
    settings = postgres.new_database(), nats.url, 'network.metrics = ["127.0.0.1"]'
    async with (
        node_in(put_on_cluster(folder, *settings)) as first,
        node_in(put_on_cluster(folder.with_name("other"), *settings)) as second,
        connect(first.addresses[0], name="ada"),
        connect(second.addresses[0], name="bob"),
    ):
        await until(lambda: len(first.server.roster) == 2)
        page = (await get(f"{first.addresses[0]}/metrics"))[1]
    lines = (line.removeprefix("warpgarden_cluster_").split() for line in page.splitlines() if line[0] != "#")
    figures = {name: float(value) for name, value in lines}
    expected = {"node": first.server.nodes.id, "players": 2, 'peers{state="reachable"}': 1, 'peers{state="silent"}': 0}
    expected |= {"kept_zones": 1, "stale_zones": 0, "bus_connected": 1, "database_connected": 1}
    assert {name: figures[name] for name in expected} == expected and figures["sent_bytes_total"] > 0


async def test_a_node_that_does_not_fit_is_refused_with_the_difference(folder, postgres, nats, monkeypatch):
    services, other = (postgres.new_database(), nats.url), folder.with_name("other")
    async with node_in(put_on_cluster(folder, *services)):
        with refused("version", "world.toml's movement.walk is 6.0 here, and 5.0 there\\."):
            async with node_in(put_on_cluster(other, *services, "movement.walk = 6.0")):
                pass
        with monkeypatch.context() as patch, refused("version", "the nodes' protocol is 999 here"):
            patch.setattr("warpgarden_server.cluster.terms.NODE_PROTOCOL", 999)
            async with node_in(put_on_cluster(other, *services)):
                pass
        async with node_in(put_on_cluster(other, *services, "backups.keep = 1\ncluster.drain_seconds = 3")):
            pass


async def test_nats_is_reached_with_tls_and_a_password_of_any_characters(folder, postgres):
    require([] if shutil.which("openssl") else ["openssl"], "openssl")
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext"
    subprocess.run([*make.split(), "subjectAltName=IP:127.0.0.1"], cwd=folder, check=True, capture_output=True)
    database, password, trust = postgres.new_database(), "marlin@/%#?:fish", 'cluster.nats_authority = "cert.pem"'
    options = "--tls", "--tlscert", folder / "cert.pem", "--tlskey", folder / "key.pem", "--pass", password
    with running_nats(*options) as bus:
        url = f"tls://garden:{quote(password, safe='')}@127.0.0.1:{bus.port}"
        async with node_in(put_on_cluster(folder, database, url, trust)) as node:
            assert node.server.membership.links.bus.is_connected
        for wrong, lines, words in (
            (url, "", "certificate verify failed"),
            (url.replace("fish", "fist"), trust, "Authorization Violation"),
            (url.replace("%23", "#"), trust, "%23"),
        ):
            with pytest.raises(Refused, match=words) as caught:
                async with node_in(put_on_cluster(folder, database, wrong, lines)):
                    pass
            assert "marlin" not in str(caught.value)


async def test_a_world_moves_into_a_cluster_and_out_and_any_folder_reaches_it(folder, postgres, nats, tmp_path):
    async with running(folder) as world:
        await (await world.join("ada")).place("chair", (5, 0, 5))
    back_up(WorldFolder(folder), archive := tmp_path / "world.zip")
    services = postgres.new_database("blank"), nats.url
    first, idle = (put_on_cluster(tmp_path / name, *services) for name in ("first", "idle"))
    restore(first, archive)
    async with node_in(first) as node, connect(node.addresses[0], name="bob") as bob:
        await bob.place("table", (-5, 0, 5))
        async with as_console(idle) as console:
            assert "bob" in await console.command("/who")
        await asyncio.to_thread(back_up, idle, archive)
        with refused("blocked", "Stop all its nodes"):
            await asyncio.to_thread(restore, idle, archive)
    assert b"cluster" not in zipfile.ZipFile(archive).read("world.toml")
    restore(WorldFolder(folder), archive)
    async with running(folder) as world:
        assert sorted(it.kind for it in (await world.join("ada")).items.values()) == ["chair", "table"]
