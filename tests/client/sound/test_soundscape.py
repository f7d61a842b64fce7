from dataclasses import replace

from tests.worlds import fire_at
from warpgarden_client.render.camera import Camera
from warpgarden_client.render.scene import Scene, SceneAvatar
from warpgarden_client.session.interpolation import Motion
from warpgarden_client.sound.soundscape import Soundscape
from warpgarden_shared.geometry import NO_TURN, Pose, Vec
from warpgarden_shared.protocol.notifications import Chat
from warpgarden_shared.zones.climate import Sky

LISTENER = Camera("lab", Vec(15, 1.6, 0), NO_TURN, NO_TURN, Vec(15, 1.6, 0))  # facing -Z, so +X is on the right


def scene_of(session):
    return Scene(session.replica.atlas, LISTENER)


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
