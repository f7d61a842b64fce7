"""`screenshot`."""

import asyncio
import math
import re
from pathlib import Path
from typing import Annotated

import typer

from warpgarden_client.game.scoreboards import with_scores
from warpgarden_client.render.scene import Scene
from warpgarden_client.settings.settings import read_settings
from warpgarden_client.window.display import open_offscreen
from warpgarden_shared.errors import Refused
from warpgarden_shared.file_names import refuse_devices
from warpgarden_shared.geometry import MAX_COORDINATE, Vec

from . import options
from .connect import watching

MAX_SIDE = 4096  # pixels


def screenshot(
    file: Annotated[Path, typer.Argument(metavar="FILE.png")],
    zone: Annotated[str | None, typer.Option(metavar="Z", help="By default the zone where players arrive.")] = None,
    eye: Annotated[str | None, typer.Option(metavar="X,Y,Z", help="Where the camera is.")] = None,
    look: Annotated[str | None, typer.Option(metavar="X,Y,Z", help="What it looks at.")] = None,
    view: Annotated[str, typer.Option(metavar="3d|plan", help="In 3D, or from above.")] = "3d",
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x720",
    world: options.World = None,
    server: options.Server = None,
    name: options.Name = None,
    moved: options.Moved = False,
) -> None:
    """Draw a zone into a PNG file. Needs no display."""
    if view not in ("3d", "plan"):
        raise Refused("invalid", f"There is no view {view!r}.", "Use --view 3d or --view plan.")
    pixels, eye_point, look_point = _size(size), _point("--eye", eye), _point("--look", look)
    settings, context = read_settings(), open_offscreen()
    from warpgarden_client.app import screenshot as drawing

    async def fetch() -> Scene:
        async with watching(zone, world, server, name, moved) as session:
            camera = drawing.camera_in(session.replica.zone, eye_point, look_point)
            scene = await with_scores(session, Scene.from_session(session, session.replica.atlas, camera))
            return await drawing.with_meshes(session, scene)

    scene = drawing.with_view_cone(asyncio.run(fetch()), settings, as_map=view == "plan", at_camera=eye is not None)
    image = drawing.screenshot(context, scene, pixels, settings)
    refuse_devices(*file.parts)
    file.parent.mkdir(parents=True, exist_ok=True)
    image.save(file, "PNG")
    print(f"Saved a picture of {scene.camera.zone} to {file}.")


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,5})[xX×](\d{1,5})", text.strip())
    if not (match and all(1 <= int(side) <= MAX_SIDE for side in match.groups())):
        raise Refused("invalid", f"--size takes WxH, each from 1 to {MAX_SIDE}, such as 1280x720, not {text!r}.")
    return int(match[1]), int(match[2])


def _point(option: str, text: str | None) -> Vec | None:
    if text is None:
        return None
    try:
        x, y, z = map(float, text.split(","))
    except ValueError:
        x = y = z = math.nan
    if not math.hypot(x, y, z) <= MAX_COORDINATE:
        raise Refused("invalid", f"{option} takes three numbers of metres, such as 0,25,-10, not {text!r}.")
    return Vec(x, y, z)
