"""Guests come through a real tunnel, on the loopback of a network namespace."""

import asyncio
import math
import os
import signal
import socket
from contextlib import AsyncExitStack

import pytest

from tests.invitations import is_running, link_in_reply, tunnels_of
from tests.models import assert_meshes_reach
from tests.speech import assert_voices_reach
from tests.worlds import configure, heard, in_database, layout_at, refused, running, spread, teleport, until
from warpgarden_client import Disconnected, connect
from warpgarden_client.session.net.address import read_address
from warpgarden_client.session.net.guest import open_tunnel
from warpgarden_network import dial
from warpgarden_server.net import connection_limits

pytestmark = pytest.mark.usefixtures("isolated")


@pytest.fixture(autouse=True)
def no_relays(folder):
    configure(folder, "network.relays = []")


@pytest.fixture
async def guest(monkeypatch, saves):
    """Joins by a link, from a machine of that name."""
    async with AsyncExitStack() as stack:

        async def join(link, name, machine=None, **options):
            with monkeypatch.context() as patch:
                patch.setenv("WARPGARDEN_SAVES", str(saves / machine if machine else saves))
                return await stack.enter_async_context(connect(link, name=name, **options))

        yield join


@pytest.fixture
def quick_dial(monkeypatch):
    monkeypatch.setattr(dial, "DIAL_SECONDS", 1.0)


async def invitation(world, word=""):
    return link_in_reply(await world.order(f"/invitation {word}"))


async def admin(world, name="ada"):
    session = await world.join(name)
    await world.order(f"/op {name}")
    return session


async def test_nothing_is_opened_until_an_admin_invites(world):
    bob = await world.join("bob")
    with refused("forbidden", "Only admins"):
        await bob.command("/invitation")
    with refused("forbidden", "Only admins"):
        await bob.call("invitation", "open")
    with refused("invalid", "Usage"):
        await world.order("/invitation please")
    assert (await (await admin(world)).call("invitation")).link is None
    assert not tunnels_of(os.getpid())


async def test_guests_talk_through_the_invitation(world, guest):
    link = await invitation(world)
    await assert_voices_reach(await guest(link, "ada"), await guest(link, "bob"))


async def test_a_guest_fetches_a_mesh_through_the_invitation(world, guest):
    await assert_meshes_reach(await guest(await invitation(world), "bob"), world)


async def test_guests_arrive_in_front_of_whoever_invited_them_and_play(world, guest, tmp_path):
    ada, eve = await admin(world), await admin(world, "eve")
    await teleport(world, ada, "moon", 0, -20, 0)
    await eve.command("/visit vault")
    status = await ada.call("invitation", "open")
    bob, cy = await guest(f"<{status.link}>\n", "bob"), await guest(status.link, "cy")
    assert (bob.zone, cy.zone) == ("moon", "moon")
    assert 1 < math.dist(bob.position, ada.position) < 3 and 0.5 < math.dist(bob.position, cy.position) < 3
    start, towards = bob.position, math.dist(bob.position, ada.position)
    await bob.walk(0.2)
    assert math.dist(bob.position, ada.position) < towards and bob.corrections == 0, start
    assert (await guest(link_in_reply(await eve.command("/invitation")), "dee")).zone == "vault"
    assert (await guest(await invitation(world), "fay")).zone == "lab"

    assert [tuple(it) for it in (await ada.call("invitation")).guests] == [
        (it, True) for it in ("bob", "cy", "dee", "fay")
    ]
    assert "bob is connected directly" in await ada.command("/invitation")
    await bob.command("/visit lab")
    await bob.load_layout(layout_at(tmp_path / "many.json", spread(900)))
    assert len((await guest(await invitation(world), "gus")).items) == 900
    await bob.say("hello")
    await until(lambda: "hello" in heard(ada))


async def test_a_link_leads_into_no_closed_place_and_to_nobody_in_the_dark(folder, guest):
    configure(folder, 'network.relays = []\nzones.dark = { size = [40, 5, 40], sight = "cone" }')
    async with running(folder) as world:
        ada = await admin(world)
        link = link_in_reply(await ada.command("/invitation"))
        await teleport(world, ada, "dark", 15, 0, 15)
        bob = await guest(link, "bob")
        assert bob.zone == "dark" and math.dist(bob.position, ada.position) > 15
        await ada.command("/home")
        await ada.command("/close")
        assert (await guest(link, "cy")).zone == "lab"


async def test_a_renewed_link_lets_in_only_those_who_have_joined(world, guest):
    ada = await admin(world)
    links = [await invitation(world), link_in_reply(await ada.command("/invitation"))]
    bob = await guest(links[0], "bob")
    new = await invitation(world, "new")
    await bob.say("still here")
    for old in links:
        await guest(old, "bob")
        for name, machine in (("eve", None), ("bob", "eve's"), ("ada", "eve's")):
            with refused("forbidden", "withdrawn"):
                await guest(old, name, machine)
    await guest(new, "eve")


async def test_closing_sends_guests_away_and_the_link_works_when_it_is_opened_again(world, guest, quick_dial):
    ada, link = await world.join("ada"), await invitation(world)
    bob, (tunnel,) = await guest(link, "bob"), tunnels_of(os.getpid())
    await world.order("/invitation off")
    assert "closed the invitation" in await until(lambda: bob.ended)
    assert not is_running(tunnel) and not ada.ended
    with pytest.raises(Disconnected, match="host is offline"):
        await guest(link, "bob")
    assert await invitation(world) == link
    await guest(link, "cy")


