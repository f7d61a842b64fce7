"""The commands that open the window: the menu, `play` and `join`."""

from importlib import metadata
from typing import Annotated

import typer

from warpgarden_client.session.join import OwnWorld, RemoteWorld
from warpgarden_client.session.net.address import read_address
from warpgarden_client.settings.settings import read_settings
from warpgarden_client.window.display import open_window
from warpgarden_shared.core import BUILD

from . import options
from .own_server import own_server

WINDOW_SIZE = (1280, 720)


def menu(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version, and whether it is compiled.")] = False,
) -> None:
    if version:
        typer.echo(f"Warpgarden {metadata.version('warpgarden')} ({BUILD})")
        raise typer.Exit
    if context.invoked_subcommand is None:
        _open(None, None)


def offer_link(link: str) -> None:
    """Put a link in the Join box. It does not join by itself, since any web page can make the system open a link."""
    _open(None, None, link)


def play(
    world: options.World = None,
    name: options.Name = None,
    open_to_friends: Annotated[
        bool, typer.Option("--open", help="Let this network find and join it, on port 7470.")
    ] = False,
) -> None:
    """Start a world's server, and join it as its admin."""
    _open(OwnWorld(options.world_folder(world).path, open_to_friends), name)


def join(address: options.Address, name: options.Name = None, moved: options.Moved = False) -> None:
    """Join someone's world."""
    read_address(address)
    _open(RemoteWorld(address, moved), name)


def _open(destination: OwnWorld | RemoteWorld | None, name: str | None, offered_link: str = "") -> None:
    settings, name = read_settings(), options.chosen_name(name)
    window = open_window(*WINDOW_SIZE, settings.quality)  # first, so that no world is made if it fails
    from warpgarden_client.app import app

    app.run(window, settings, name, own_server, destination, offered_link)
