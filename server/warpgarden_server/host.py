"""Starting a world's server, and ending it cleanly."""

import asyncio
import logging
import secrets
import sqlite3
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from datetime import datetime
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

import warpgarden_assets
from warpgarden_shared.errors import Refused
from warpgarden_shared.text import plain
from warpgarden_shared.zones.catalogue import Catalogue

from .config import DEFAULT_TEXT, read_config
from .folder import ConsoleAccess, WorldFolder
from .net.bind import addresses_of, listen, tls_context
from .net.connection_limits import ConnectionLimits
from .net.listener import accepting
from .store.backups import check_before_start, keep_backups
from .store.sqlite import SqliteFile
from .store.zones import Database
from .world import World
from .zones.from_config import define_zones

logger = logging.getLogger(__name__)


class Hosted(NamedTuple):
    world: World
    addresses: list[str]
    console: ConsoleAccess


@asynccontextmanager
async def host(folder: WorldFolder, bind: str | None, port: int, *, briefly: bool = False) -> AsyncIterator[Hosted]:
    """Serve a world while the block runs. With no `bind`, on every interface.

    One that runs `briefly`, for a command, needs no certificate and makes no backups.
    """
    async with AsyncExitStack() as stack:
        # What is most likely to fail comes before anything is written.
        if find_spec("rapier3d") is None:
            raise Refused(
                "invalid", "Hosting needs rapier3d, which has no build for Intel Macs.", "Host on another machine."
            )
        config = read_config(folder.config)
        network, tls = config.network, None
        if network.certificate and not briefly:
            tls = tls_context(folder.path / network.certificate, folder.path / network.key if network.key else None)
        socket = stack.enter_context(listen(bind, port))
        catalogue = Catalogue.from_toml(warpgarden_assets.catalogue_entries(folder.catalogue))
        folder.path.mkdir(parents=True, exist_ok=True)
        is_new = not folder.database.exists()
        try:
            stack.enter_context(folder.locked())
            check_before_start(folder)
            file = stack.enter_context(closing(SqliteFile(folder)))
        except sqlite3.Error as error:
            remedy = "Check its permissions and the disk's free space, and close any program that has it open."
            raise Refused("storage", f"Cannot open {folder.database}: {error}.", remedy) from None
        database = Database(file)
        define_zones(config, folder, database, catalogue)
        if not folder.config.exists():
            folder.config.write_text(DEFAULT_TEXT, encoding="utf-8")

        secret, door = secrets.token_hex(32), ConnectionLimits(config)
        world = World(config, database, catalogue, secret, partial(_audit, folder))
        stack.push_async_callback(world.whereabouts.save)
        stack.callback(asyncio.create_task(world.run()).cancel)
        stack.callback(asyncio.create_task(world.whereabouts.keep_saving()).cancel)
        if not briefly:
            stack.callback(asyncio.create_task(keep_backups(folder, file, config.backups, is_new=is_new)).cancel)
        await stack.enter_async_context(accepting(socket, world, door, tls))
        addresses = addresses_of(socket, "wss" if tls else "ws")
        if tls:  # the certificate is not for this machine's own address, so the host has a plain way in
            socket = stack.enter_context(listen("127.0.0.1", 0))
            await stack.enter_async_context(accepting(socket, world, door))
        console = ConsoleAccess(addresses_of(socket)[0], secret)
        stack.enter_context(folder.offering(console))
        yield Hosted(world, addresses, console)


def _audit(folder: WorldFolder, action: str) -> None:
    line = plain(action)
    logger.info("Admin: %s", line)
    try:
        with folder.admin_log.open("a", encoding="utf-8") as log:
            print(datetime.now().astimezone().isoformat(" ", "seconds"), line, file=log)
    except OSError as error:  # moderating matters more than its record
        logger.error("Cannot write %s: %s", folder.admin_log, error.strerror)
