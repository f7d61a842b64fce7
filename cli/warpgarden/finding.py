"""`find`."""

import json
import sys
import time
from typing import Annotated

import typer

from warpgarden_shared.text import counted


def find(
    seconds: Annotated[float, typer.Option(metavar="S", min=0.1, max=600, help="How long to look.")] = 2.0,
    as_json: Annotated[bool, typer.Option("--json", help="Print a list of objects.")] = False,
) -> None:
    """List the open worlds on this network."""
    from warpgarden_network.discovery import finding_worlds  # here, since it is slow to import

    with finding_worlds() as found:
        time.sleep(seconds)
        worlds = found()
    if as_json:
        print(json.dumps([world._asdict() for world in worlds]))
        return
    for world in worlds:
        print(f"{world.address}  {world.name} ({counted(world.players, 'player')})")
    if not worlds:
        print("No world is announced on this network. Its host sets network.announce = true.", file=sys.stderr)
