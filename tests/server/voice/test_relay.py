"""The voice connection, as a client written from the protocol's page meets it."""

import asyncio
from unittest.mock import AsyncMock, patch

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.raw import errors, side
from tests.worlds import across_nodes, configure, fire_at, refused, running, teleport, until


class Line:
    def __init__(self, world, session, websocket):
        self.world, self.session, self.websocket = world, session, websocket
        self.status, self._speeches = None, []

    async def heard(self):
        """The speeches since it was last asked."""
        await settle(self.world)
        await (await self.websocket.ping())
        while self.websocket.recv_messages.frames:
            speeches, *status = msgpack.unpackb(await self.websocket.recv())
            self._speeches += speeches
            self.status = status[0] if status and status[0] else self.status
        speeches, self._speeches = self._speeches, []
        return speeches

    async def names(self):
        return {name for name, *_ in await self.heard()}


async def line(world, name, *place):
    """On a cluster, players take turns among the nodes, and each has their voice relayed from another."""
    session = await world.join(name)
    if place:
        await teleport(world, session, *place)
    others = (it.hosted for it in world.nodes.values() if not it.hosted.server.players.find(name))
    address = next(others, world.nodes[0].hosted).addresses[0]
    websocket = await world._stack.enter_async_context(side(world, await session.call("side_ticket", "voice"), address))
    await until(lambda: name in talkers(world))
    return Line(world, session, websocket)


def talkers(world):
    return {name: it for server in world.servers for name, it in server.voice._talkers.items()}


def relay_of(line):
    return next(it.voice for it in line.world.servers if it.players.find(line.session.name))


async def settle(world):
    """Until what is on its way between nodes has arrived."""
    for _ in range(2):
        for links in (it.membership.links for it in world.servers if it.membership):
            await links.acknowledged(links.all)
        await asyncio.sleep(0)


async def say(*lines, packets=(b"word",)):
    """It returns once the server has chosen afresh, and has passed them on."""
    world = lines[0].world
    relays = [it.voice for it in world.servers]
    await settle(world)
    for relay in relays:
        await relay._choose()
    await settle(world)
    for it in lines:
        for packet in packets:
            await it.websocket.send(b"\0" + packet)
        await (await it.websocket.ping())
    await settle(world)
    await until(lambda: not any(it.packets for it in talkers(world).values()))
    await settle(world)
    await until(lambda: not any(it.packets for relay in relays for it in relay._peers.speakers.values()))


async def test_every_packet_from_the_first_reaches_those_in_earshot_as_it_is(folder):
    configure(folder, "voice.metres = 10")
    async with running(folder) as world:
        ada, bob = await line(world, "ada", "lab", 0, 0, 0), await line(world, "bob", "lab", -6, 0, 0)
        others = [await line(world, "far", "lab", 11, 0, 0), await line(world, "away", "vault", 0, 0, 0), ada]
        await say(ada, packets=(packets := [b"no", b"\xff" * 160, b"Opus", b""]))
        heard = await bob.heard()
        assert [it for speech in heard for it in speech[1]] == packets and heard[0][2:] == [[2, 6], False]
        assert bob.status == [10, False, []] and not any([await it.heard() for it in others])
        assert 'warpgarden_voice_packets_total{fate="sent"} 4.0' in "".join(it.metrics.page() for it in world.servers)


async def test_only_the_nearest_eight_are_heard_and_a_blocked_one_takes_no_place(folder):
    configure(folder, "limits.per_address = 0")
    async with running(folder) as world:
        ada = await line(world, "ada", "lab", -15, 0, 0)
        crowd = [await line(world, f"p{number}", "lab", number - 13, 0, 0) for number in range(10)]
        await say(*crowd)
        await ada.heard()
        await say(*crowd)
        assert await ada.names() == {f"p{number}" for number in range(8)}
        await ada.session.command("/block p0")
        await say(*crowd)
        assert await ada.names() == {f"p{number}" for number in range(1, 9)}


async def test_mute_and_kick_end_a_voice_and_a_watcher_has_none(world):
    ada, bob = await line(world, "ada"), await line(world, "bob")
    await world.order("/mute ada")
    await say(ada, bob)
    assert not await bob.heard() and await ada.names() == {"bob"} and ada.status[1]
    await world.order("/unmute ada")
    await say(ada)
    assert await bob.names() == {"ada"}
    await world.order("/kick ada")
    await ada.websocket.wait_closed()
    with refused("forbidden", "no avatar"):
        await (await world.join("eve", avatar=False)).call("side_ticket", "voice")


async def test_a_voice_passes_a_portal_between_zones_until_the_place_is_closed(world):
    ada = await line(world, "ada", "home:ada", 0, 0, 0)
    bob = await line(world, "bob", "lab", 16, 0, 0)
    await fire_at(ada.session, 0, (0, 20, 0))
    await teleport(world, ada.session, "lab", 16, 0, 2)
    await fire_at(ada.session, 1, (20, 2, 0))
    await say(ada)
    await bob.heard()
    await teleport(world, ada.session, "home:ada", 0, 0, 0)
    await say(ada, bob)
    assert [speech[2][1] for speech in await bob.heard()] == [6] and await ada.names() == {"bob"}
    await ada.session.command("/close")
    await say(ada, bob)
    assert not await bob.heard() and not await ada.heard()


