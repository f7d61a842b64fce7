import asyncio
import math

import pytest
from pytest import approx

from tests.lines import slow_line
from tests.worlds import layout_at, refused, running, until
from warpgarden_client import connect


def kinds(session):
    return sorted(item.kind for item in session.items.values())


async def test_walking_goes_where_i_look_and_others_see_it(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    ada.look_at((-10, 1.6, 0))
    await ada.walk(1.0)
    await until(lambda: ada.velocity == (0, 0, 0))
    assert ada.look == approx((-1, 0, 0))
    assert ada.position == approx((-5, 0, 0))
    await until(lambda: math.dist(bob.players["ada"].position, ada.position) < 0.01)
    assert (bob.players["ada"].zone, ada.corrections) == ("lab", 0)


async def test_a_slow_uneven_line_causes_no_correction(world):
    bob = await world.join("bob")
    await bob.command("/visit moon")
    await bob.place("wall", (0, 20, -6), turn=30)
    async with slow_line(world.address) as address, connect(address, name="ada") as ada:
        await ada.command("/visit moon")
        await ada.walk(1.5, run=True, jump=True)
        await ada.walk(0.5, forward=0, right=-1)
        await until(lambda: ada.grounded and math.dist(bob.players["ada"].position, ada.position) < 0.01)
        await asyncio.sleep(0.5)  # for the server's last report
        assert math.dist(ada.position, (0, 20, 0)) > 5
        assert ada.corrections == 0


async def test_edits_reach_everyone_and_a_late_joiner_and_survive_a_restart(folder):
    async with running(folder) as world:
        ada, bob = await world.join("ada"), await world.join("bob")
        chair, lamp = await ada.place("chair", (4, 2, 0), turn=90), await ada.place("lamp", (6, 0, 0))
        assert ada.items[chair.id][:6] == (
            chair.id,
            "chair",
            "lab",
            (4, 0, 0),
            approx((0, 0.5**0.5, 0, 0.5**0.5)),
            "ada",
        )
        await ada.move(chair.id, (4, 0, 4))
        await ada.remove(lamp.id)
        await ada.walk(0.3)
        await until(lambda: bob.items == ada.items and math.dist(bob.players["ada"].position, (0, 0, -1.5)) < 0.01)
        late = await world.join("cy")
        assert late.items == ada.items
        assert late.players["ada"].position == approx(bob.players["ada"].position, abs=0.01)
    async with running(folder) as world:
        again = await world.join("ada")
        assert again.items == ada.items
        assert (await again.place("lamp", (6, 0, 0))).id > lamp.id


async def test_a_placed_item_is_solid_and_its_removal_drops_whoever_stood_on_it(world):
    ada, console = await world.join("ada"), await world.console()
    crate = await ada.place("crate", (0, 0, -2))
    await ada.walk(0.6)
    assert ada.position == approx((0, 0, -1.1))
    await console.command("/tp ada lab 0 1 -2")
    await until(lambda: ada.position == approx((0, 1, -2)) and ada.grounded)
    assert ada.corrections == 0
    await ada.remove(crate.id)
    await until(lambda: ada.position == approx((0, 0, -2)))


async def test_saving_or_loading_twice_never_duplicates_and_the_removed_stay_removed(world, saves):
    ada = await world.join("ada")
    chair, _ = await ada.place("chair", (4, 0, 0)), await ada.place("table", (-4, 0, 0))
    await ada.command("/save my room")
    await ada.remove(chair.id)
    for _ in range(2):
        assert "1 item" in await ada.command("/save my room")
    await ada.place("lamp", (8, 0, 8))
    for _ in range(2):
        await ada.command("/load my room")
        assert kinds(ada) == ["table"]
    assert {file.name for file in (saves / "layouts").iterdir()} == {"my room.json", "my room.json.bak"}


@pytest.mark.parametrize("name", ["", "../out", "/tmp/out", "..", "a\\b", "C:out", "a\x00b", "x" * 61])
async def test_a_layouts_name_never_reaches_outside_its_folder(world, saves, name):
    ada = await world.join("ada")
    with refused("invalid", "layout name"):
        await ada.command(f"/save {name}")


async def test_a_failed_save_leaves_nothing_behind(world, tmp_path):
    ada = await world.join("ada")
    (tmp_path / "out" / "taken.json").mkdir(parents=True)
    with refused("storage", "taken.json"):
        await ada.save_layout(tmp_path / "out" / "taken.json")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["taken.json"]


async def test_a_load_is_all_or_nothing(world, tmp_path):
    ada = await world.join("ada")
    await ada.place("chair", (4, 0, 0))
    with refused("invalid", r"far\.json: savePlace\[1\]"):
        await ada.load_layout(layout_at(tmp_path / "far.json", [(1, 0, 5), (99, 0, 0)], "crate"))
    with refused("invalid", "Upload a layout first"):
        await ada.call("load", "lab", None)
    near = layout_at(tmp_path / "near.json", [(1, 0, 5)], "crate")
    assert await ada.load_layout(near, dry_run=True) == (1, 1, 0, (), -10, 0)
    assert kinds(ada) == kinds(await world.join("bob")) == ["chair"]


async def test_a_large_layout_arrives_whole_and_digs_out_whoever_it_buries(world, tmp_path):
    ada, bob = await world.join("ada"), await world.join("bob")
    positions = [(x, y, z) for x in range(-19, 20) for z in range(-15, 1) for y in range(3)]
    await ada.load_layout(layout_at(tmp_path / "block.json", positions, "crate"))
    assert sorted(item.position for item in ada.items.values()) == sorted(positions)
    assert ada.position[2] > 0.85 and ada.corrections == 0
    await until(lambda: bob.items == ada.items)
    late = await world.join("cy")
    assert late.items == ada.items and set(late.players) == {"ada", "bob"}
    assert late.position[2] > 0.85


async def test_chat_reaches_every_zone_as_plain_text(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    await bob.command("/visit moon")
    await ada.say("<b>hi</b>\n\x1b[2J안녕")
    await until(lambda: bob.chat[-1:] == [("ada", "<b>hi</b>  [2J안녕")])
    with refused("invalid", "300"):
        await ada.say("x" * 301)
