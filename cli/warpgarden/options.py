"""The options that several commands share, and their defaults."""

import getpass
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from warpgarden_client.session.saves import saves_folder
from warpgarden_client.settings.settings import read_settings
from warpgarden_server.folder import WorldFolder
from warpgarden_shared.file_names import refuse_devices
from warpgarden_shared.protocol.requests import player_name
from warpgarden_shared.text import clean_name

File = Annotated[Path, typer.Argument(metavar="FILE")]
World = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The world's folder. By default worlds/default in the saves folder."),
]
Address = Annotated[str, typer.Argument(help="An invitation, host, host:port, [::1]:port, or a URL.")]
Name = Annotated[
    str | None, typer.Option(metavar="N", help="Your name in the world. By default the one from the menu.")
]
Server = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Use this address or invitation as --name, instead of --world.")
]
Moved = Annotated[bool, typer.Option("--moved", help="The world has a new address: send your secret there.")]


def world_folder(path: Path | None) -> WorldFolder:
    refuse_devices(*(path.parts if path else ()))
    return WorldFolder(path or saves_folder() / "worlds" / "default")


def chosen_name(name: str | None) -> str:
    if name is not None:
        return player_name(name)
    if chosen := read_settings().name:
        return chosen
    with suppress(KeyError, OSError, ValueError):
        return clean_name(getpass.getuser().replace(" ", "_"))
    return "gardener"
