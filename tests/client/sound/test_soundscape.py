from dataclasses import replace
from itertools import pairwise

import pytest
from pytest import approx

from tests.scenes import end, linked, planet, room, with_item
from tests.worlds import fire_at
from warpgarden_client.render.cameras.camera import Camera
from warpgarden_client.render.scene import Scene, SceneAvatar
from warpgarden_client.session.world.interpolation import Motion
from warpgarden_client.sound.soundscape import Soundscape
from warpgarden_shared.geometry import NO_TURN, Pose, Vec
from warpgarden_shared.protocol.notifications import Chat
from warpgarden_shared.zones.climate import Sky

LISTENER = Camera("lab", Vec(15, 1.6, 0), NO_TURN, NO_TURN, Vec(15, 1.6, 0))  # facing -Z, so +X is on the right
ROOFED = with_item(planet(), "floor", (0, 25, 0))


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


def rain_heard(atlas, zone, eye, soundscape=None, seconds=0.0):
    scene = Scene(atlas, Camera(zone, Vec(*eye), NO_TURN, NO_TURN, Vec(*eye)), skies={"moon": Sky(rain=1)})
    return (soundscape or Soundscape()).update(scene, 0, [], seconds)[1]


@pytest.mark.parametrize("moon", [planet(), ROOFED], ids=["open", "roofed"])
def test_rain_is_as_loud_just_before_a_portal_as_just_after_it(moon):
    lab = room()
    ends = end(lab, (0, 2, -20), (0, 0, 1), (0, 1, 0)), end(moon, (0, 22, 0), (0, 0, -1), (0, 1, 0))
    atlas = linked({"lab": lab, "moon": moon}, *ends)
    after = rain_heard(atlas, "moon", (0, 22, -0.01))
    assert rain_heard(atlas, "lab", (0, 2, -19.99)) == approx(after, abs=0.005) and min(after) > 0.3


def test_rain_fades_as_one_steps_under_a_roof():
    soundscape, atlas = Soundscape(), {"moon": ROOFED}
    path = [(5, 21, 0)] + [(0, 21.5, 0)] * 120
    gains = [rain_heard(atlas, "moon", eye, soundscape, 1 / 60).left for eye in path]
    assert (gains[0], gains[-1]) == approx((0.7, 0.35), abs=0.005)
    assert max(abs(a - b) for a, b in pairwise(gains)) < 0.03
