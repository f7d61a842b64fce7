"""What a test can find out about a running game. Set WARPGARDEN_SHOTS to a folder to keep the pictures."""

import os
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.e2e.desktop import HEIGHT, WIDTH
from tests.processes import PATIENCE, wait_for
from tests.scenes import at, atlas_of, room
from warpgarden_client import connect
from warpgarden_client.render.cameras.build_camera import BuildCamera
from warpgarden_client.session.thread import SessionThread
from warpgarden_client.session.world.viewpoint import Viewpoint
from warpgarden_shared.gameplay.appearance import look_of
from warpgarden_shared.geometry import Vec

REPLACE_BUTTON = (540, 520)  # in the panel of layouts


@contextmanager
def joined(address, name, **options):
    """A scripted player, and a function that runs one of their calls."""
    thread = SessionThread(connect(address, name=name, **options))
    try:
        yield thread.opened.result(PATIENCE), lambda call: thread.submit(call).result(PATIENCE)
    finally:
        thread.close()


@contextmanager
def watching(address):
    """A session with no avatar, which tells the test what the server holds."""
    with joined(address, "watcher", avatar=False) as (session, _):
        yield session


def save_shot(screen, name):
    if folder := os.environ.get("WARPGARDEN_SHOTS"):
        Path(folder).mkdir(parents=True, exist_ok=True)
        time.sleep(0.5)
        screen.picture().save(Path(folder, f"{name}.png"))


def hue_pixels(screen, name=None, colour=None):
    """How many pixels have the hue of that player's clothes, or of that colour."""
    wanted = np.frombuffer(bytes.fromhex((colour or look_of(name).clothes)[1:]), np.uint8).astype(float)
    counts, colours = zip(*screen.picture().getcolors(WIDTH * HEIGHT), strict=True)
    colours = np.array(colours, float) + 1
    cosines = colours @ wanted / np.linalg.norm(colours, axis=1) / np.linalg.norm(wanted)
    return int(np.array(counts)[cosines > 0.9985].sum())


def around(screen, x, y):
    """The mean colour near a pixel."""
    return np.asarray(screen.picture().crop((x - 8, y - 8, x + 8, y + 8))).mean(axis=(0, 1))


def shows_dialog(screen):
    """Whether a menu or a panel has been drawn, and so takes keys and clicks. They are dark blue."""
    red, _, blue = around(screen, WIDTH // 2 + 150, HEIGHT // 2 - 55)
    return red < blue < 100


def resting(watcher, name):
    """Where a player is, once they stand still."""

    def still():
        before = watcher.players[name].position
        time.sleep(0.5)
        return before == watcher.players[name].position and before

    return wait_for(still)


def pixel_of(*point):
    """Where a point of a room is on the screen of a player who has arrived in it and begun to build.

    The fixture `still_camera` spares a test the wait for that camera.
    """
    body, camera = at(room(), 0, 0, 0), BuildCamera()
    camera.centre_on(me := Viewpoint(atlas_of(room()), body, body, 0, 0))
    x, y = camera.follow(me, 0).project(Vec(*point), (WIDTH, HEIGHT))
    return round(x), round(HEIGHT - y)
