"""Redraw the manual's pictures: scripted players in a fresh default world, drawn at high quality."""

import asyncio
import math
import os
import tempfile
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

import show_homes

import warpgarden_assets
from warpgarden_client import Session, connect
from warpgarden_client.render.cameras.camera import Camera
from warpgarden_client.render.scene import Scene
from warpgarden_client.session.session import clock
from warpgarden_client.settings.settings import ConeSettings, Preferences, Settings
from warpgarden_client.window.display import open_offscreen
from warpgarden_server.folder import WorldFolder
from warpgarden_server.host import host
from warpgarden_shared.geometry import XYZ, Vec

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"
SIZE = (1280, 720)
BANNER = (1280, 540)  # low enough to leave the README's first screen room for its commands
BLEND = 6  # seconds; the day is as much shorter, so that dusk looks as it does by default


class Director:
    """Puts players in their places, orders the sky, and takes pictures."""

    def __init__(self, console: Session) -> None:
        self.console, self._context = console, open_offscreen()

    async def put(self, player: Session, place: str, facing: XYZ | None = None) -> None:
        await self.console.command(f"/tp {player.name} {place}")
        await player.call("ping")
        if facing:
            player.look_at(facing)
            await player.walk(0.5, forward=0.02)

    async def weather(self, seconds: float = BLEND, **zones: str) -> None:
        for zone, weather in zones.items():
            await self.console.command(f"/weather {zone} {weather}")
        await asyncio.sleep(seconds)

    async def shoot(
        self, name: str, zone: str, eye: XYZ, look: XYZ, hour: float | None = None, size: tuple[int, int] = SIZE
    ) -> None:
        console = self.console
        await console.command(f"/visit {zone}")
        await asyncio.sleep(0.6)
        if hour is not None:
            await console.command(f"/time {zone} {hour}")
        upright = console.replica.zone.shape.upright(Vec(*look))
        camera = Camera.looking(console.zone, Vec(*eye), Vec(*look), upright, 56 * size[1] / SIZE[1])
        self.save(name, Scene.from_session(console, console.replica.atlas, camera), size)

    def save(self, name: str, scene: Scene, size: tuple[int, int] = SIZE) -> None:
        from warpgarden_client.app.screenshot import screenshot
        from warpgarden_client.render.gl.gpu import render_to_image  # importing these needs the context
        from warpgarden_client.render.renderer import Renderer

        settings = Settings(quality="high")
        if scene.map_camera:
            image = screenshot(self._context, scene, size, settings)
        else:  # with no names over it
            image = render_to_image(size, partial(Renderer(settings).draw, scene, size)).convert("RGB")
        image.save(PICTURES / f"{name}.jpg", quality=90, subsampling=0, optimize=True)


async def fire(player: Session, slot: int, point: XYZ) -> None:
    player.look_at(point)
    await player.fire_portal(slot)


async def skies(director: Director, finn: Session, jo: Session) -> None:
    eye, look = (-1.6, 23.4, 5.2), (0.0, 21.4, -2.0)
    await director.put(finn, "commons -1.2 20 -0.4", facing=eye)
    await director.put(jo, "commons 1.6 20 -1.2", facing=(-3, 21.4, 0.5))
    await jo.grab(min(jo.props.values(), key=lambda prop: math.dist(prop.position, jo.position)).id)
    await director.weather(commons="clear", finn="clear", jo="snow")
    await director.shoot("noon", "commons", eye, look, hour=0.45)
    await director.weather(BLEND / 2 - 0.9, commons="rain")
    await director.shoot("dusk-and-rain", "commons", eye, look, hour=0.795)
    await director.weather(commons="rain")
    await director.shoot("rain", "commons", eye, look, hour=0.5)
    await jo.drop()
    for owner, pictures in ((finn, {"dusk": 0.786, "night": 0.95}), (jo, {"snow": 0.6})):
        await director.weather(BLEND, **{owner.name: "clear" if owner is finn else "snow"})
        await director.console.command(f"/visit {owner.name}")
        zone, top = director.console.zone, 1 / director.console.replica.zone.shape.curvature
        eye, look = (-5.5, top + 4.4, 3.4), (-2.4, top + 1.4, -5)
        await director.put(finn, f"{zone} -3.6 {top} -2.6", facing=eye)
        await director.put(jo, f"{zone} -1.4 {top} -3", facing=(-6, top + 1.4, 0))
        for name, hour in pictures.items():
            await director.shoot(name, zone, eye, look, hour)


async def portals(director: Director, finn: Session, jo: Session) -> None:
    await director.put(finn, "chamber -8.6 0 -3.5")
    await fire(finn, 0, (-11, 2, -3))
    await fire(finn, 1, (-4.5, 2, -3))
    await director.put(finn, "chamber -8.6 0 -3.5", facing=(-4, 1.6, -1.5))
    await director.console.command("/prop chamber ball -9.8 0.3 -2.3")
    await director.shoot("recursion", "chamber", (-4.8, 2.1, -2.4), (-11, 1.8, -3.1))

    await director.console.command("/visit jo")
    top = 1 / director.console.replica.zone.shape.curvature
    await director.put(jo, f"planet:jo 0 {top} -1")
    await jo.place("wall", (0, top, 2))
    await fire(jo, 0, (0, top + 2, 2))
    await director.put(jo, "commons -2 20 0.5")
    await fire(jo, 1, (-7, 20.5, 2.7))
    await director.put(jo, f"planet:jo 0.45 {top} -0.2", facing=(0, top + 1.6, 2))
    await director.put(finn, "commons -3 20 0", facing=(0, 21.6, 3))
    await director.weather(commons="clear", jo="rain")
    await director.console.command("/time jo 0")
    await director.shoot("other-weather", "commons", (-0.6, 22.7, 3.4), (-6.5, 20.6, 1), hour=0.5)


