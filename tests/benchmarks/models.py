"""Models: importing one beside a walker, and joining a world that has 200 of them on a narrow line."""

import asyncio
import gc
import io
import itertools
import os
import tempfile
import time
import zipfile
from contextlib import AsyncExitStack
from statistics import median
from unittest.mock import patch

import numpy as np
import trimesh
from PIL import Image

from tests.benchmarks.bystander import client, timed, walk
from tests.benchmarks.rig import BOTS_CORE, furnished, pinned, serving, verdict, world_of
from tests.lines import shared_line
from tests.models import noisy_mesh
from warpgarden_client import connect
from warpgarden_client.render.scene import Scene
from warpgarden_client.settings.settings import Settings
from warpgarden_client.window.display import open_offscreen
from warpgarden_server.folder import WorldFolder
from warpgarden_shared.models.kinds import ModelSettings
from warpgarden_shared.models.mesh import pack

IMPORTS, MODELS, PLANETS, RADIUS = 5, 200, 5, 30
LINE = 250_000  # bytes a second, which is 2 Mbit/s


def ring(seed):
    """A bundle with 10,000 triangles and a texture of 1,024 pixels a side."""
    mesh = trimesh.creation.torus(1, 0.3, major_sections=100, minor_sections=50)
    texture = Image.fromarray(np.random.default_rng(seed).integers(0, 256, (64, 64, 3), np.uint8)).resize((1024, 1024))
    mesh.visual = trimesh.visual.TextureVisuals(uv=mesh.vertices[:, :2], image=texture)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as bundle:
        bundle.writestr("ring.glb", mesh.export(file_type="glb"))
    return file.getvalue()


async def importing(address, console):
    bundles, arrivals, seconds = [ring(it) for it in range(IMPORTS)], [], []
    async with AsyncExitStack() as stack:
        walker, *others = [await stack.enter_async_context(client(address, it)) for it in ("ada", "bob", "cy", "di")]
        # The others step at different moments, so that in every tick there is something to tell the walker.
        tasks = [asyncio.create_task(walk(it, [], number / 3)) for number, it in enumerate(others)]
        tasks.append(asyncio.create_task(walk(walker, arrivals)))
        await asyncio.sleep(1)
        start = time.perf_counter()
        for number, bundle in enumerate(bundles):
            began, draft = time.perf_counter(), await console.upload_model(bundle)
            await console.add_mesh(draft.hash, ModelSettings(f"ring{number}"))
            seconds.append(time.perf_counter() - began)
            assert draft.triangles == 10_000
        times = [it for it in arrivals if it > start]
        for task in tasks:
            task.cancel()
    verdict("Adding a model of 10,000 triangles", f"{max(seconds):.2f} s at worst", "2 s", max(seconds) < 2)
    rate, gap = (len(times) - 1) / (times[-1] - times[0]), max(b - a for a, b in itertools.pairwise(times))
    figure = f"{rate:.1f} a second, with a gap of {1000 * gap:.0f} ms at worst"
    verdict("A walker's snapshots meanwhile", figure, "29.5, and 67 ms", rate >= 29.5 and gap < 2 / 30)


async def furnish(console):
    """Each planet gets models of its own, of 66 kB each."""
    places = [it.position for it in furnished(RADIUS, MODELS // PLANETS, keeping=lambda it: it.y < 28).items.values()]
    for planet in range(PLANETS):
        await console.command(f"/visit p{planet}")
        for number, place in enumerate(places, start=planet * len(places)):
            hash = await console.upload_mesh(pack(noisy_mesh(128, number)))
            await console.add_mesh(hash, ModelSettings(f"model{number}", 0.5, solid=False))
            await console.place(f"model{number}", place)


async def visit(address):
    """Join, ask for all the zone's meshes at once, which is the worst case, and walk until they are here."""
    async with connect(address, name="eve") as eve:
        pings, walking = [], asyncio.create_task(eve.walk(3600))
        hashes = {eve.replica.catalogue[it.kind].mesh.hash for it in eve.items.values()}
        fetching = asyncio.create_task(timed(asyncio.gather(*map(eve.meshes.fetch, hashes))))
        while not fetching.done():
            pings.append(await timed(eve.call("ping")))
            await asyncio.sleep(0.05)
        walking.cancel()
        return eve.meshes.downloads, fetching.result(), pings, eve.corrections


async def joining(address):
    async with shared_line(address, LINE) as narrow:
        (downloads, seconds, pings, corrections), (again, seconds_again, *_) = [await visit(narrow) for _ in range(2)]
    print(f"     All the zone's {downloads} meshes took {seconds:.1f} s at 2 Mbit/s")
    figure = f"{1000 * median(pings):.0f} ms, and {1000 * max(pings):.0f} at worst, with {corrections} corrections"
    verdict("The game's round trip meanwhile", figure, "200 ms, and none", max(pings) < 0.2 and not corrections)
    verdict("Meshes fetched on joining again", f"{again}; the cache took {seconds_again:.2f} s", "0", not again)


async def looking(address):
    """With an empty cache, draw the view at the spawn point until the renderer asks for no more."""
    context = open_offscreen()
    from warpgarden_client.app.screenshot import camera_in, screenshot

    with tempfile.TemporaryDirectory() as saves, patch.dict(os.environ, WARPGARDEN_SAVES=saves):
        async with connect(address, name="flo", avatar=False) as flo:
            scene = Scene.from_session(flo, flo.replica.atlas, camera_in(flo.replica.zone, None, None))
            while screenshot(context, scene, (320, 180), Settings()) and await flo.meshes.settle():
                pass
    fetched, here = flo.meshes.downloads, MODELS // PLANETS
    verdict(
        "Meshes fetched for the first view", f"{fetched} of {MODELS}", f"under the zone's {here}", 0 < fetched < here
    )


async def measure(address, access):
    gc.disable()  # or a pause of this process would be taken for one of the server
    async with connect(access.address, name="console", secret=access.secret, avatar=False) as console:
        await importing(address, console)
        await furnish(console)
    await looking(address)
    await joining(address)
    gc.enable()


def main():
    with world_of(furnished(RADIUS, 0), PLANETS) as folder, serving(folder) as (_, address), pinned(BOTS_CORE):
        asyncio.run(measure(address, WorldFolder(folder).console_access()))


if __name__ == "__main__":
    main()
