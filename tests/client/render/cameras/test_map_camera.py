import math

from pytest import approx

from tests.client.maps import SIZE, scene_of
from tests.scenes import at, planet, with_item
from warpgarden_shared.geometry import Vec, xyz


def test_a_pixel_points_at_what_is_drawn_there(from_above):
    moon = with_item(planet(), "crate", Vec(6, 18, -4) * (20 / math.hypot(6, 18, 4)))
    scene = scene_of(moon, at(moon, 0, 20, 0), bearing=40)
    x, y = scene.map_camera.pixel(*scene.map_camera.region.projection.polar_of(moon.items[1].pose.position), SIZE)
    red, green, _ = from_above(scene)[round(240 - y), round(x)]
    assert red > green and scene.pick(scene.atlas, x, y, SIZE).hit.item == 1
    ground = scene.pick(scene.atlas, x + 30, y, SIZE)
    assert ground.hit.item is None and math.hypot(*xyz(ground.point)) == approx(20)