async def cone(director: Director, finn: Session, jo: Session) -> None:
    from warpgarden_client.modes.camera.camera_control import CameraControl  # importing these needs the context
    from warpgarden_client.modes.mode import Pointer

    await jo.clear_portals()
    await director.put(finn, "commons -3 20 0")
    await fire(finn, 0, (-7, 20.5, 2.7))
    await director.put(finn, "hall 3 0 -3")
    await fire(finn, 1, (8, 2, -5.6))
    await director.put(finn, "hall 4.6 0 -2.4", facing=(3, 1.6, -5))
    await director.put(jo, "hall 2.6 0 -5", facing=(3, 1.6, 0))
    await asyncio.sleep(0.5)
    camera_control, me = (
        CameraControl(finn, Preferences(Settings(cone=ConeSettings(angle=130, distance=13)))),
        finn.viewpoint(clock()),
    )
    finn.controls.bearing = 0
    camera_control.zoom(2)
    scene = camera_control.scene(me, Pointer(SIZE[0] / 2 + 60, SIZE[1], SIZE), 10)
    director.save("cone", scene)
    finn.controls.bearing = None


async def planted(director: Director, mia: Session) -> None:
    """The rain makes her crops grow while the other pictures are taken."""
    await show_homes.furnish(mia)
    await show_homes.landscape(mia)
    await director.weather(0, mia="rain")


async def ripened(director: Director, mia: Session) -> None:
    await mia.command("/visit mia")
    while any((it.growth or 0) < 0.9 for it in mia.items.values() if (it.kind, it.zone) == ("cabbages", mia.zone)):
        await director.weather(mia="rain")


async def evening(director: Director, mia: Session, finn: Session, jo: Session, noor: Session) -> None:
    """Friends on Mia's planet at sunset, with a portal to Jo's, where it is a snowy noon."""
    spot = partial(show_homes.spot, mia)
    eye = spot(1.5, 11, 7.5)

    async def stand(player: Session, point: XYZ, facing: XYZ) -> None:
        await director.put(player, "planet:mia {} {} {}".format(*point), facing)

    await director.console.command("/visit jo")
    top = 1 / director.console.replica.zone.shape.curvature
    await finn.command("/visit jo")
    await director.put(jo, f"planet:jo 0.3 {top} 0.6", facing=(0, top + 1.6, 2))
    await director.put(finn, f"planet:jo 0 {top} -1")
    await fire(finn, 1, (0, top + 2, 2))
    await stand(finn, spot(-0.6, 0, 0.3), eye)
    await fire(finn, 0, spot(*show_homes.PORTAL_WALL, 2))
    await stand(finn, spot(3.6, -0.6, 2), eye)
    await stand(mia, spot(-1.2, 3.6, 0.3), eye)
    await stand(noor, spot(1.2, 3.2, 0.3), spot(-3, 8, 2))
    await director.weather(mia="clear", jo="snow")
    await director.console.command("/time jo noon")
    await asyncio.gather(mia.emote("wave"), noor.emote("laugh"), finn.emote("cheer"), jo.emote("wave"))
    await director.shoot("planet", "mia", eye, spot(0, -3, 1.6), hour=0.768, size=BANNER)


async def home(director: Director, mia: Session, jo: Session) -> None:
    await director.console.command("/time mia 0.42")
    await director.put(mia, "home:mia 0.6 0 -2.8", facing=(0, 1.5, 2))
    await director.put(jo, "home:mia 1.9 0 -2.6", facing=(-2, 1.5, 0))
    await director.shoot("room", "home:mia", (-0.2, 3, 1.8), (1.3, 1.1, -5))


async def main(saves: Path) -> None:
    os.environ |= {"WARPGARDEN_SAVES": str(saves), "WARPGARDEN_SILENT": "1"}
    settings = warpgarden_assets.read("world.toml").replace("= 1200", f"= {20 * BLEND}").replace("= 60 ", f"= {BLEND} ")
    (saves / "world.toml").write_text(settings.replace("start = 10000", "start = 100000"))
    async with host(WorldFolder(saves), "127.0.0.1", 0) as hosted, AsyncExitStack() as stack:
        address = hosted.addresses[0]
        console = connect(address, name="console", secret=hosted.console.secret, avatar=False)
        director = Director(await stack.enter_async_context(console))
        finn, jo, mia = [await stack.enter_async_context(connect(address, name=it)) for it in ("finn", "jo", "mia")]
        await planted(director, mia)
        await skies(director, finn, jo)
        await portals(director, finn, jo)
        await cone(director, finn, jo)
        await ripened(director, mia)
        noor = await stack.enter_async_context(connect(address, name="noor"))
        await evening(director, mia, finn, jo, noor)
        await home(director, mia, jo)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder)))
