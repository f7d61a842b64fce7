"""How long the renderer takes for a picture at 1280 by 720, with no smoothing, as in a window on a software renderer.

Run it alone, from the project's folder: .venv/bin/python -m tests.benchmarks.frames
"""

import statistics
import time
from random import Random

import pyglet

import warpgarden_assets
from tests.scenes import applied, at, direction, linked, planet, room, shot
from warpgarden_client.display import open_offscreen
from warpgarden_client.render.camera import Camera
from warpgarden_client.render.scene import Scene
from warpgarden_client.settings import Settings
from warpgarden_shared import layout, loading
from warpgarden_shared.geometry import Quat, Vec, xyz, xyzw
from warpgarden_shared.rights import Builder
from warpgarden_shared.zone import Edit, Item

SIZE = (1280, 720)


def starter(zone, name):
    parsed = layout.parse(warpgarden_assets.read(f"layouts/{name}.json").encode())
    return applied(zone, loading.load(zone, Builder(None, True), parsed).edit)


def scenes():
    chamber, random, big = starter(room((26, 10, 40)), "chamber"), Random(0), planet(100)
    me, inside = at(chamber, -8, 0, -3), Camera.looking("lab", Vec(-5, 2.1, -2.4), Vec(-11, 1.7, -3.1), Quat())
    points = (direction(random) * 100 for _ in range(10_000))
    trees = tuple(Item(0, "tree", "moon", xyz(it), xyzw(big.shell.upright(it))) for it in points)
    for name, zone in (
        ("the commons", starter(planet(), "commons")),
        ("10,000 trees, radius 100", applied(big, Edit(added=trees))),
    ):
        radius = zone.shell.radius
        yield name, Scene({"moon": zone}, Camera.looking("moon", Vec(0, radius + 5, 5), Vec(0, radius + 2, 0), Quat()))
    yield "the chamber", Scene({"lab": chamber}, inside)
    yield (
        "its corridor, 7 levels",
        Scene(linked(chamber, shot(chamber, me, (-11, 2, -3)), shot(chamber, me, (-4.5, 2, -3))), inside),
    )


if __name__ == "__main__":
    window = open_offscreen(*SIZE)
    from warpgarden_client.render.renderer import Renderer

    print(window.context.get_info().get_renderer())
    for name, scene in scenes():
        renderer, times = Renderer(Settings()), []
        for _ in range(60):
            start = time.perf_counter()
            renderer.draw(scene, SIZE, 1 / 60)
            pyglet.gl.glFinish()
            times.append(time.perf_counter() - start)
        print(f"{name}: median {statistics.median(times) * 1000:.1f} ms")
