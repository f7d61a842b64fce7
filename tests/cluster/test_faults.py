"""Outages of the two services, and a short form of the fault run."""

import asyncio
import math

import pytest

from tests.cluster.fault_run import FAULTS, fault_run
from tests.worlds import configure, heard, refused, running, until
from warpgarden_client import Refused


@pytest.mark.own_database
async def test_what_was_acknowledged_outlasts_one_fault_of_each_kind(tmp_path, postgres, nats):
    assert (await fault_run(tmp_path, postgres, nats, list(FAULTS), seed=3, nodes=3)).startswith(
        f"{len(FAULTS)} faults"
    )


@pytest.mark.parametrize("database", ["cluster"], indirect=True)
@pytest.mark.parametrize("name", ["postgres", "nats"])
async def test_while_a_service_is_away_players_walk_and_edits_are_refused(folder, request, name):
    service = request.getfixturevalue(name)
    configure(folder, "cluster.lease_seconds = 5")
    async with running(folder) as world:
        players = ada, bob = await world.join("ada"), await world.join("bob")
        await ada.place("chair", (5, 0, 5))
        await asyncio.to_thread(service.stop)
        try:
            await until(
                lambda: name == "postgres" or not any(it.membership.links.bus.is_connected for it in world.servers)
            )
            start = ada.position
            await ada.walk(0.5)
            await ada.say("Still here")
            assert math.dist(world.server.players.find("ada").avatar.body.position, start) > 1
            for me in players:
                with refused("storage", "Nothing was changed: .* cannot be reached"):
                    await me.place("table", (-5, 0, 5))
        finally:
            await asyncio.to_thread(service.start)

        async def places_a_bed():
            try:
                return await ada.place("bed", (5, 0, -9))
            except Refused:
                await asyncio.sleep(0.1)

        while not await places_a_bed():
            pass
        await until(lambda: all(sorted(it.kind for it in me.items.values()) == ["bed", "chair"] for me in players))
        await until(lambda: "Still here" in heard(bob) and math.dist(bob.players["ada"].position, ada.position) < 0.05)
        assert [(me.interrupted, me.corrections) for me in players] == [(None, 0)] * 2
