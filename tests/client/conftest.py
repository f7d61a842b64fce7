import numpy as np
import pytest

from tests.client.pictures import SIZE
from warpgarden_client.settings.settings import Settings
from warpgarden_client.window.display import open_offscreen


@pytest.fixture(scope="session")
def context(has_gl):
    context = open_offscreen()
    yield context
    context.close()


@pytest.fixture(scope="session")
def make_draw(context):
    """Makes a function that draws scenes with those settings, into arrays."""
    from warpgarden_client.render.gl.gpu import render_to_image
    from warpgarden_client.render.renderer import Renderer

    def make_draw(**settings):
        renderer = Renderer(Settings(**settings))
        return lambda scene, size=SIZE: np.asarray(render_to_image(size, lambda: renderer.draw(scene, size)))[
            ..., :3
        ].astype(int)

    return make_draw


@pytest.fixture(scope="session")
def draw(make_draw):
    return make_draw()
