import asyncio

import msgpack

from tests.raw import call, raw
from tests.worlds import refused, until
from warpgarden_client import WARDROBE
from warpgarden_shared.gameplay.head_turns import HeadTurn


async def test_an_outfit_reaches_others_and_a_change_keeps_the_rest(world):
    ada, bob = await world.join("ada", outfit={"hair": "bun", "top_colour": "#112233"}), await world.join("bob")
    await asyncio.gather(ada.dress(hat="straw"), ada.dress(hat_colour="#ABCDEF"))
    wanted = {"hair": "bun", "top_colour": "#112233", "hat": "straw", "hat_colour": "#abcdef"}
    assert wanted.items() < ada.outfit.items()
    await until(lambda: bob.players["ada"].outfit == ada.outfit)
    await ada.call("dress", ("#000000", "#445566"))
    assert (ada.outfit["hat"], ada.outfit["top_colour"], ada.outfit["body_colour"]) == ("straw", "#000000", "#445566")
    assert any(bob.outfit[slot] != pieces[0] for slot, pieces in WARDROBE.items())


async def test_a_bad_outfit_is_refused_by_name_and_one_from_a_later_version_falls_back(world):
    ada = await world.join("ada")
    for key, value, words in (
        ("hat", "fez", "no hat 'fez'"),
        ("cloak", "", "no 'cloak'"),
        ("hat_colour", "red", "red"),
    ):
        with refused("invalid", words):
            await ada.dress(**{key: value})
    with refused("invalid"):
        await ada.call("dress", ("#000000", "#445566"), bytes(65))
    await ada.call("dress", ("#000000", "#445566"), bytes([1, 0, 0, 200, 0, 0, 0]) + b"\xff" * 30)
    assert (ada.outfit["body"], ada.outfit["hat"], ada.outfit["extra_colour"]) == ("slim", "hood", "#ffffff")


async def test_protocol_1_hears_of_no_outfit_and_only_of_its_own_gestures(world):
    ada = await world.join("ada", look=("#112233", "#445566"), outfit={"hat": "frog"})
    await ada.emote("clap")
    async with raw(world) as old:
        await call(old, "hello", 1, "old", "s" * 32)
        while (message := msgpack.unpackb(await old.recv()))[1] != "snapshot":
            pass
    assert [it[2] for it in message[2][1] if it[1] == "ada"] == [[["#112233", "#445566"], "cheer", None]]


async def test_a_head_turns_for_others_and_for_latecomers_until_it_looks_ahead(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    ada.controls.aim(ada.body.facing + 30, 20)
    await until(lambda: bob.replica.others.heads.get("ada") == HeadTurn(30, 12))
    cy = await world.join("cy")
    await until(lambda: cy.replica.others.heads.get("ada") == HeadTurn(30, 12))
    ada.controls.aim(ada.body.facing, -20)
    await until(lambda: "ada" not in bob.replica.others.heads)
