"""Starting a world's server, and ending it cleanly."""

import asyncio
import secrets
import sqlite3
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from importlib.util import find_spec
from typing import NamedTuple

import warpgarden_assets
from warpgarden_shared.catalogue import Catalogue
from warpgarden_shared.refusal import Refused

from .config import DEFAULT_TEXT, read_config
from .folder import ConsoleAccess, WorldFolder
from .net.addresses import addresses_of, listen
from .net.listener import accepting
from .store.database import Database
from .world.setup import define_zones
from .world.world import World


class Hosted(NamedTuple):
    world: World
    addresses: list[str]  # the first works on this machine
    console: ConsoleAccess


@asynccontextmanager
async def host(folder: WorldFolder, bind: str | None, port: int) -> AsyncIterator[Hosted]:
    """Serve a world while the block runs. With no `bind`, on every interface."""
    async with AsyncExitStack() as stack:
        # What is most likely to fail comes before anything is written.
        if find_spec("rapier3d") is None:
            raise Refused(
                "invalid", "Hosting needs rapier3d, which has no build for Intel Macs. Host on another machine."
            )
        config = read_config(folder.config)
        socket = stack.enter_context(listen(bind, port))
        catalogue = Catalogue.from_toml(warpgarden_assets.catalogue_entries(folder.catalogue))
        folder.path.mkdir(parents=True, exist_ok=True)
        try:
            stack.enter_context(folder.locked())
            database = stack.enter_context(closing(Database(folder.database)))
        except sqlite3.Error as error:
            message = f"Cannot open {folder.database}: {error}. Check its permissions, or put back a copy."
            raise Refused("storage", message) from None
        define_zones(config, folder, database, catalogue)
        if not folder.config.exists():
            folder.config.write_text(DEFAULT_TEXT, encoding="utf-8")

        addresses = addresses_of(socket)
        console = ConsoleAccess(addresses[0], secrets.token_hex(32))
        world = World(config, database, catalogue, console.secret)
        stack.callback(asyncio.create_task(world.run()).cancel)
        await stack.enter_async_context(accepting(socket, world))
        stack.enter_context(folder.offering(console))
        yield Hosted(world, addresses, console)
