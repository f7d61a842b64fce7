"""Real speech between sessions. A busy machine may lose some of it, so these compare ears and bands, not totals."""

import asyncio
import sys

import numpy as np
from pyglm import glm

from tests.speech import assert_voices_reach, overheard, rms, spoken, treble
from tests.worlds import configure, fire_at, refused, running, teleport, until
from warpgarden_client.session.voice import Ear
from warpgarden_shared.geometry import Vec, turned


async def standing(world, name, *feet, zone="lab"):
    """They look along -Z, so +X is to their right."""
    await teleport(world, session := await world.join(name), zone, *feet)
    session.look_at(session.body.eye + Vec(0, 0, -1))
    return session


def leans_right(heard):
    left, right = rms(heard)
    return right > 2 * left > 0


async def test_a_voice_comes_from_its_side_and_through_walls_and_portals(world):
    ada, near = await standing(world, "ada", 16, 0, 0), await standing(world, "near", 14, 0, 0)
    turned_ear, behind = await standing(world, "ear", 13, 0, 0), await standing(world, "behind", 16, 0, 4)
    far, beyond = await standing(world, "far", -10, 0, -15), await standing(world, "beyond", -17, 0, 10)
    await ada.place("wall", (16, 0, 2))
    await fire_at(ada, 0, (20, 2, 0))
    await teleport(world, ada, "lab", -12, 0, 10)
    await fire_at(ada, 1, (-20, 2, 10))
    await teleport(world, ada, "lab", 16, 0, 0)
    turned_ear.voice.ear = Ear("lab", Vec(13, 1.6, 0), turned(180))
    listeners = [near, turned_ear, behind, far, beyond]
    await until(lambda: all(glm.distance(Vec(*it.players["ada"].position), Vec(16, 0, 0)) < 0.1 for it in listeners))
    hearing = asyncio.create_task(overheard(ada, listeners, spoken()))
    await until(lambda: near.voice.levels.get("ada", 0) > 0.01 and ada.voice.levels.get("ada", 0) > 0.01)
    close, reversed, muffled, nothing, warped = await hearing
    assert close.dtype == np.int16 and close.shape == (len(spoken()) + 12_000, 2)
    assert leans_right(close) and leans_right(reversed[:, ::-1]) and not nothing.any()
    assert muffled.any() and treble(muffled) < treble(close) / 20
    assert leans_right(warped[:, ::-1]) and treble(warped) > treble(close) / 3  # though ada is 33 m to the right
    assert "ada" not in ada.voice.levels


async def test_an_unseen_speaker_in_the_dark_and_a_party_in_another_zone_are_heard(folder):
    configure(folder, 'zones.cellar = { size = [30, 5, 30], sight = "cone" }')
    async with running(folder) as world:
        ada = await standing(world, "ada", 6, 0, 2, zone="cellar")
        bob, cy = await standing(world, "bob", 0, 0, 2, zone="cellar"), await world.join("cy")
        for one, other in ((ada, cy), (cy, ada)):
            await one.call("star", other.name, True)
            one.voice.party = True
            one.voice.start()
        await until(lambda: cy.voice.status and cy.voice.status.party == ("ada",) and "ada" not in bob.players)
        unseen, centred = await overheard(ada, [bob, cy], spoken("Boo"), after=0.4)
        assert leans_right(unseen) and centred.any() and np.array_equal(centred[:, 0], centred[:, 1])


async def test_it_comes_back_after_a_cut_and_stays_away_after_stop(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    await asyncio.gather(ada.voice.ready(), bob.voice.ready())
    before = bob.welcome
    bob._server._connection.websocket.transport.abort()
    await until(lambda: bob.welcome is not before and bob.voice.is_connected)
    await assert_voices_reach(ada, bob)
    bob.voice.stop()
    await until(lambda: sum(it.voice.counts.listeners for it in world.servers) == 1)
    assert not bob.voice.is_connected and bob.voice.problem is None


async def test_it_says_why_there_is_no_voice(folder, monkeypatch):
    configure(folder, "voice.enabled = false")
    async with running(folder) as world:
        ada = await world.join("ada")
        ada.voice.start()
        assert "turned voice off" in await until(lambda: ada.voice.problem)
        with refused("forbidden", "turned voice off"):
            await ada.listen(1)
        for samples in ([1, 2], np.zeros(960), np.zeros((960, 2), np.int16)):
            with refused("invalid", "int16"):
                await ada.speak(samples)
        with refused("invalid", "seconds"):
            await ada.listen(-1)
        monkeypatch.setitem(sys.modules, "opuslib_next", None)
        with refused("not_found", "Voice is missing"):
            await ada.speak(np.zeros(960, np.int16))
        await ada.say("The game goes on.")
