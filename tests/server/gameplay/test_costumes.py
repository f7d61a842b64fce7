import asyncio

import msgpack

from tests.figures import add, robot
from tests.lines import slow_line
from tests.models import box_mesh
from tests.raw import call, raw
from tests.worlds import refused, until
from warpgarden_client import connect


async def test_a_model_is_worn_while_the_world_has_it_and_is_hidden_from_whoever_blocks(world):
    ada, bob = await world.join("ada", wearing={"body": "Robot", "hat": "x" * 99}), await world.join("bob")
    cy, console = await world.join("cy"), await world.console()
    assert ada.wearing == {}
    await add(console, robot=robot(), pancake=box_mesh((1, 0.02, 1)))
    await ada.wear("hat", "pancake")
    await ada.dress(top="suit")
    both = {"hat": "pancake", "body": "robot"}
    await until(lambda: ada.wearing == bob.players["ada"].wearing == both)

    await bob.command("/block ada")
    await until(lambda: bob.players["ada"].wearing == {})
    assert (cy.players["ada"].wearing, bob.players["ada"].outfit) == (both, ada.outfit)
    await bob.command("/unblock ada")
    await until(lambda: bob.players["ada"].wearing == both)

    await console.remove_model("robot")
    await until(lambda: ada.wearing == bob.players["ada"].wearing == {"hat": "pancake"})
    await add(console, robot=robot())
    await ada.wear("hat", None)
    await until(lambda: bob.players["ada"].wearing == {"body": "robot"})

    for slot, model, code, words in (
        ("hat", "chair", "not_found", "no model 'chair'"),
        ("body", "pancake", "invalid", "too flat"),
        ("legs", "pancake", "invalid", "slot"),
    ):
        with refused(code, words):
            await ada.wear(slot, model)
    async with raw(world) as old:
        await call(old, "hello", 1, "old", "s" * 32)
        while (message := msgpack.unpackb(await old.recv()))[1] != "snapshot":
            pass
    assert [it[2] for it in message[2][1] if it[1] == "ada"] == [[list(ada.replica.outfit.look), None, None]]


async def test_a_model_is_worn_and_fetched_on_a_slow_line_and_outlasts_a_cut(world):
    bob, cy = await world.join("bob"), await world.join("cy")
    async with slow_line(world.address) as address, connect(address, name="Ada") as ada:
        await add(console := await world.console(), robot=robot())
        await asyncio.gather(ada.wear("body", "robot"), cy.command("/block ada"))
        first = ada.welcome
        ada._server._connection.websocket.transport.abort()
        await add(console, pancake=box_mesh((1, 0.02, 1)))
        await until(lambda: ada.welcome is not first and not ada.interrupted and "Ada" in cy.players)
        await until(lambda: "Ada" in bob.players and ada.wearing == bob.players["Ada"].wearing == {"body": "robot"})
        assert len((await ada.meshes.fetch(ada.replica.catalogue["pancake"].mesh.hash)).opaque) == 12
        assert cy.players["Ada"].wearing == {}
