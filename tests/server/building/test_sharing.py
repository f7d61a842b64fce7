from tests.worlds import WORLD_TOML, admin_log, layout_at, refused, running, spread
from warpgarden_client.session import saved_places
from warpgarden_client.session.layouts import layout_files
from warpgarden_shared.building import gallery, layout_code


async def test_anyone_stamps_from_the_gallery_and_only_authors_and_admins_take_down(world, tmp_path, folder):
    ada, bob = await world.join("ada"), await world.join("bob")
    await ada.place("chair", (4, 0, 0))
    await ada.command("/save my seat")
    for _ in range(2):
        await ada.command("/share my seat")
    (entry,) = await bob.gallery()
    assert entry[1:] == ("my seat", "ada", 1)
    await bob.save_from_gallery(entry.id, file := tmp_path / "seat.json")
    (id,) = await bob.stamp_layout(file, (-6, 0, 3))
    assert (bob.items[id].kind, bob.items[id].owner, layout_files.read(file).author) == ("chair", "bob", "ada")
    with refused("forbidden", "Only ada and admins"):
        await bob.unshare(entry.id)
    await bob.command("/block ada")
    assert await bob.gallery() == []
    await bob.share_layout(file)
    await bob.command("/unshare SEAT")
    await world.order("/unshare ada/my seat")
    assert await ada.gallery() == [] and "ada/my seat" in admin_log(folder)
    await world.order("/mute bob")
    with refused("forbidden", "muted"):
        await bob.share_layout(file)


async def test_the_gallery_is_paged_and_keeps_to_its_limits(world, tmp_path):
    ada, store = await world.join("ada"), world.server.dispatcher.handlers
    store = next(it.__self__ for request, it in store.items() if request.__name__ == "Gallery")._store
    for number in range(3 * gallery.MAX_OWN_ENTRIES):
        store.put(("ada", "bob", "eve")[number % 3], str(number), 1, b"")
    assert len(await ada.call("gallery")) == 50
    assert [it.name for it in await ada.gallery()] == [str(it) for it in range(59, -1, -1)]
    with refused("limit", "You have 20"):
        await ada.share_layout(layout_at(tmp_path / "one.json", [(1, 0, 1)]))
    for data, code, words in (
        (layout_at(tmp_path / "big.json", spread(2001)).read_bytes(), "limit", "2,001 items"),
        (bytes(2_000_000), "limit", "over 1 MB"),
        (b"{}", "invalid", "savePlace"),
    ):
        with refused(code, words):
            await ada.call("share", "0", layout_code.packed(data))


async def test_an_owner_can_keep_strangers_from_saving_their_place(world, tmp_path):
    ada, bob, file = await world.join("ada"), await world.join("bob"), tmp_path / "home.json"
    await ada.command("/saving forbid")
    await bob.command("/visit home:ada")
    with refused("forbidden", "only those whom they trust"):
        await bob.save_layout(file)
    with refused("forbidden", "not your"):
        await bob.call("pack_place", "home:ada")
    assert not file.exists()
    await ada.command("/trust bob")
    await bob.save_layout(file)
    assert layout_files.read(file).author == "ada"


def contents(session):
    zone = session.replica.zone
    return zone.shape, sorted((it.kind, *(round(x, 3) for x in it.position)) for it in zone.items.values())


async def test_a_player_takes_their_places_to_another_world_at_the_price_shown_and_can_undo_it(world, tmp_path):
    ada, had = await world.join("ada"), {}
    await ada.command("/visit ada")
    await ada.set_planet(radius=21, theme="snow")
    await ada.sculpt((0, -1, 0), "raise")
    await ada.call("make_room", "den", (12, 5, 12))
    await ada.command("/roomgate den")
    had["planet:ada"] = contents(ada)
    await ada.command("/room den")
    await ada.place("sofa", (-4, 0, 4))
    had["room:ada/den"] = contents(ada)
    assert not await saved_places.save(ada)
    await ada.call("set_title", "planet:ada", "Snowball")
    await saved_places.save(ada)

    (other := tmp_path / "other").mkdir()
    (other / "world.toml").write_text(WORLD_TOML)
    async with running(other) as elsewhere:
        me = await elsewhere.join("ada")
        assert [await saved_places.save(me), await saved_places.save(me)] == [True, False]
        await me.command("/visit ada")
        (saved,), coins, before = saved_places.from_other_worlds(me), me.coins, contents(me)
        price = sum([(await me.bring(it.file, it.zone, dry_run=True)).cost for it in saved.places])
        assert price >= 5 * (21**2 - 20**2) + me.replica.catalogue["sofa"].price
        assert (me.coins, contents(me), await me.call("rooms")) == (coins, before, ())
        brought = await saved_places.bring(me, saved.places)
        assert (brought.refusals, me.coins) == ((), coins - price)
        for zone in reversed(had):
            await me.command(f"/visit {zone}")
            assert contents(me) == had[zone]
        assert {link.zone for link in await me.call("links")} == {"home:ada", "room:ada/den"}
        assert await me.call("titles", ["planet:ada"]) == ("Snowball",)
        await saved_places.take_back(me, brought)
        assert await me.call("titles", ["planet:ada"]) == ("ada's planet",)
        assert (me.coins, contents(me), await me.call("rooms")) == (coins, before, ())
