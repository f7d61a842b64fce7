"""Players arrive at the top of the moon, with `BED` in their reach."""

import asyncio
import json

from pytest import approx

from tests.gardens import DAY, garden_world, pass_days
from tests.scenes import CATALOGUE
from tests.worlds import across_nodes, heard, refused, teleport

BED, OTHER_BED = (0, 20, -1.8), (1.5, 20, -1)
CARROTS = CATALOGUE["carrots"].crop.pays


def growths(session):
    return [item.growth for item in session.replica.items.values() if item.growth is not None]


async def test_a_crop_grows_only_once_it_is_watered_then_pays_and_grows_again(folder):
    async with garden_world(folder) as world:
        ada = await world.join("ada")
        carrots, _ = await ada.place("carrots", BED), await ada.place("carrots", OTHER_BED)
        assert carrots.growth == 0
        coins = ada.coins
        for _ in range(2):
            await ada.use(carrots.id)
            await pass_days(world, 0.25, ada)
            assert growths(ada) == [approx(0.5, abs=0.05), 0]
            await pass_days(world, 500, ada)
            assert growths(ada) == [1, 0]
            await ada.use(carrots.id)
            assert (growths(ada), ada.coins) == ([0, 0], coins := coins + CARROTS)


async def test_growth_and_a_harvest_outlast_a_restart(folder):
    async with garden_world(folder) as world:
        await pass_days(world, -900 / DAY)
        ada = await world.join("ada")
        carrots, melons = await ada.place("carrots", BED), await ada.place("melons", OTHER_BED)
        await ada.use(carrots.id)
        await ada.use(melons.id)
    async with garden_world(folder) as world:
        ada = await world.join("ada")
        assert growths(ada) == [1, approx(900 / 2400, abs=0.02)]
        assert "You have 1 ripe crop in moon. /visit moon goes there." in heard(ada)
        await ada.use(carrots.id)
        coins = ada.coins
    async with garden_world(folder) as world:
        ada = await world.join("ada")
        assert (growths(ada)[0], ada.coins) == (0, coins)


async def test_rain_waters_from_when_it_falls_and_no_order_of_weather_or_hour_is_faster_than_time(world):
    ada = await world.join("ada")
    await ada.command("/visit moon")
    tree = await ada.place("apple_tree", (0, 20, -2.5))
    await world.order("/weather moon rain")
    for order in ("/time moon dawn", "/weather moon rain", "/time moon dusk"):
        await pass_days(world, 0.1, ada)
        await world.order(order)
    await world.order("/weather moon clear")
    await ada.call("ping")
    assert ada.items[tree.id].growth == approx((0.3 - 30 / 1200) / 4, abs=0.005)
    late = await ada.place("carrots", OTHER_BED)
    assert late.growth == approx(0, abs=0.02)


async def test_rain_ripens_a_planet_that_nobody_is_on(world):
    ada = await world.join("ada")
    await ada.command("/visit moon")
    tree = await ada.place("peach_tree", (0, 20, -2.5))
    await ada.command("/visit lab")
    await world.servers[-1].keepers.save()
    await world.run(2.5 * len(world.servers))  # the keeper's copy outlasts the others
    assert "moon" not in world.server.keepers and not any("moon" in it.zones for it in world.servers)
    await pass_days(world, 26_000)  # a year
    await ada.command("/visit moon")
    assert ada.items[tree.id].growth == 1


async def test_a_friend_may_water_but_not_harvest_and_the_grower_is_told_at_once_or_on_joining(folder):
    async with garden_world(folder) as world:
        bob, cy = await world.join("bob"), await world.join("cy", avatar=False)
        carrots, cabbages = await cy.place("carrots", BED), await cy.place("cabbages", OTHER_BED)
        await bob.use(carrots.id)
        await bob.use(cabbages.id)
        await pass_days(world, 0.6, bob)
        with refused("forbidden", "waiting for cy"):
            await bob.use(carrots.id)
        cy = await world.join("cy")
        told = [
            "While you were away, bob watered 2 crops for you.",
            "You have 1 ripe crop in moon. /visit moon goes there.",
        ]
        assert heard(cy) == told
        cy = await world.join("cy")
        for _ in range(2):
            await bob.use(cabbages.id)
        await cy.call("ping")
        assert heard(cy) == [told[1], "bob watered your cabbages in moon."]


@across_nodes
async def test_a_harvest_pays_the_grower_once_whoever_picks_it_and_the_worlds_crop_pays_its_picker(folder):
    async with garden_world(folder) as world:
        ada, bob = await world.join("ada"), await world.join("bob")
        await world.order("/op bob")
        own, wild = await ada.place("carrots", BED), await (await world.console()).place("carrots", OTHER_BED)
        coins = ada.coins
        for harvesters in ([bob], [ada, bob, ada]):
            await ada.use(own.id)
            await ada.use(wild.id)
            await pass_days(world, 1, ada)
            await asyncio.gather(*(it.use(own.id) for it in harvesters))
            await bob.use(wild.id)
        await ada.call("ping")
        assert (ada.coins, bob.coins) == (coins + 2 * CARROTS, 10_000 + 2 * CARROTS)
        assert "bob harvested your carrots for you in moon." in heard(ada)


