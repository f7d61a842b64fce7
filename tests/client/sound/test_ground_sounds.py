from dataclasses import replace

import pytest

import warpgarden_assets
from tests.client.pictures import looking
from tests.hills import ahead, shaped, zone_of
from tests.scenes import with_item
from warpgarden_client.render.scene import Scene, SceneAvatar
from warpgarden_client.session.world.interpolation import Motion
from warpgarden_client.sound.ground import step_sound
from warpgarden_client.sound.soundscape import Soundscape
from warpgarden_shared.building.brushes import Dab, dabbed
from warpgarden_shared.building.ground import with_shape
from warpgarden_shared.geometry import NO_TURN, Pose

PAINTS = (ahead(0, 6), "sand", 2), (ahead(0, -6), "stone", 2), (ahead(-6), "snow", 2)
PLANET = shaped((ahead(8), "lower", 5, 3), *PAINTS, water=-0.3)
SCENE = Scene({"moon": zone_of(PLANET, "moon")}, looking("moon", (0, 32, 0), (0, 30, -8)))


def heard(*scenes):
    soundscape = Soundscape()
    return [sound.name for scene in scenes for sound in soundscape.update(scene, 0, (), 0.05)[0]]


@pytest.mark.parametrize(
    ("place", "lift", "sound"),
    [
        ((0, 0), 0, "step_grass"),
        ((0, 6), 0, "step_sand"),
        ((0, -6), 0, "step_stone"),
        ((-6, 0), 0, "step_snow"),
        ((4.5, 0), 0, "step_water"),
        ((8, 0), 0, "step_swim"),
        ((8, 0), 1.5, "step_floor"),
    ],
)
def test_a_step_sounds_of_what_is_underfoot(place, lift, sound):
    feet = PLANET.afloat(PLANET.ground(ahead(*place)))
    assert step_sound(PLANET, feet + PLANET.up(feet) * (0.9 + lift)) == sound
    assert (warpgarden_assets.SOUNDS / f"{sound}.wav").exists()


@pytest.mark.parametrize(("speed", "sounds"), [(6, ["splash"]), (1, [])])
def test_falling_into_water_splashes_once(speed, sounds):
    up = PLANET.up(ahead(8))
    motions = (Motion("moon", Pose(up * it, NO_TURN), up * -speed, False) for it in (31.2, 30.8, 30.4, 30.0))
    assert heard(*(replace(SCENE, avatars=(SceneAvatar("bob", it),)) for it in motions)) == sounds


def test_a_drag_of_the_brush_digs_now_and_then_and_the_items_that_it_moves_are_silent():
    zones = [with_item(SCENE.atlas["moon"], "tree", ahead(1))]
    for _ in range(6):
        zones.append(zones[-1].edited(with_shape(zones[-1], dabbed(zones[-1].shape, Dab(ahead(1), "raise", 2, 0.1)))))
    assert heard(*(replace(SCENE, atlas={"moon": it}) for it in zones)) == ["dig", "dig"]
