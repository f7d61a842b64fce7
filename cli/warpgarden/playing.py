"""`play` and `join`."""

import asyncio
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from warpgarden_client import connect
from warpgarden_client.display import open_window
from warpgarden_client.session.address import Address
from warpgarden_client.settings import read_settings
from warpgarden_server.config import read_config
from warpgarden_server.folder import WorldFolder

from . import options
from .reach import LOOPBACK, as_console

WINDOW_SIZE = (1280, 720)


def play(
    world: options.World = None,
    name: options.Name = None,
    open_to_friends: Annotated[bool, typer.Option("--open", help="Let other machines join, on port 7470.")] = False,
) -> None:
    """Start a world's server, and join it as its admin."""
    settings = read_settings()
    window = open_window(*WINDOW_SIZE, settings.quality)  # first, so that nothing is made if they fail
    from warpgarden_client import app

    folder, name = options.world_folder(world), options.chosen_name(name)
    with _server(folder, open_to_friends) as address:
        asyncio.run(_become_admin(folder, address, name))
        app.join(window, address, name, settings, moved=True)


def join(
    address: options.Address,
    name: options.Name = None,
    moved: options.Moved = False,
) -> None:
    """Join someone's world."""
    Address.parse(address)
    settings = read_settings()
    window = open_window(*WINDOW_SIZE, settings.quality)
    from warpgarden_client import app

    app.join(window, address, options.chosen_name(name), settings, moved=moved)


async def _become_admin(folder: WorldFolder, address: str, name: str) -> None:
    # The address came from the world's own folder, so the secret may go there.
    async with as_console(folder) as console:
        if read_config(folder.config).invite_only:
            await console.command(f"/invite {name}")
        async with connect(address, name=name, moved=True, avatar=False) as me:
            if not me.builder.admin:
                await console.command(f"/op {me.name}")


@contextmanager
def _server(folder: WorldFolder, open_to_friends: bool) -> Iterator[str]:
    """The address of the world's server: one that is running already, or a child that ends with the block."""
    if access := folder.console_access():
        print(f"This world is already being hosted, at {access.address}. Joining it as it is.")
        yield access.address
        return
    command = [sys.executable, "-P", "-m", "warpgarden", "host", "--child", "--world", str(folder.path)]
    if not open_to_friends:
        command += ["--bind", LOOPBACK, "--port", "0"]
    # In a session of its own, so that Ctrl-C closes the window first. Leaving the block closes its input.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True) as child:
        assert child.stdout
        addresses = os.read(child.stdout.fileno(), 65536).decode().split()  # they are written all at once
        if not addresses:
            raise typer.Exit(child.wait() or 1)  # it has said why
        if open_to_friends:
            print("Friends can join at:", *addresses[1:] or addresses, sep="\n", flush=True)
        yield access.address if (access := folder.console_access()) else addresses[0]
