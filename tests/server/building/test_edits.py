"""One player's edits, undos and loads against another's work."""

import json
import math
from pathlib import Path

import pytest

from tests.worlds import WORLD_TOML, refused, running, until

EXAMPLES = Path(__file__).parents[3] / "assets/warpgarden_assets/layouts/examples"


@pytest.fixture
def layout(tmp_path):
    def write(*places, **keys):
        entries = [{"pos": {"x": x, "y": y, "z": -z}, **more} for (x, y, z), more in places]
        (path := tmp_path / "layout.json").write_text(json.dumps({"savePlace": entries, **keys}))
        return path

    return write


@pytest.fixture
async def pair(world):
    return await world.join("ada"), await world.join("bob")


def open_portals(session):
    return [it for it in session.portals.values() if it.exit and it.zone == session.zone]


async def test_a_loaded_item_cannot_carry_off_anothers(pair, layout):
    ada, bob = pair
    hers = [await ada.place(kind, point) for kind, point in [("chair", (8, 0, 8)), *[("crate", (4, 3, 4))] * 2]]
    upside_down = {"name": "crate", "rot": {"x": 1, "y": 0, "z": 0, "w": 0}}
    await bob.load_layout(layout(((8, 1, 8), upside_down), ((4.2, 0, 4), {"name": "crate"})), merge=True)
    for place, id in enumerate([id for id, item in bob.items.items() if item.owner == "bob"]):
        await bob.move(id, (-8, 0, 4 * place))
    assert [item for item in bob.items.values() if item.owner == "ada"] == hers


async def test_carrying_a_friends_item_does_not_make_it_ones_own_to_undo(pair):
    ada, bob = pair
    table = await ada.place("table", (5, 0, 5))
    await bob.place("crate", (5, 3, 5))
    await ada.move(table.id, (9, 0, 9))
    await ada.undo()
    with refused("blocked", "crate on the table"):
        await ada.undo()


async def test_undo_leaves_nothing_in_the_air(pair):
    ada, bob = pair
    table = await bob.place("table", (5, 0, 5))
    await ada.remove((await ada.place("crate", (5, 3, 5))).id)
    await bob.remove(table.id)
    with refused("blocked", "Someone has changed what it did"):
        await ada.undo()
    await ada.call("ping")
    assert not ada.items


async def test_undo_does_not_block_a_friends_gate(pair):
    ada, bob = pair
    await ada.remove((await ada.place("crate", (8, 0, 7.1))).id)
    await bob.place("gate", (8, 0, 8))
    with refused("blocked", "gate that the crate would block"):
        await ada.undo()


async def test_a_friends_paint_on_a_joined_piece_is_not_in_the_way(world, pair):
    ada, bob = pair
    await (await world.console()).command("/op bob")
    first = await ada.place("wall", (0, 0, -4), snap=True)
    second = await ada.place("wall", (2, 0, -2), 90, snap=True)
    await ada.remove(second.id)
    await bob.paint(first.id, "#ff0000")
    await ada.undo()
    assert ada.items[second.id] == second


async def test_undo_leaves_a_gate_that_a_friend_has_linked(pair):
    ada, bob = pair
    for line in ("/trust bob", "/visit ada"):
        await ada.command(line)
    await ada.place("gate", (5, 19, 3))
    await bob.command("/link ada")
    with refused("blocked", "Someone has changed what it did"):
        await ada.undo()
    assert "planet:bob" in [zone for _, _, zone, _ in await ada.call("links")]


@pytest.mark.parametrize("trusted", [True, False])
async def test_a_removed_gate_shuts_its_other_end_and_comes_back_linked_only_with_the_rights(world, pair, trusted):
    ada, bob = pair
    for line in ("/trust bob", "/home"):
        await ada.command(line)
    hers, his = await ada.place("gate", (3, 0, 0)), await bob.place("gate", (8, 0, 8))
    await bob.link(his.id, hers.id)
    await bob.remove(his.id)
    await until(lambda: -hers.id not in ada.portals)
    await ada.command("/trust bob" if trusted else "/untrust bob")
    await bob.undo()
    assert len(await bob.call("links")) == trusted


async def test_nobody_is_charged_below_zero_or_for_half_a_link(folder):
    (folder / "world.toml").write_text(f"{WORLD_TOML}\n[coins]\nstart = 30")
    async with running(folder) as world:
        ada, bob, console = await world.join("ada"), await world.join("bob"), await world.console()
        await console.remove((await ada.place("table", (5, 0, 5))).id)
        await ada.place("table", (9, 0, 9))
        await ada.command("/link bob")
        for attempt in (console.undo, lambda: bob.command("/link ada")):
            with refused("no_coins", "ada has 0"):
                await attempt()
        assert (ada.coins, bob.coins) == (0, 30)


async def test_reshaping_an_empty_zone_ends_its_history(folder):
    async with running(folder) as world:
        ada = await world.join("ada")
        await ada.remove((await ada.place("crate", (18, 0, 18))).id)
    (folder / "world.toml").write_text(WORLD_TOML.replace("[40, 10, 40]", "[10, 10, 10]"))
    async with running(folder) as world:
        with refused("not_found", "nothing to undo"):
            await (await world.join("ada")).undo()


async def test_no_layout_shuts_the_way_home(world, layout):
    ada = await world.join("ada")
    blocking, moved_for = layout(((0, 0, 6.2), {"name": "chair"})), []
    for file in (blocking, *EXAMPLES.glob("*.json")):
        on_planet = json.loads(file.read_text()).get("surface", {}).get("kind") == "planet"
        await ada.command("/visit ada" if on_planet else "/home")
        before, (door,) = ada.items, ada.replica.zone.gates.values()
        report = await ada.load_layout(file)
        assert open_portals(ada), file
        assert report.changed == sum(ada.items.get(id, item) != item for id, item in before.items()), file
        moved_for += [file] * (ada.items[door.id].position != door.position)
        await ada.undo()
    assert blocking in moved_for


async def test_a_flat_file_with_no_surface_is_stamped_on_a_planet_as_it_lies(world, layout):
    ada = await world.join("ada")
    await ada.command("/visit moon")
    ids = await ada.stamp_layout(layout(((1, 0, 0), {"name": "chair"}), ((-2, 0, 0), {"name": "table"})), (6, 19, 0))
    assert math.dist(*(ada.items[id].position for id in ids)) == pytest.approx(3, abs=0.05)


async def test_a_placeholder_with_only_an_index_becomes_the_kind_that_gets_it(folder, layout):
    file = layout(((5, 0, 5), {"index": 1900.0}))
    async with running(folder) as world:
        await (await world.join("ada")).load_layout(file)
    (folder / "catalogue").mkdir()
    entry = 'name = "organ"\nindex = 1900\nsolids = [{ at = [0, 0.5, 0], size = [1, 1, 1] }]\nparts = []'
    (folder / "catalogue" / "organ.toml").write_text(entry)
    async with running(folder) as world:
        ada = await world.join("ada")
        await ada.load_layout(file, merge=True)
        assert [item.kind for item in ada.items.values()] == ["organ"]
        with refused("invalid", "format"):
            await ada.load_layout(layout(format="2"))
