import asyncio
from unittest.mock import Mock

import numpy as np
import pytest

from tests.client.pictures import SIZE
from tests.client.playing import Player
from tests.worlds import until
from warpgarden_client.settings.settings import Preferences, Settings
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


@pytest.fixture
def ask():
    return Mock()


@pytest.fixture
async def game(context, world, ask):
    """The game with no window of its own. Its session runs in the test's loop instead of on a thread."""
    from warpgarden_client.game.game import Game
    from warpgarden_client.ui.gui import Gui

    calls = []

    def submit(call):
        calls.append(asyncio.ensure_future(call))
        return calls[-1]

    thread, gui = Mock(submit=submit), Gui(context)
    thread.opened.result.return_value = await world.join("ada")
    gui.fit((1280, 720))
    speakers = Mock(**{"output.is_running": False})
    yield Game(thread, gui, Mock(), speakers, Preferences(Settings(reduced_motion=True)), Mock(), ask)
    await until(lambda: all(call.done() for call in calls))


@pytest.fixture
async def player(game):
    return Player(game)


@pytest.fixture
def key(context):
    from pyglet.window import key

    return key
