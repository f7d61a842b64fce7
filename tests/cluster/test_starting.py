"""A node that starts while PostgreSQL fails. It must be refused in words, since only then does it keep trying."""

import asyncio
from contextlib import closing, suppress
from itertools import count
from tempfile import TemporaryDirectory

import pytest

from tests.cluster.test_hosting import node_in, put_on_cluster
from warpgarden.loop import run
from warpgarden_client import Refused


class Breaking:
    """A way to PostgreSQL that breaks at its client's write with that number, and then takes no more."""

    def __init__(self, socket):
        self.writes_left, self._socket = 10**9, socket

    async def relay(self, reader, writer):
        far_reader, far_writer = await asyncio.open_unix_connection(self._socket)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(self._carry(reader, far_writer, 1), self._carry(far_reader, writer, 0))

    async def _carry(self, reader, writer, counts):
        with closing(writer), suppress(OSError):
            while data := await reader.read(65536):
                self.writes_left -= counts
                if self.writes_left < 0:
                    return
                writer.write(data)


@pytest.mark.own_database
async def test_a_start_is_refused_at_whichever_query_the_database_goes_away(folder, postgres, nats):
    async def start():
        async with node_in(own):
            return True

    url = postgres.new_database()
    sockets = url.rpartition("=")[2]
    way = Breaking(f"{sockets}/.s.PGSQL.5432")
    with TemporaryDirectory(dir="/tmp") as near:
        async with await asyncio.start_unix_server(way.relay, f"{near}/.s.PGSQL.5432"):
            own = put_on_cluster(folder, url.replace(sockets, near), nats.url, "cluster.lease_seconds = 0.5")
            await asyncio.to_thread(run, start())  # which makes the tables
            for writes in count():
                way.writes_left = writes
                try:
                    if await asyncio.to_thread(run, start()):
                        break
                except Refused as refusal:
                    assert refusal.code == "storage"
    assert writes > 20