async def test_a_speaker_who_leaves_in_mid_word_is_not_overheard_in_the_new_place(world):
    ada, bob = await line(world, "ada"), await line(world, "bob")
    await say(ada)
    await bob.heard()
    await teleport(world, ada.session, "vault", 0, 0, 0)
    await ada.websocket.send(b"\0secret")
    await say(ada)
    assert not await bob.heard()


async def test_a_listener_who_is_sent_away_hears_no_more_even_before_the_next_round(world):
    ada, bob = await line(world, "ada"), await line(world, "bob")
    await say(ada)
    assert await bob.names() == {"ada"}
    with patch.object(relay_of(bob), "_choose", AsyncMock()):
        await teleport(world, bob.session, "vault", 0, 0, 0)
        await say(ada)
        assert not await bob.heard()


async def test_a_copy_of_a_course_is_heard_only_by_those_who_play_it_together(world):
    ada, bob, cy = [await line(world, name) for name in ("ada", "bob", "cy")]
    await ada.session.command("/room run 12 5 16")
    await ada.session.place("start", (0, 0, 0))
    await ada.session.place("finish", (0, 0, -4))
    await ada.session.command("/trust bob")
    await teleport(world, cy.session, "room:ada/run", 1, 0, 0)
    await ada.session.command("/play room:ada/run bob")
    await bob.session.command("/play room:ada/run ada")
    await until(lambda: ada.session.zone == bob.session.zone != cy.session.zone)
    await say(ada, bob, cy)
    assert [await it.names() for it in (ada, bob, cy)] == [{"bob"}, {"ada"}, set()]


async def test_in_the_dark_nothing_tells_where_in_its_cell_a_speaker_is(folder):
    configure(folder, 'voice.metres = 12\nzones.cellar = { size = [30, 5, 30], sight = "cone" }')
    async with running(folder) as world:
        ada = await line(world, "ada")
        spots = {"near": (3, 0, 0), "middle": (-2, 0, 5), "far": (-5, 0, -1)}
        listeners = [await line(world, name, "cellar", *spot) for name, spot in spots.items()]
        heard = []
        for corner in ((4.1, 0, 0.1), (7.9, 0, 3.9), (4.1, 0, 3.9)):
            await teleport(world, ada.session, "cellar", *corner)
            await say(ada)
            heard.append([await it.heard() for it in listeners])
        assert heard[0] == heard[1] == heard[2]
        assert [it[0][2] for it in heard[0]] == [[3, 5], [2, 6], [1, 6]]


@across_nodes
async def test_a_party_is_of_mutual_friends_who_both_choose_it(world):
    ada = await line(world, "ada", "vault", 0, 0, 0)
    others = bob, shy, fan, idol = [await line(world, name) for name in ("bob", "shy", "fan", "idol")]
    for one, other in ((ada, bob), (bob, ada), (ada, shy), (shy, ada), (fan, ada), (ada, idol)):
        await one.session.call("star", other.session.name, True)
    for it in (ada, bob, fan, idol):
        await it.websocket.send(b"\2")
    await until(lambda: all(talkers(world)[it].friends for it in ("ada", "bob", "fan")))
    await say(ada)
    assert [await it.heard() for it in others] == [[["ada", [b"word"], [0, 0], True]], [], [], []]
    assert bob.status[2] == ["ada"]
    await bob.websocket.send(b"\1")
    await bob.heard()
    await say(ada, bob)
    assert not await bob.heard() and not await ada.heard()


async def test_size_and_rate_are_bounded_and_a_ticket_works_once(world, caplog):
    ada, counts = await line(world, "ada"), world.server.voice.counts
    await say(ada, packets=[b"x"] * 400)
    await until(lambda: counts.received + counts.refused == 400)
    assert counts.received >= 100 and counts.refused > 0
    for message, words in ((bytes(162), "at most 160 bytes"), (b"", "A voice message is"), (b"\7", "A voice message")):
        async with side(world, ticket := await ada.session.call("side_ticket", "voice")) as websocket:
            await websocket.send(message)
            with pytest.raises(ConnectionClosed, match=words):
                while True:
                    await websocket.recv()
    with pytest.raises(InvalidStatus, match="403"):
        await side(world, ticket)
    await ada.session.say("still here")
    assert not errors(caplog)


async def test_a_listener_who_falls_behind_misses_packets_and_then_hears_the_present(world, monkeypatch):
    ada, bob = await line(world, "ada"), await line(world, "bob")
    bob.websocket.transport.pause_reading()
    await say(ada, packets=[b"first"])
    with monkeypatch.context() as patch:
        patch.setattr("warpgarden_server.voice.talker.BEHIND_SECONDS", -2)
        await say(ada, packets=[b"missed"])
    bob.websocket.transport.resume_reading()
    before = await bob.heard()
    await bob.heard()  # by now the server has its receipt
    await say(ada, packets=[b"now"])
    assert [it[1] for it in before + await bob.heard()] == [[b"first"], [b"now"]]
    assert relay_of(bob).counts.dropped == 1