async def test_growth_stays_with_its_one_plant_through_every_edit(folder, tmp_path):
    async with garden_world(folder, "rain") as world:
        ada, file = await world.join("ada"), tmp_path / "garden.json"
        carrots = await ada.place("carrots", BED)
        await pass_days(world, 1, ada)
        await ada.save_layout(file)
        layout = json.loads(file.read_text())
        layout["savePlace"][0]["growth"] = 1
        file.write_text(json.dumps(layout))
        await ada.move(carrots.id, OTHER_BED)
        await ada.paint(carrots.id, "#102030")
        await ada.remove(carrots.id)
        await ada.undo()
        await ada.copy(carrots.id, (20, 0, 0))
        await ada.stamp_layout(file, (-20, 0, 0))
        await ada.load_layout(file, merge=True)
        assert growths(ada) == approx([1, 0, 0, 0], abs=0.05)
        await ada.use(carrots.id)
        for _ in range(6):
            await ada.undo()
        await ada.redo()
        assert growths(ada) == approx([0], abs=0.05)
        await ada.remove(carrots.id)
        await pass_days(world, 1, ada)
        await ada.undo()
        assert growths(ada) == approx([0], abs=0.05)


async def test_past_the_daily_limit_a_crop_stays_ripe_and_a_hosts_crop_counts_too(folder):
    (folder / "catalogue").mkdir()
    (folder / "catalogue/saffron.toml").write_text(
        'name = "saffron"\nprice = 0\nbehaviour = "crop"\ncrop = { days = 0.05, pays = 2000 }\nparts = []\n'
        "solids = [{ at = [0, 0.1, 0], size = [1, 0.2, 1] }]"
    )
    async with garden_world(folder, "rain") as world:
        ada = await world.join("ada")
        saffron = await ada.place("saffron", BED)
        for _ in range(3):
            await pass_days(world, 0.06, ada)
            await ada.use(saffron.id)
        await pass_days(world, 0.06, ada)
        with refused("limit", "It stays ripe"):
            await ada.use(saffron.id)
        assert (ada.coins, growths(ada)) == (16_000, [1])
        await pass_days(world, 1, ada)
        await ada.use(saffron.id)
        assert ada.coins == 18_000


async def test_a_new_planet_has_one_ripe_crop_whose_growth_outlasts_moving_ground_and_a_flood(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    await ada.command("/visit ada")
    await bob.command("/visit ada")
    carrots = next(it for it in ada.items.values() if it.kind == "carrots")
    await ada.sculpt(carrots.position, "lower", radius=2, amount=0.5)
    await ada.command(f"/planet radius {ada.replica.zone.shape.radius + 1:g}")
    await ada.command("/planet water -0.2")
    assert ada.items[carrots.id].position != carrots.position and sorted(growths(ada)) == [0.3, 0.6, 1]
    for player in (ada, bob):
        await teleport(world, player, "planet:ada", *ada.items[carrots.id].position)
    with refused("blocked", "under water"):
        await ada.use(carrots.id)
    await ada.command("/planet water off")
    with refused("forbidden", "waiting for ada"):
        await bob.use(carrots.id)
    await ada.command("/trust bob")
    coins = ada.coins
    await bob.use(carrots.id)
    await ada.call("ping")
    assert (ada.coins, bob.coins) == (coins + CARROTS, 10_000)


async def test_with_coins_off_a_harvest_pays_nothing(folder):
    async with garden_world(folder, "rain", "coins = { enabled = false, start = 0 }") as world:
        ada = await world.join("ada")
        carrots = await ada.place("carrots", BED)
        await pass_days(world, 1, ada)
        await ada.use(carrots.id)
        assert (ada.coins, growths(ada)) == (0, approx([0], abs=0.05))


async def test_nothing_grows_in_a_room_or_in_the_copy_of_a_course(folder, tmp_path):
    async with garden_world(folder) as world:
        ada = await world.join("ada")
        await world.order("/op ada")
        carrots = await ada.place("carrots", BED)
        await ada.place("start", (0, 20, 0))
        await ada.place("finish", (20, 0, 0))
        await ada.use(carrots.id)
        await pass_days(world, 1, ada)
        await ada.command("/play moon")
        with refused("forbidden", "Nothing grows in a course"):
            await ada.use(carrots.id)
        assert growths(ada) == [0]
        await ada.command("/giveup")
        await teleport(world, ada, "lab", 0, 0, 0)
        (tmp_path / "a.json").write_text('{"savePlace": [{"name": "carrots", "pos": {"x": 0, "y": 0, "z": 2}}]}')
        await ada.load_layout(tmp_path / "a.json")
        with refused("blocked", "only on a planet"):
            await ada.use(*ada.items)
