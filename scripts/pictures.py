"""Redraw the manual's pictures: scripted players in a fresh default world, seen by `warpgarden screenshot`."""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

from PIL import Image

from warpgarden_client import connect
from warpgarden_server.folder import WorldFolder
from warpgarden_server.host import host

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"


async def shoot(world: Path, name: str, zone: str, eye: str, look: str) -> None:
    file = PICTURES / f"{name}.png"
    options = (f"--world={world}", f"--zone={zone}", f"--eye={eye}", f"--look={look}")
    process = await asyncio.create_subprocess_exec(sys.executable, "-m", "warpgarden", "screenshot", file, *options)
    if await process.wait():
        sys.exit(f"Could not draw {name}.")
    Image.open(file).save(file, optimize=True)


async def main(saves: Path) -> None:
    os.environ["WARPGARDEN_SAVES"] = str(saves)
    world = saves / "world"
    async with (
        host(WorldFolder(world), "127.0.0.1", 0) as hosted,
        connect(hosted.addresses[0], name="ada") as ada,
        connect(hosted.addresses[0], name="bob") as bob,
    ):
        await asyncio.gather(ada.walk(0.5, forward=-1, right=-0.3), bob.walk(0.4, forward=-1, right=0.5))
        await shoot(world, "commons", "commons", eye="1,24.5,10", look="0,20.5,0")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder)))
