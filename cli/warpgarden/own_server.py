"""The server of a world that one plays from one's own window."""

import asyncio
import sys
from asyncio.subprocess import PIPE
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import tomlkit

from warpgarden_client.app.hosting import Hosting
from warpgarden_client.session.join import Hosted, OwnWorld
from warpgarden_server.config import DEFAULT_TEXT
from warpgarden_server.folder import WorldFolder
from warpgarden_shared.errors import Refused

from .connect import LOOPBACK
from .own_account import let_in
from .terminal import OWN_CONSOLE


@asynccontextmanager
async def own_server(hosting: Hosting, world: OwnWorld, name: str) -> AsyncIterator[Hosted]:
    """The world's server if it is running already, or else a child process that ends with the block."""
    folder = WorldFolder(world.folder)
    if access := folder.console_access():
        print(f"This world is already being hosted, at {access.address}. Joining it as it is.")
        await _let_in(hosting, folder, access.address, name)
        yield Hosted(access.address, [])
        return
    if world.name and not world.folder.exists():
        settings = tomlkit.parse(DEFAULT_TEXT)
        settings["name"] = world.name
        world.folder.mkdir(parents=True)
        folder.config.write_text(settings.as_string(), encoding="utf-8")
    async with _child(world) as addresses:
        if for_friends := addresses[1:]:  # the first is loopback
            print("Friends can join at:", *for_friends, sep="\n", flush=True)
        address = access.address if (access := folder.console_access()) else addresses[0]
        hosting.owns_server = True
        await _let_in(hosting, folder, address, name)
        yield Hosted(address, for_friends)


async def _let_in(hosting: Hosting, folder: WorldFolder, address: str, name: str) -> None:
    hosting.notices = await let_in(folder, address, name)
    for notice in hosting.notices:
        print(notice, flush=True)


@asynccontextmanager
async def _child(world: OwnWorld) -> AsyncIterator[list[str]]:
    """It stops when its input closes, which even a crash of this process brings about."""
    command = [sys.executable, "-P", "-m", "warpgarden", "host", "--child", "--world", str(world.folder)]
    command += [] if world.open_to_friends else ["--bind", LOOPBACK, "--port", "0"]
    # In a session of its own, so that Ctrl-C closes the window first.
    child = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True, creationflags=OWN_CONSOLE
    )
    assert child.stdin and child.stdout and child.stderr
    relay = None
    try:
        if not (addresses := (await child.stdout.read(65536)).decode().split()):  # they are written all at once
            *_, why = "The server did not start.", *(await child.stderr.read()).decode(errors="replace").splitlines()
            raise Refused("invalid", why.removeprefix("warpgarden: "))
        relay = asyncio.create_task(_relay(child.stderr))
        yield addresses
    finally:
        child.stdin.close()
        await (relay or _relay(child.stderr))
        await child.wait()


async def _relay(log: asyncio.StreamReader) -> None:
    async for line in log:
        print(line.decode(errors="replace"), end="", file=sys.stderr)
