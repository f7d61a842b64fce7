"""Models come and go while the world runs."""

import msgpack
import pytest
from pytest import approx

from tests.models import add_box, box_mesh, noisy_mesh
from tests.raw import SECRET, call, raw
from tests.worlds import across_nodes, configure, layout_at, refused, running, spread, teleport, until
from warpgarden_shared.models.kinds import ModelSettings
from warpgarden_shared.models.mesh import pack


@pytest.fixture(autouse=True)
def nothing_fails(caplog):
    yield
    assert not [it.exc_text or it.message for it in caplog.get_records("call") if it.levelname == "ERROR"]


def top_of(session, item):
    return max(
        box.centre.y + box.half.y for box in session.replica.zone.near(item.pose.position) if box.item == item.id
    )


@across_nodes
async def test_a_model_can_be_placed_at_once_and_is_a_placeholder_while_it_is_gone(world, folder):
    ada, host = await world.join("ada"), await world.console()
    untouched, coins = ada.replica.zone.items, ada.coins
    await add_box(host, "Idol", 2, price=70, credit="By Ann")
    await ada.call("ping")
    assert ada.replica.zone.items is untouched and "idol" in ada.replica.zone.catalogue
    idol, spare = await ada.place("idol", (0, 0, -4)), await ada.place("idol", (8, 0, 8))
    await ada.remove(spare.id)
    assert (top_of(ada, idol), ada.coins) == (approx(2), coins - 70)
    ((settings, _, adder, *_),) = await ada.models()
    assert (settings.name, settings.credit, adder) == ("idol", "By Ann", "console")

    assert await host.remove_model("idol") == 1
    await ada.undo()
    assert (top_of(ada, idol), top_of(ada, spare)) == approx((0.7, 0.7))
    await ada.remove(spare.id)
    assert ada.coins == coins - 70
    with refused("not_found", "no kind 'idol'"):
        await ada.place("idol", (8, 0, 8))

    await add_box(host, "idol", 3)
    bob = await world.join("bob")
    await ada.walk(0.7)
    assert (top_of(ada, idol), top_of(bob, idol)) == approx((3, 3))
    assert -2.5 < ada.position[2] < -2 and ada.corrections == 0
    assert "console removed the model idol" in (folder / "admin.log").read_text()


async def test_bodies_and_props_follow_a_model_that_grows_and_goes(world):
    ada, host = await world.join("ada"), await world.console()
    await add_box(host, "idol", 1)
    await ada.place("idol", (0, 0, -1.5))
    await host.change_model("idol", height=4)
    await until(lambda: ada.position[1] > 3.9 or max(abs(ada.position[0]), abs(ada.position[2] + 1.5)) > 2.2)
    await teleport(world, ada, "lab", 1.5, 4, -1.5)
    cube = int((await world.order("/prop lab cube -1.5 4.3 -1.5")).split()[2])
    world.tick(2)
    await host.remove_model("idol")
    world.tick(2)
    await until(lambda: ada.position[1] < 0.01 and ada.props[cube].position[1] < 0.4)


async def test_a_mechanism_keeps_its_state_until_its_behaviour_changes(world):
    ada, host = await world.join("ada"), await world.console()
    await add_box(host, "torch", behaviour="lamp")
    await ada.use((torch := await ada.place("torch", (0, 0, -1.5))).id)
    await host.change_model("torch", price=5)
    await ada.call("ping")
    assert ada.replica.zone.flipped == {torch.id}
    await host.change_model("torch", behaviour="door")
    await ada.call("ping")
    assert not ada.replica.zone.flipped
    await ada.use(torch.id)
    assert ada.replica.zone.passable == {torch.id}


async def test_a_course_follows_a_model_both_while_it_is_played_and_when_it_next_is(world):
    ada, host = await world.join("ada"), await world.console()
    await add_box(host, "idol", 1)
    await ada.command("/room run")
    for kind, point in (("start", (0, 0, 0)), ("finish", (0, 0, -2)), ("idol", (2.5, 0, 2.5))):
        idol = await ada.place(kind, point)
    await ada.command("/play room:ada/run")
    await ada.walk(0.4)
    await until(lambda: ada.course.finished)
    await ada.command("/publish")
    await host.change_model("idol", height=2)
    assert world.server.zones[ada.zone].boxes(idol)[0].half.y == approx(1)
    bob = await world.join("bob")
    await bob.command("/play room:ada/run")
    assert {box.half.y for box in bob.replica.zone.near(idol.pose.position) if box.item == idol.id} == {1}


async def test_a_refusal_changes_nothing(world, monkeypatch):
    host = await world.console()
    first = await add_box(host, "idol")
    assert await add_box(host, "idol") == first
    for name, replace in (("idol", False), ("Chair", True), ("placeholder", False)):
        with refused("name_taken", "Choose another name"):
            await add_box(host, name, 2, replace=replace)
    with refused("invalid", "not 40 m"):
        await host.change_model("idol", height=40)
    with refused("not_found", "does not have that model"):
        await host.add_mesh("0" * 64, ModelSettings("ghost"))
    with refused("not_found", "no model 'chair'"):
        await host.remove_model("chair")
    monkeypatch.setattr("warpgarden_server.handlers.building.models.MAX_KINDS", len(host.replica.catalogue))
    with refused("limit", "at most"):
        await add_box(host, "more")
    assert await host.models() == [first]


