import msgpack

from tests.raw import SECRET, call, raw
from tests.worlds import across_nodes, admin_log, heard, on_both_databases, refused, running, teleport, until
from warpgarden_shared.gameplay.courses import time_text
from warpgarden_shared.gameplay.news import NewsLine
from warpgarden_shared.geometry import Vec

FAST = "limits.chat_per_second = 999\n[zones.lab]\nsize = [20, 5, 20]\nbuild = 'everyone'"


def words(letters):
    return [(it.name, it.text) for it in letters]


@on_both_databases
async def test_letters_and_visits_wait_across_a_restart_and_the_news_is_told_once(folder):
    async with running(folder) as world:
        await world.join("Cy", avatar=False)
        ada, bob = await world.join("ada"), await world.join("bob")
        assert await ada.command("/mail cy <b>two\x1b  words") == "You left Cy a letter."
        assert await bob.command("/w CY psst") == "Cy is away, so your whisper is left as a letter."
        with refused("not_found", "Nobody called 'dee'"):
            await bob.command("/w dee psst")
        with refused("forbidden", "Cy is away"):
            await bob.command("/link cy")
        await world.order("/op ada")
        await ada.command("/link cy")
        await bob.command("/visit home:cy")
        await ada.command("/visit bob")  # who is here, and so is not told later
        for server in world.servers:
            await server.visits.look()
    async with running(folder) as world:
        cy, bob = await world.join("Cy"), await world.join("bob")
        letters, ripe = await cy.mail(), "You have 1 ripe crop on your planet."
        assert words(letters[:2]) == [("ada", "<b>two   words"), ("bob", "psst")]
        assert letters[2].name == "ada" and "ada, an admin, linked your planets" in letters[2].text
        assert [it.text for it in cy.replica.news.lines] == ["You have 3 unread letters.", "bob came by.", ripe]
        assert cy.replica.unread == 3 and "visitors" not in [it.topic for it in bob.replica.news.lines]
        for method in ("read_letter", "delete_letter"):
            with refused("not_found"):
                await bob.call(method, letters[0].id)
        await cy.call("read_letter", letters[0].id)
        await cy.call("delete_letter", letters[1].id)
        assert ([it.is_read for it in await cy.mail()], cy.replica.unread) == ([True, False], 1)
        assert await cy.call("address_book") == ("ada", "bob")
        assert [it.text for it in (await world.join("Cy")).replica.news.lines] == ["You have 1 unread letter.", ripe]


@across_nodes
async def test_limits_blocking_and_muting_apply_to_letters(folder):
    (folder / "world.toml").write_text(FAST)
    async with running(folder) as world:
        ada, bob, eve = [await world.join(it) for it in ("ada", "bob", "eve")]
        for text in (" ", "x" * 301):
            with refused("invalid"):
                await eve.call("send_letter", "ada", text)
        for number in range(10):
            await eve.command(f"/mail ada {number}")
        with refused("limit", "10 unread letters from you"):
            await eve.command("/mail ada more")
        await bob.command("/mail ada hello")
        await until(lambda: ada.replica.unread == 11 and "bob has left you a letter." in heard(ada))
        await ada.command("/block eve")
        for _ in range(9):
            await eve.command("/mail ada unseen")
        with refused("limit", "20 letters or notes at once"):
            await eve.command("/mail bob hello")
        assert (words(await ada.mail()), ada.replica.unread) == ([("bob", "hello")], 1)
        await ada.command("/unblock eve")
        assert len(await ada.mail()) == 11
        await world.order("/mute bob")
        with refused("forbidden", "muted"):
            await bob.command("/mail ada hello")


async def test_a_client_of_protocol_1_gets_the_news_as_chat_and_reads_its_letters(world):
    await world.join("old", secret=SECRET, avatar=False)
    await world.order("/mail old Welcome back")
    async with raw(world) as websocket:
        await call(websocket, "hello", 1, "old", SECRET)
        while (message := msgpack.unpackb(await websocket.recv()))[1] != "chat":
            assert message[1] not in ("news", "unread")
        assert message[2] == [None, "You have 1 unread letter. /mail shows your letters.", None, 0]
        assert await call(websocket, "slash", "/mail") == [None, "From console (new): Welcome back"]
        assert await call(websocket, "slash", "/mail") == [None, "From console: Welcome back"]


async def test_a_guest_book_keeps_notes_that_only_writer_owner_and_admins_remove(world, folder):
    await world.join("cy", avatar=False)
    bob, eve = await world.join("bob"), await world.join("eve")
    await bob.command("/visit cy")
    book = next(it for it in bob.replica.zone.items.values() if it.kind == "guest_book")
    with refused("blocked", "out of reach"):
        await bob.guest_book(book.id)
    for guest in (bob, eve):
        await teleport(world, guest, "planet:cy", *(book.pose.position + book.pose.rotation * Vec(0, 0.1, -1.5)))
        await guest.call("sign_book", book.id, f"{guest.name} was here")
    first, second = notes = await eve.guest_book(book.id)
    assert words(notes) == [("bob", "bob was here"), ("eve", "eve was here")]
    with refused("forbidden", "Only its writer"):
        await eve.call("remove_note", first.id)
    cy = await world.join("cy")
    await cy.command("/block eve")
    assert NewsLine("visitors", "bob and eve wrote in your guest book.", "planet:cy") in cy.replica.news.lines
    with refused("forbidden", "no notes from you"):
        await eve.call("sign_book", book.id, "again")
    assert await bob.guest_book(book.id) == [first]
    await cy.command("/unblock eve")
    await cy.call("remove_note", first.id)
    await world.order("/op bob")
    await bob.call("remove_note", second.id)
    assert await bob.guest_book(book.id) == []
    assert "bob: removed a note by eve from cy's guest book" in admin_log(folder)


@on_both_databases
async def test_only_a_time_that_overtakes_mine_is_news(world):
    courses = world.server.zone_store.courses
    courses.publish("lab", "Dash", None, "print", b"")
    for name, ticks in [("eve", 60), ("ada", 90), ("cy", 300), ("bob", 75), ("eve", 30), ("cy", 200)]:
        courses.record("lab", "print", [name], ticks, b"", [])
    ada, bob, cy = [await world.join(it) for it in ("ada", "bob", "cy")]
    beaten = f"bob beat your time in “Dash”: {time_text(2.5)} to your {time_text(3)}."
    assert ada.replica.news.lines == (NewsLine("course", beaten, "lab"),)
    assert bob.replica.news.lines == cy.replica.news.lines == (await world.join("ada")).replica.news.lines == ()


async def test_a_flood_of_letters_pushes_no_report_out(world):
    mail = world.server.zone_store.mail
    for number in range(5):
        mail.add_report("ada", ["boss"], f"Report {number}", 0)
    for number in range(100):
        mail.add_letter(f"pest{number % 50}", "boss", "Hi.", 0)
    assert [it.text for it in mail.letters("boss") if it.name == "ada"] == [f"Report {it}" for it in range(5)]