async def test_a_link_outlasts_a_restart_and_its_guest_comes_back_by_themselves(folder, guest, quick_dial):
    async with running(folder) as world:
        bob = await guest(link := await invitation(world), "bob")
    assert "stopped" in await until(lambda: bob.interrupted)
    async with running(folder) as world:
        await until(lambda: not bob.interrupted)
        await bob.say("back")
        await guest(link, "cy")
        await world.order("/invitation off")
    with in_database(folder) as db:
        assert db.execute("SELECT is_open FROM tunnel").fetchall() == [(0,)]


@pytest.mark.parametrize("database", ["cluster"], indirect=True)
async def test_one_node_has_the_tunnel_for_all_and_another_takes_it_over(world, guest, quick_dial):
    await admin(world)
    await invitation(world)
    eve = await admin(world, "eve")
    bob = await guest(link := link_in_reply(await eve.command("/invitation")), "bob")
    assert "bob is connected" in await eve.command("/invitation") and len(tunnels_of(os.getpid())) == 1
    await world.stop_node(0)
    await until(lambda: any(it.players.find("bob") for it in world.servers) and not bob.interrupted)
    await guest(link, "cy")
    await eve.command("/invitation off")
    assert not tunnels_of(os.getpid())


async def test_a_tunnel_that_is_killed_starts_again_and_its_guest_reconnects(world, guest, monkeypatch):
    monkeypatch.setattr("warpgarden_client.session.net.connection.SILENCE_SECONDS", 2)
    ada, bob = await world.join("ada"), await guest(await invitation(world), "bob")
    os.kill(*tunnels_of(os.getpid()), signal.SIGKILL)
    await until(lambda: bob.interrupted)
    await ada.say("missed me?")
    await until(lambda: "missed me?" in heard(bob))


async def test_a_port_that_is_in_use_is_named_and_nothing_is_left_open(folder):
    with socket.socket(type=socket.SOCK_DGRAM) as other:
        other.bind(("127.0.0.1", 0))
        async with running(folder, port := other.getsockname()[1]) as world:
            with refused("blocked", f"UDP port {port}"):
                await world.order("/invitation")
            other.close()
            assert read_address(await invitation(world)).link.ticket.addresses == (f"127.0.0.1:{port}",)


async def test_a_guest_gets_no_console_and_no_pages_and_is_no_proxy(folder, guest):
    configure(folder, 'network = { relays = [], metrics = ["0.0.0.0/0", "::/0"], proxies = ["127.0.0.1"] }')
    async with running(folder) as world:
        link = await invitation(world)
        with refused("forbidden", "console cannot be reached"):
            await guest(link, "Console", secret=world.console_secret, avatar=False)
        for path in ("metrics", "healthz", ""):
            tunnel, headers = await open_tunnel(read_address(link))
            reader, writer = await asyncio.open_connection(sock=tunnel)
            lines = [f"{name}: {value}" for name, value in {**headers, "X-Forwarded-For": "127.0.0.1"}.items()]
            writer.write("\r\n".join([f"GET /{path} HTTP/1.1", "Host: x", *lines, "", ""]).encode())
            assert b" 403 " in await reader.readline()
            writer.close()


async def test_each_guests_machine_has_the_limits_of_an_address(folder, guest, monkeypatch):
    configure(folder, "network.relays = []\nlimits = { per_address = 2, new_names_per_hour = 1 }")
    monkeypatch.setattr(connection_limits, "MAX_GUESTS", 3)
    async with running(folder) as world:
        link = await invitation(world)
        await guest(link, "bob")
        with refused("limit", "new names an hour"):
            await guest(link, "bob2")
        await guest(link, "bob", avatar=False)
        with refused("limit", "2 connections from one address"):
            await guest(link, "bob", avatar=False)
        await guest(link, "cy", "cy's")
        with refused("limit", "3 guests at a time"):
            await guest(link, "dee", "dee's")
        await world.join("ada")


async def test_a_ban_keeps_out_a_guests_name_or_their_machine_and_nobody_else(world, guest):
    link = await invitation(world)
    bob, cy, ada = await guest(link, "bob", "bob's"), await guest(link, "cy", "cy's"), await world.join("ada")
    assert "/invitation new" in await world.order("/ban bob rude")
    assert "rude" in await until(lambda: bob.ended)
    for name, why in (("bob", "banned from this world"), ("bob2", "no new name")):
        with refused("forbidden", why):
            await guest(link, name, "bob's")
    address = (await world.order("/whois cy")).split()[-1].rstrip(".")
    await world.order(f"/ban {address}")
    await until(lambda: cy.ended)
    with refused("forbidden", "banned"):
        await guest(link, "cy", "cy's")
    await guest(link, "dee", "dee's")
    await world.order(f"/unban {address}")
    await guest(link, "cy", "cy's")
    assert not ada.ended


async def test_an_invite_only_world_still_asks_for_the_name_and_says_so(folder, guest):
    configure(folder, "network.relays = []\ninvite_only = true")
    async with running(folder) as world:
        reply = await world.order("/invitation")
        assert "/invite NAME" in reply
        with refused("forbidden", "to invite bob"):
            await guest(link_in_reply(reply), "bob")
        await world.order("/invite bob")
        await guest(link_in_reply(reply), "bob")


async def test_a_secret_follows_the_worlds_key_and_goes_to_no_other_key_unasked(folder, guest):
    async with running(folder) as world:
        await guest(await invitation(world), "bob", reconnect=False)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    async with running(folder, port) as world:
        await guest(await invitation(world, "new"), "bob", reconnect=False)
    with in_database(folder) as db:  # another server that shows this world's id
        db.execute("DELETE FROM tunnel")
    async with running(folder) as world:
        with refused("moved", "know from an invitation"):
            await guest(await invitation(world), "bob")
