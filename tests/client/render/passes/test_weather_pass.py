import pytest

from tests.client.pictures import looking
from tests.client.skies import MOON, RAIN, SNOW, under
from tests.scenes import room, with_item
from warpgarden_client.render.cameras.camera import Camera
from warpgarden_shared.geometry import FORWARD, Vec


@pytest.mark.parametrize("sky", [RAIN, SNOW], ids=["rain", "snow"])
@pytest.mark.parametrize("up", [Vec(0, 1, 0), Vec(1, 0, 0)], ids=["pole", "equator"])
def test_rain_and_snow_fall_in_the_open_but_not_under_a_roof_or_in_a_room(draw, monkeypatch, sky, up):
    frame, size = MOON.shape.upright(up * 20), (480, 270)
    sheltered = MOON
    for x in range(-6, 7, 2):
        for z in range(-6, 7, 2):
            sheltered = with_item(sheltered, "floor", frame * Vec(x, 26, z), (frame.x, frame.y, frame.z, frame.w))
    camera = Camera.looking("moon", up * 25.5, up * 20 + frame * FORWARD * 0.1, frame, 40)
    scenes = [
        under(sky, camera),
        under(sky, camera, sheltered),
        under(sky, looking("lab", (0, 2, 9), (0, 2, 0)), room()),
    ]
    wet = [draw(scene, size) for scene in scenes]
    monkeypatch.setattr("warpgarden_client.render.passes.weather_pass.WeatherPass.draw", lambda *_: None)
    drops = [(picture != draw(scene, size)).any(axis=2).sum() for picture, scene in zip(wet, scenes, strict=True)]
    assert drops[0] > 30 and drops[1:] == [0, 0]
