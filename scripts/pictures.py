"""Redraw the manual's pictures: scripted players in a fresh default world, seen by `warpgarden screenshot`."""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

from PIL import Image

from warpgarden_client import Session, connect
from warpgarden_server.folder import WorldFolder
from warpgarden_server.host import host
from warpgarden_shared.geometry import XYZ

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"


async def shoot(world: Path, name: str, zone: str, eye: str, look: str) -> None:
    file = PICTURES / f"{name}.png"
    options = (f"--world={world}", f"--zone={zone}", f"--eye={eye}", f"--look={look}")
    process = await asyncio.create_subprocess_exec(sys.executable, "-m", "warpgarden", "screenshot", file, *options)
    if await process.wait():
        sys.exit(f"Could not draw {name}.")
    Image.open(file).save(file, optimize=True)


async def fire(player: Session, slot: int, point: XYZ) -> None:
    player.look_at(point)
    await player.fire_portal(slot)


async def face(player: Session, point: XYZ) -> None:
    player.look_at(point)
    await player.walk(0.5, forward=0.02)


async def main(saves: Path) -> None:
    os.environ["WARPGARDEN_SAVES"] = str(saves)
    world = saves / "world"
    async with (
        host(WorldFolder(world), "127.0.0.1", 0) as hosted,
        connect(hosted.addresses[0], name="console", secret=hosted.console.secret, avatar=False) as console,
        connect(hosted.addresses[0], name="ada") as ada,
        connect(hosted.addresses[0], name="bob") as bob,
    ):

        async def put(player: Session, place: str) -> None:
            await console.command(f"/tp {player.name} {place}")
            await player.call("ping")

        await put(ada, "chamber -8.6 0 -3.5")
        await fire(ada, 0, (-11, 2, -3))
        await fire(ada, 1, (-4.5, 2, -3))
        await face(ada, (-4, 1.6, -1.5))
        await console.command("/prop chamber ball -9.8 0.3 -2.3")
        await shoot(world, "recursion", "chamber", eye="-5,2.1,-2.4", look="-11,1.7,-3.1")

        await put(ada, "chamber -5 0 -14")
        await fire(ada, 0, (-5, 2, -20))
        await put(ada, "commons -2 20 0.5")
        await fire(ada, 1, (-7, 20.5, 2.7))
        await put(ada, "commons -3.2 20 0.4")
        await face(ada, (0, 21.6, 3))
        await put(bob, "chamber -4.6 0 -17.5")
        await face(bob, (-5, 1.6, -20))
        await shoot(world, "other-zone", "commons", eye="0.8,22.3,2.6", look="-6.5,20.6,1.2")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder)))
