import numpy as np
import pytest

from tests.models import box_mesh
from warpgarden_client.render.cameras.camera import Camera
from warpgarden_client.render.model_preview import preview_layout
from warpgarden_shared.geometry import Vec, turned
from warpgarden_shared.models.kinds import ModelSettings, kind_of

SIZE = (420, 380)


@pytest.mark.parametrize(("shape", "height"), [((1, 1, 1), 0.1), ((1, 1, 1), 16), ((1, 0.1, 1), 1), ((0.1, 1, 0.1), 9)])
def test_a_model_and_the_avatar_are_in_the_picture_at_every_turn(shape, height):
    mesh = box_mesh(shape)
    kind = kind_of("0" * 64, mesh, ModelSettings("thing", height))
    feet, eye, rotation = preview_layout(kind, SIZE, 20)
    corners = [Vec(*it.tolist()) * kind.mesh.scale for it in mesh.vertices["position"]]
    points = [feet, feet + Vec(0, 1.8, 0), *(turned(yaw) * it for it in corners for yaw in range(0, 90, 15))]
    pixels = np.array([Camera("", eye, rotation, rotation, eye, 20).project(it, SIZE) for it in points])
    assert (pixels > 0).all() and (pixels < SIZE).all()
