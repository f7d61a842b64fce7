"""How soon a stroke of the brush shows in a real window, what it rebuilds, and how fast a sculpted planet draws."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median

import pyglet

from tests.benchmarks.client import NOON, in_a_window, playing
from tests.benchmarks.rig import verdict
from tests.hills import ahead, rolling
from tests.processes import hosting
from tests.scenes import CATALOGUE
from warpgarden_client.render.meshes.planet.terrain_bounds import differing_patches
from warpgarden_shared.building import layout_file
from warpgarden_shared.zones.zone import Zone

RADII = {30: 40, 200: 300}  # and how many hills and hollows each has
STROKES = 20


def sculpted_world(folder):
    """A bare planet to start on, and for each radius one that has hills and lakes all over."""
    lines = ['spawn = "bare"', "courses = false", f"zones.bare = {{ radius = 20{NOON} }}"]
    for radius, hills in RADII.items():
        zone = Zone("hills", rolling(radius=float(radius), count=hills, water=-radius / 40), CATALOGUE)
        (folder / f"r{radius}.json").write_bytes(layout_file.dump(zone))
        lines.append(f'zones.r{radius} = {{ radius = {radius}, build = "everyone", layout = "r{radius}.json"{NOON} }}')
    (folder / "world.toml").write_text("\n".join(lines))


def drawn_terrain(it):
    return it.renderer._batches._batches[it.session.zone].terrain


def arrival(it, radius):
    times = it.frames(2, it.session.command(f"/visit r{radius}"))
    assert drawn_terrain(it).planet.radius == radius
    print(f"     Radius {radius}: the worst frame on arrival {max(times):.0f} ms")
    for name, times in (("standing", it.frames(2)), ("walking", it.frames(0, it.walk(4, (0.7, 0.7))))):
        print(f"     Radius {radius}, {name}: {1000 * len(times) / sum(times):.0f} a second, worst {max(times):.0f} ms")


def strokes(it, radius):
    """From the request to the end of the first frame that has the new ground."""
    session, terrain, waits, rebuilt, changed = it.session, drawn_terrain(it), [], [], []
    session.controls.aim(0, -25)
    it.frames(1.5)
    for number in range(STROKES):
        point = session.body.position + session.body.frame * (ahead(7, number % 5 - 2, 1000) - ahead(0, 0, 1000))
        was, builds, start = terrain.planet, terrain.builds, time.perf_counter()
        stroke = it.thread.submit(session.sculpt(point, ("raise", "lower")[number % 2], 3, 0.5))
        while terrain.planet is was and not (stroke.done() and stroke.exception()):
            it.frame()
        pyglet.gl.glFinish()
        waits.append(1000 * (time.perf_counter() - start))
        stroke.result()
        it.frames(0.1)
        rebuilt.append(terrain.builds - builds)
        changed.append(len(differing_patches(was, terrain.planet)))
    figure = f"median {median(waits):.0f} ms, worst {max(waits):.0f} ms"
    verdict(f"A stroke shows, radius {radius}", figure, "100 ms", median(waits) <= 100)
    figure = f"{sum(rebuilt) / STROKES:.1f} of {len(was.patches):,}, where {sum(changed) / STROKES:.1f} changed"
    verdict(f"Patches that it rebuilds, radius {radius}", figure, "no others", sum(rebuilt) <= sum(changed))


def _measure():
    with tempfile.TemporaryDirectory() as saves:
        os.environ["WARPGARDEN_SAVES"] = saves
        (folder := Path(saves) / "world").mkdir()
        sculpted_world(folder)
        with hosting(folder) as (_, address), playing(address) as it:
            it.frames(1)
            for radius in RADII:
                arrival(it, radius)
                strokes(it, radius)


def main():
    in_a_window(_measure)