async def test_only_admins_add_models_unless_the_host_says_otherwise(world):
    ada, host = await world.join("ada"), await world.console()
    hash = await host.upload_mesh(pack(box_mesh()))
    with refused("forbidden", "Only admins"):
        await ada.add_mesh(hash, ModelSettings("idol"))
    assert (await ada.model_allowance()).refusal.startswith("Only admins")


async def test_trusted_players_add_models_within_a_quota_and_remove_only_their_own(folder):
    configure(folder, 'models = { add = "trusted", trusted = ["Ada"], per_player = 2, megabytes_per_player = 0.01 }')
    async with running(folder) as world:
        ada, bob, eve = [await world.join(name) for name in ("ada", "bob", "eve")]
        await ada.command("/trust bob")
        with refused("forbidden", "Only trusted"):
            await add_box(bob, "one")
        await world.order("/op eve")
        await eve.command("/trust bob")
        await add_box(bob, "one")
        with refused("limit", "may take 0.01 MB"):
            await ada.add_mesh(await ada.upload_mesh(pack(noisy_mesh())), ModelSettings("large"))
        for name in ("two", "three"):
            await add_box(ada, name)
        with refused("limit", "may add 2 models"):
            await add_box(ada, "four")
        await ada.change_model("two", price=1)
        with refused("forbidden", "Only bob and admins"):
            await ada.remove_model("one")
        await bob.place("two", (5, 0, 5))
        with refused("forbidden", "Others have built"):
            await ada.change_model("two", height=16)
        await ada.load_layout(layout_at(folder / "many.json", spread(61), "three"), merge=True)
        for change in ({"height": 16}, {"behaviour": "dispenser"}):
            with refused("limit", "over 60 items"):
                await ada.change_model("three", **change)
        await ada.remove_model("three")
        assert (await ada.model_allowance()).models == 1
        assert [(it.name, it.adder) for it in await eve.models()] == [("one", "bob"), ("two", "ada")]


async def test_a_stranger_cannot_make_a_wall_of_my_placeholder(folder):
    configure(folder, 'models = { add = "everyone", trusted = ["bob"] }')
    async with running(folder) as world:
        ada, bob, eve = [await world.join(name) for name in ("ada", "bob", "eve")]
        await ada.load_layout(layout_at(folder / "one.json", [(5, 0, 5)], "idol"), merge=True)
        with refused("forbidden", "Others have placeholders"):
            await add_box(eve, "idol", 16)
        assert (await add_box(bob, "idol")).adder == "bob"


async def test_whoever_has_kept_the_importer_busy_leaves_it_to_others(folder, monkeypatch):
    monkeypatch.setattr("warpgarden_server.models.uploads.BURST_SECONDS", 1e-9)
    monkeypatch.setattr("warpgarden_server.models.uploads.SHARE", 1e-9)
    configure(folder, 'models.add = "everyone"')
    async with running(folder) as world:
        ada, bob, host = await world.join("ada"), await world.join("bob"), await world.console()
        for session in (ada, bob, host, host):
            await session.upload_mesh(pack(box_mesh()))
        with refused("limit", "your share"):
            await ada.upload_mesh(pack(box_mesh()))


async def test_protocol_1_walks_through_what_is_not_solid(world):
    await add_box(await world.console(), "mist", 2, solid=False)
    async with raw(world) as old:
        _, welcome = await call(old, "hello", 1, "old", SECRET)
    (mist,) = (it for it in welcome["catalogue"] if it["name"] == "mist")
    assert mist["parts"][0]["size"] == [2, 2, 2] and all(it["at"][1] + it["size"][1] < 0 for it in mist["solids"])


async def test_protocol_1_gets_a_model_as_boxes_and_hears_of_a_change_only_in_chat(world):
    host = await world.console()
    await add_box(host, "idol", 2)
    await host.place("idol", (5, 0, 5))
    async with raw(world) as old:
        _, welcome = await call(old, "hello", 1, "old", SECRET)
        (idol,) = (it for it in welcome["catalogue"] if it["name"] == "idol")
        assert "mesh" not in idol and idol["parts"] == [{"at": [0, 1, 0], "size": [2, 2, 2], "colour": "#c82828"}]
        await call(old, "ping")
        await host.remove_model("idol")
        await add_box(host, "idol", 1)
        await old.send(msgpack.packb([0, 8, "ping", []]))
        told = []
        while (message := msgpack.unpackb(await old.recv()))[0] == 2:
            told.append(message[1:])
    assert message[:3] == [1, 8, None] and "kinds" not in [name for name, _ in told]
    assert sum(name == "chat" and "models have changed" in params[1] for name, params in told) == 1
