import asyncio

import pytest

from tests.lines import narrow_line
from tests.worlds import WORLD_TOML, fire_at, layout_at, running, spread, store_items, until
from warpgarden_client import connect
from warpgarden_server.replication import held_zones

NARROW = 32_000  # bytes a second


@pytest.fixture
async def big(folder):
    """A world whose vault takes a quarter of a minute to cross a narrow line."""
    (folder / "world.toml").write_text(WORLD_TOML + "size = [120, 6, 120]\n")
    async with running(folder):
        pass
    store_items(folder, "vault", [("candle", point) for point in spread(4900, 1.5)])
    async with running(folder) as world:
        yield world


async def test_a_large_zone_can_be_joined_over_a_narrow_line(big):
    await (await big.join("ada", reconnect=False)).command("/visit vault")
    async with narrow_line(big.address, NARROW) as address, connect(address, name="ada", reconnect=False) as ada:
        assert (ada.zone, len(ada.items), ada.ended) == ("vault", 4900, None)


async def test_steps_are_confirmed_and_edits_answered_while_a_far_zone_is_on_its_way(big):
    bob = await big.join("bob")
    await bob.command("/visit vault")
    await fire_at(bob, 0, (0.7, 6, 0.1))
    await bob.command("/visit lab")
    async with narrow_line(big.address, 2 * NARROW) as address, connect(address, name="ada", reconnect=False) as ada:
        await fire_at(bob, 1, (0, 2, 20))
        await ada.walk(0.5)
        number = ada.replica.prediction.number
        await until(lambda: all(step.number > number for step, _ in ada.replica.prediction._unconfirmed))
        chair = await ada.place("chair", (5, 0, 5))
        assert (list(ada.items), ada.corrections) == ([chair.id], 0)  # so nothing of the vault shows yet
        await ada.call("ping")
        assert len(ada.items) == 4901


async def test_a_client_that_falls_too_far_behind_is_sent_the_zone_afresh(world, tmp_path, monkeypatch):
    monkeypatch.setattr(held_zones, "MAX_QUEUED", 3)
    bob, file = await world.join("bob"), layout_at(tmp_path / "a.json", spread(600))
    async with narrow_line(world.address, 10 * NARROW) as address, connect(address, name="ada") as ada:
        for _ in range(3):
            await bob.load_layout(file)
            await bob.undo()
        await asyncio.gather(bob.load_layout(file), ada.walk(0.1, forward=0))
        await ada.call("ping")
        assert ada.items == bob.items and len(ada.items) == 600 and "bob" in ada.players
