"""Nodes as processes: starting, starting anew and stopping, also while PostgreSQL or NATS is away."""

import asyncio
import signal

import pytest

from tests.nats_server import running_nats
from tests.processes import PATIENCE, hosting
from tests.worlds import configure, until
from warpgarden_client import connect

pytestmark = pytest.mark.own_database


def put_on_cluster(folder, database, nats, lines=""):
    configure(folder, f'cluster.database = "{database}"\ncluster.nats = "{nats}"\n{lines}')


def wait_for_line(process, words):
    assert any(words in line for line in process.stderr)


async def test_a_node_that_is_out_of_the_cluster_keeps_trying_and_its_players_come_back(folder, postgres, nats):
    with running_nats() as bus:
        put_on_cluster(folder, url := postgres.new_database(), bus.url, "cluster.lease_seconds = 2")
        with hosting(folder) as (node, address):
            async with connect(address, name="ada") as ada:
                await ada.place("chair", (5, 0, 5))
                bus.stop()
                postgres.run("DELETE FROM nodes", url)
                await asyncio.to_thread(wait_for_line, node, "This node keeps trying")
                await until(lambda: ada.interrupted)
                bus.start()
                await ada.place("table", (-5, 0, 5))
                assert sorted(it.kind for it in ada.items.values()) == ["chair", "table"]
            node.send_signal(signal.SIGTERM)
            assert node.wait(PATIENCE) == 0
    assert postgres.run("SELECT * FROM nodes", url) == []
