from pytest import approx

from tests.models import add_box
from tests.raw import SECRET, call, errors, raw
from tests.worlds import refused, until
from warpgarden_client.session.world.skies import Skies
from warpgarden_shared.gameplay import using
from warpgarden_shared.zones.climate import Pace


async def test_a_guest_starts_skips_and_stops_it_with_no_edit_and_a_latecomer_hears_the_same(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    id, heard = (await ada.place("jukebox", (0, 0, -2))).id, []
    await ada.configure(id, tune="Moon Boogie")
    await bob.call("ping")
    for number in range(5):
        prompt = using.prompt(bob.replica.zone, bob.items[id])
        await bob.use(id)
        heard.append((prompt, bob.tune(id)))
        if number == 2:
            assert (await world.join("cy")).tune(id) == "Garden Party"
    assert heard == [
        ("Play “Moon Boogie”", "Moon Boogie"),
        ("Skip to “Portal Polka”", "Portal Polka"),
        ("Skip to “Garden Party”", "Garden Party"),
        ("Skip to “Coconut Hop”", "Coconut Hop"),
        ("Stop the music", None),
    ]
    assert not bob.replica.zone.skips


async def test_its_setting_takes_over_from_skips_and_a_wire_from_the_hand(world):
    ada = await world.join("ada")
    id, lever = (await ada.place("jukebox", (0, 0, -2))).id, await ada.place("lever", (1.5, 0, -1))
    await ada.use(id)
    await ada.use(id)
    await ada.configure(id, tune="Portal Polka")
    assert ada.tune(id) == "Portal Polka"
    await ada.undo()
    assert ada.tune(id) == "Garden Party"
    with refused("invalid", "Moon Boogie"):
        await ada.configure(id, tune="../day")
    await ada.use(id)
    await ada.remove(id)
    assert not ada.replica.zone.skips
    await ada.undo()
    await ada.wire(lever.id, id)
    assert ada.tune(id) is None
    with refused("blocked", "wires"):
        await ada.use(id)
    await ada.use(lever.id)
    await until(lambda: ada.tune(id) == "Garden Party")


async def test_a_layout_keeps_its_tune_and_undoing_the_load_silences_it(world, folder):
    ada = await world.join("ada")
    await ada.command("/room den")
    id = (await ada.place("jukebox", (0, 0, -2))).id
    await ada.configure(id, tune="Coconut Hop")
    await ada.use(id)
    await ada.use(id)
    await ada.save_layout(folder / "disco.json", only=[id])
    await ada.command("/room hall")
    await ada.load_layout(folder / "disco.json", merge=True)
    (id,) = (it.id for it in ada.items.values() if it.kind == "jukebox")
    await ada.use(id)
    assert ada.tune(id) == "Coconut Hop"
    await ada.use(id)
    await ada.undo()
    assert not (ada.replica.zone.skips or ada.replica.zone.mechanisms.jukeboxes)
    await ada.redo()
    assert ada.tune(id) in (None, "Coconut Hop")


async def test_a_model_can_be_one_and_stop_being_one_while_protocol_1_looks_on(world, caplog):
    ada, host = await world.join("ada"), await world.console()
    await add_box(host, "radio", behaviour="jukebox")
    id = (await ada.place("radio", (0, 0, -1.5))).id
    async with raw(world) as old:
        _, welcome = await call(old, "hello", 1, "old", SECRET)
        assert {"jukebox", "radio"} <= {it["name"] for it in welcome["catalogue"]}
        await ada.use(id)
        await ada.use(id)
        assert ada.tune(id) == "Coconut Hop" and (await call(old, "ping"))[0] is None
    await host.change_model("radio", behaviour="lamp")
    await ada.call("ping")
    assert ada.tune(id) is None
    await host.change_model("radio", behaviour="jukebox")
    await ada.use(id)
    assert ada.tune(id) == "Garden Party" and not errors(caplog)


async def test_the_server_tells_its_time(world):
    ada, clock = await world.join("ada"), world.server.clock
    before = clock.now()
    assert before <= await ada.call("clock") <= clock.now()


def test_the_clock_allows_for_the_line_and_trusts_the_quickest_answer():
    skies = Skies(Pace(), lambda: 50.0)
    skies.set_clock(999.9, 0.2)
    skies.set_clock(999.2, 0.9)
    assert skies.now() == approx(1000)
