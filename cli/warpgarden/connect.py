"""Opening a session with no avatar: as a world's host, or as a player of some server."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from pathlib import Path

from warpgarden_client import Session, connect
from warpgarden_server.config import read_cluster
from warpgarden_server.folder import AlreadyHosted, ConsoleAccess, WorldFolder
from warpgarden_server.host import host
from warpgarden_shared.errors import Refused
from warpgarden_shared.text import CONSOLE_NAME

from .options import chosen_name, world_folder

LOOPBACK = "127.0.0.1"
STARTING_TRIES = 10


@asynccontextmanager
async def as_console(folder: WorldFolder, *, zones: bool = False) -> AsyncIterator[Session]:
    """Use the world's running server, or run one on loopback for as long as the block does.

    Unless it asks for `zones` it starts in none, so that the host gets in whatever state they are in.
    """
    is_new = not (folder.database.exists() or read_cluster(folder.config).database_url)
    async with AsyncExitStack() as stack:
        access = await _access(folder, stack)
        yield await stack.enter_async_context(
            connect(access.address, name=CONSOLE_NAME, secret=access.secret, avatar=False, reconnect=False, zones=zones)
        )
    if is_new:  # its name may have been mistyped
        print(f"There was no world in {folder.path}, so one was made.", file=sys.stderr)


@asynccontextmanager
async def watching(
    zone: str | None, world: Path | None, server: str | None, name: str | None, moved: bool
) -> AsyncIterator[Session]:
    """A session in `zone`, as the command's options describe it."""
    async with _connection(world, server, name, moved, zones=zone is None) as session:
        if zone is not None:
            await session.command(f"/visit {zone}")
        yield session


def in_no_zone(
    world: Path | None, server: str | None, player: str | None, moved: bool
) -> AbstractAsyncContextManager[Session]:
    if server is None and player is not None:
        raise Refused("invalid", "--player goes with --server.", "With --world, you act as the host.")
    return _connection(world, server, player, moved, zones=False)


def _connection(
    world: Path | None, server: str | None, name: str | None, moved: bool, *, zones: bool
) -> AbstractAsyncContextManager[Session]:
    if server is not None and world is not None:
        raise Refused("invalid", "Give either --world or --server, not both.")
    if server is not None:
        return connect(server, name=chosen_name(name), moved=moved, avatar=False, reconnect=False, zones=zones)
    if name is not None:
        raise Refused("invalid", "--name goes with --server.", "With --world, you act as the host.")
    return as_console(world_folder(world), zones=zones)


async def _access(folder: WorldFolder, stack: AsyncExitStack) -> ConsoleAccess:
    tries = 0
    while (access := folder.console_access()) is None:
        try:
            return (await stack.enter_async_context(host(folder, LOOPBACK, 0, briefly=True))).console
        except AlreadyHosted:  # by a server that is still starting, or just stopping
            if (tries := tries + 1) == STARTING_TRIES:
                raise
            await asyncio.sleep(0.1)
    return access
