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
def painter(context):
    """Makes a function that draws scenes with those settings, into arrays."""
    from warpgarden_client.render.gl.gpu import picture
    from warpgarden_client.render.renderer import Renderer

    def painter(**settings):
        renderer = Renderer(Settings(**settings))
        return lambda scene, size=SIZE: np.asarray(picture(size, lambda: renderer.draw(scene, size)))[..., :3].astype(
            int
        )

    return painter


@pytest.fixture(scope="session")
def draw(painter):
    return painter()
