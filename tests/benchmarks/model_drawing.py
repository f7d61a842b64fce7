"""Drawing models in a real window: the frames while meshes arrive, and the draw calls for many copies of one."""

import os
import time
from dataclasses import replace
from statistics import median
from unittest.mock import patch

import numpy as np

from tests.benchmarks.client import NOON, SIZE, in_a_window, playing
from tests.benchmarks.rig import furnished, verdict, world_of
from tests.models import box_mesh
from tests.processes import hosting
from warpgarden_client import connect
from warpgarden_client.session.thread import SessionThread
from warpgarden_server.folder import WorldFolder
from warpgarden_shared.geometry import Vec
from warpgarden_shared.models.kinds import ModelSettings
from warpgarden_shared.models.mesh import pack

RADIUS, MODELS, LARGE_MODELS, COPIES = 40, 40, 4, 500
FIRST_FRAMES = 40
REPEATS = 84  # of a box's faces, which makes a thousand triangles


def sample(number):
    """It has a texture of 1,024 pixels a side if it is one of the large, or else of 256."""
    side = 1024 if number < LARGE_MODELS else 256
    texels = np.random.default_rng(number).integers(0, 256, (side // 2, side // 2, 4)).repeat(2, 0).repeat(2, 1)
    box = box_mesh(texture=texels)
    inside = box.vertices.copy()
    inside["position"] *= 0.01
    faces = np.concatenate([box.opaque, *[box.opaque + np.uint32(len(inside))] * (REPEATS - 1)])
    return replace(box, vertices=np.concatenate((box.vertices, inside)), opaque=faces)


def ahead(number, across, spacing):
    return Vec((number % across - (across - 1) / 2) * spacing, RADIUS + 1, -3 - number // across * spacing)


async def furnish(console):
    await console.place("chair", Vec(4, RADIUS + 1, -2))  # so that the shaders of plain items are not counted
    for number in range(2 * MODELS):
        hash = await console.upload_mesh(pack(sample(number)))
        await console.add_mesh(hash, ModelSettings(f"model{number}", 0.5))


async def set_out(console):
    """Half of the models are in front of where players appear, and the others on the far side of the planet."""
    for number in range(2 * MODELS):
        await console.place(f"model{number}", ahead(number % MODELS, 8, 0.8) * (1 if number < MODELS else -1))


async def multiply(console):
    await console.remove([item.id for item in console.items.values()])
    await console.add_mesh(await console.upload_mesh(pack(box_mesh())), ModelSettings("copy", 0.15))
    for number in range(COPIES):
        await console.place("copy", ahead(number, 25, 0.22))


def loading(it, begin):
    """The first frames build the zone, whether it has models or not. All count from before any model is in sight."""
    for _ in range(FIRST_FRAMES):
        it.frame()
    placing = begin()
    store, times, deadline = it.renderer.models.store, [it.frame()], time.monotonic() + 60
    while (store.missing or not placing.done() or it.session.meshes.downloads < MODELS) and time.monotonic() < deadline:
        times.append(it.frame())
    figure = f"{it.session.meshes.downloads} of {2 * MODELS}, in {sum(times) / 1000:.1f} s"
    is_met = it.session.meshes.downloads == MODELS and not store.missing
    verdict("Meshes fetched and drawn", figure, f"the {MODELS} in sight", is_met)
    figure = f"{max(times):.0f} ms, and the median {median(times):.0f} ms"
    verdict("The longest frame meanwhile", figure, "3 times the median", max(times) <= 3 * median(times))


def copies(it):
    from pyglet import gl

    scene = it.scene()
    with patch.object(gl, "glDrawElementsInstanced", wraps=gl.glDrawElementsInstanced) as spy:
        it.renderer.draw(scene, SIZE, 0.03)
    counts = [call.args[-1] for call in spy.call_args_list if call.args[1] == box_mesh().opaque.size]
    figure = f"{len(counts)}, of {' and '.join(map(str, counts))} copies"
    verdict(f"Draw calls for {COPIES} copies", figure, "1, and 1 for shadows", counts == [COPIES, COPIES])


def _measure():
    with world_of(furnished(RADIUS, 0), settings=NOON) as folder, hosting(folder) as (_, address):
        access = WorldFolder(folder).console_access()
        thread = SessionThread(connect(access.address, name="console", secret=access.secret, avatar=False))
        console = thread.opened.result()
        thread.submit(furnish(console)).result()
        os.environ["WARPGARDEN_SAVES"] = str(folder / "other saves")  # with an empty cache
        with playing(address) as it:
            loading(it, lambda: thread.submit(set_out(console)))
            thread.submit(multiply(console)).result()
            it.frames(1)
            copies(it)
        thread.close()


def main():
    with patch.dict(os.environ, MESA_SHADER_CACHE_DISABLE="true"):  # as on a first run
        in_a_window(_measure)
