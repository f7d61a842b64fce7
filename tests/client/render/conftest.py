import numpy as np
import pytest

from tests.client.maps import SIZE
from warpgarden_client.settings.settings import Settings


@pytest.fixture(scope="session")
def from_above(context):
    """A function that draws a scene's map into an array."""
    from warpgarden_client.render.gl.gpu import render_to_image
    from warpgarden_client.render.renderer import Renderer

    renderer = Renderer(Settings())
    return lambda it: np.asarray(render_to_image(SIZE, lambda: renderer.draw_map(it, it.map_camera, SIZE)))[
        ..., :3
    ].astype(int)
