from pyglm import glm
from pytest import approx

from warpgarden_client.render.cameras.camera import Camera
from warpgarden_shared.geometry import Quat, Vec

SIZE = (1280, 720)


def test_cursor_rays_and_tags_agree_with_the_matrix_that_gl_gets():
    camera = Camera.looking("lab", Vec(3, 4, 5), Vec(-1, 0, 0), Quat())
    point = camera.eye + camera.ray(200, 600, SIZE) * 7
    clip = camera.projection(1280 / 720) * glm.vec4(*(point - camera.eye), 1)
    assert ((clip.x / clip.w + 1) * 640, (clip.y / clip.w + 1) * 360) == approx((200, 600), abs=0.01)
    assert camera.project(point, SIZE) == approx((200, 600))
    assert camera.project(Vec(-1, 0, 0), SIZE) == approx((640, 360))
    assert camera.project(camera.eye * 2, SIZE) is None
