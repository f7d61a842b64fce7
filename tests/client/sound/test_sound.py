import wave
from dataclasses import replace

import pytest

import warpgarden_assets
from scripts.sounds import sounds
from tests.worlds import fire_at, teleport
from warpgarden_client.render.camera import Camera
from warpgarden_client.render.scene import Scene, SceneAvatar
from warpgarden_client.session.interpolation import Motion
from warpgarden_client.sound.soundscape import Sound, Soundscape
from warpgarden_client.sound.spatialization import StereoGain, spatialize
from warpgarden_shared.geometry import NO_TURN, Pose, Vec
from warpgarden_shared.protocol.notifications import Chat
from warpgarden_shared.zones.climate import Sky

LISTENER = Camera("lab", Vec(15, 1.6, 0), NO_TURN, NO_TURN, Vec(15, 1.6, 0))  # facing -Z, so +X is on the right


def scene_of(session):
    return Scene(session.replica.atlas, LISTENER)


@pytest.fixture
async def ada(world):
    """She has a portal in the wall on the listener's right, which leads to the moon."""
    ada = await world.join("ada")
    await teleport(world, ada, "moon", 0, 20, 0)
    await fire_at(ada, 0, (0, 19.8, -3))
    await teleport(world, ada, "lab", 10, 0, 0)
    await fire_at(ada, 1, (20, 2, 0))
    return ada


async def test_a_sound_comes_from_its_side_fades_and_comes_through_a_portal(ada):
    atlas = ada.replica.atlas
    near, far = (spatialize(atlas, LISTENER, "lab", Vec(x, 1.6, 0)) for x in (10, -15))
    assert near.left > 2 * near.right and 0 < far.left < near.left / 4
    through, beyond = (
        spatialize(atlas, LISTENER, "moon", Vec(0, 21, -3)),
        spatialize(atlas, LISTENER, "moon", Vec(0, -21, 0)),
    )
    assert through.right > 2 * through.left > 0 and sum(beyond) < sum(through) / 20
    await ada.clear_portals()
    assert sum(spatialize(ada.replica.atlas, LISTENER, "moon", Vec(0, 21, -3))) == 0


async def test_each_event_sounds_once(ada):
    soundscape = Soundscape()

    def names(*said):
        return [sound.name for sound in soundscape.update(scene_of(ada), ada.warps, said, 0.1)[0]]

    assert names() == []
    chair = await ada.place("chair", (12, 0, 3))
    assert (names(), names()) == (["place"], [])
    await ada.remove(chair.id)
    await fire_at(ada, 1, (20, 2, 5))
    assert sorted(names(Chat("bob", "hi"), Chat(None, "eve joined."))) == ["chat", "portal", "remove"]
    walker = SceneAvatar("bob", Motion("lab", Pose(Vec(15, 0.9, -3), NO_TURN), Vec(5, 0, 0), True))
    walking = replace(scene_of(ada), avatars=(walker,))
    assert sum(len(soundscape.update(walking, 0, [], 0.05)[0]) for _ in range(20)) == 5


async def test_rain_is_heard_indoors_only_through_a_portal(ada):
    skies = {"lab": Sky(rain=1), "moon": Sky(rain=1)}
    _, rain = Soundscape().update(replace(scene_of(ada), skies=skies), 0, [], 0)
    assert rain.right > 2 * rain.left > 0
    assert sum(Soundscape().update(replace(scene_of(ada), skies={"lab": Sky(rain=1)}), 0, [], 0)[1]) == 0


def test_every_sound_that_the_script_makes_ships():
    for name, (samples, _) in sounds().items():
        with wave.open(str(warpgarden_assets.SOUNDS / f"{name}.wav")) as file:
            assert file.getnframes() == len(samples)


def test_sounds_go_through_pyglets_player(context, caplog):
    from warpgarden_client.sound.speakers import Speakers

    speakers = Speakers()
    speakers.works, speakers.volume = True, 0.01  # with no device, its silent driver takes them
    speakers.play([Sound(name, StereoGain(1, 0.5)) for name in sounds()], StereoGain(1, 1))
    speakers.play([], StereoGain())
    assert speakers.works, caplog.text
