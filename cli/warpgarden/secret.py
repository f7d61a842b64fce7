"""`secret show` and `secret set`."""

import asyncio
import getpass
import sys

import typer

from warpgarden_client.session.login import greet, open_connection, world_at
from warpgarden_client.session.net.address import read_address
from warpgarden_client.session.net.secrets import Secrets
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.requests import VERSION, Hello, Resume
from warpgarden_shared.text import plain

from . import options, terminal

app = typer.Typer(
    help="Carry your name to another machine: `show` its secret here, and `set` it there. If it is lost, the "
    "world's host can /resetsecret it.",
    no_args_is_help=True,
)


@app.command()
def show(address: options.Address, name: options.Name = None) -> None:
    """Print the secret of your name in a world. Whoever has it can play as you."""
    where, player = read_address(address), options.chosen_name(name)
    if (secret := Secrets().stored(asyncio.run(world_at(where)), player)) is None:
        raise Refused("not_found", f"This machine has no secret for {player} in that world.", "Check --name.")
    print(secret)


@app.command("set")
def store(address: options.Address, name: options.Name = None) -> None:
    """Read a secret from the input, and keep it if the world takes it."""
    where, player = read_address(address), options.chosen_name(name)
    secret = (getpass.getpass("Secret: ") if sys.stdin.isatty() else terminal.open_input().readline()).strip()

    async def run() -> None:
        connection, world_id = await open_connection(where)
        async with connection.websocket:
            # A hello that resumes never claims a name, so a wrong secret cannot make a new account.
            hello = Hello(VERSION, player, secret, avatar=False, resumes=Resume(0, 0), zones=False)
            try:
                welcome = await greet(connection, where, hello)
            except Refused as refusal:
                if refusal.code not in ("invalid", "name_taken"):
                    raise
                raise Refused(
                    "invalid", f"That is not {player}'s secret.", "Check that you copied all of it."
                ) from None
        Secrets().store(world_id, player, where, secret)
        print(f"You can now join {plain(welcome.world)} as {player} from this machine.")

    asyncio.run(run())
