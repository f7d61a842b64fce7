from dataclasses import replace

from tests.client.maps import scene_of
from tests.scenes import at, room, with_item
from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.cone import Cone


def test_in_3d_a_dark_zone_is_lit_only_where_the_cone_gets(draw):
    dark = replace(with_item(room((22, 6, 22)), "pillar", (-1, 0, -2)), cone=Cone())
    scene = replace(scene_of(dark, at(dark, 0, 0, 0)), map_camera=None)
    picture, size = draw(scene, (320, 320)), (320, 320)
    pixels = (scene.camera.project(Vec(x, 0, z), size) for x, z in ((1, -4), (-2.3, -4.8), (2.8, -1.5)))
    lit, shaded, beside = (picture[round(320 - y), round(x)][0] for x, y in pixels)
    assert lit > 90 > 30 > max(shaded, beside)
