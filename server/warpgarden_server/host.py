"""Starting a world's server, and ending it cleanly."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

from warpgarden_shared.errors import Refused

from .audit import AuditLog
from .cluster.terms import terms_of
from .config import DEFAULT_TEXT, read_config
from .courses.built_in import add_to_new_world
from .folder import ConsoleAccess, WorldFolder
from .invitations.invitations import Entrance
from .models.kind_files import KindFiles
from .net.bind import hosts_of, listen, tls_context, urls_of
from .net.connection_limits import ConnectionLimits
from .net.listener import STOPPED, accepting
from .net.rate_limits import AllPlayerLimits
from .server import Server
from .starting_zones.from_config import define_zones
from .store.backup.backups import keep_backups
from .store.backup.restore import finish_restore
from .store.invitations import InvitationStore
from .store.opening import open_database
from .store.players import PlayerStore
from .store.zones import ZoneStore

logger = logging.getLogger(__name__)

DATABASE_PATIENCE_SECONDS = 8.0  # for which stopping waits for a database that does not answer


class Hosted(NamedTuple):
    server: Server
    addresses: list[str]
    port: int
    console: ConsoleAccess


@asynccontextmanager
async def host(
    folder: WorldFolder,
    bind: str | None,
    port: int,
    *,
    briefly: bool = False,
    announce: bool = False,
    stop_reason: str = STOPPED,
) -> AsyncIterator[Hosted]:
    """Serve a world while the block runs. With no `bind`, on every interface.

    One that runs `briefly`, for a command, needs no certificate, makes no backups and takes no guests. `announce`
    counts if world.toml does not say. Players who are still connected at the end are told `stop_reason`.
    """
    async with AsyncExitStack() as stack:
        # What is most likely to fail comes before anything is written.
        if find_spec("rapier3d") is None:
            cause = "Hosting needs rapier3d, which has no build for Intel Macs or for Windows on ARM."
            raise Refused("invalid", cause, "Host on another machine. This one can join.")
        finish_restore(folder)
        config = read_config(folder.config)
        network, tls = config.network, None
        if network.certificate and not briefly:
            tls = tls_context(folder.path / network.certificate, folder.path / network.key if network.key else None)
        socket = stack.enter_context(listen(bind, port))
        kind_files = KindFiles(folder.catalogue)
        folder.path.mkdir(parents=True, exist_ok=True)
        url = config.cluster.database_url
        database, is_new = stack.enter_context(open_database(folder, url, terms := terms_of(config, folder)))
        zone_store = ZoneStore(database)
        catalogue = await asyncio.to_thread(kind_files.catalogue, zone_store.models, zone_store.meshes)
        is_empty = zone_store.is_empty()  # unlike `is_new`, also after a first start that world.toml made fail
        catalogue = define_zones(config, folder, zone_store, catalogue)
        if is_empty and config.courses:
            add_to_new_world(zone_store, catalogue, config.spawn_zone)
        if not folder.config.exists():
            folder.config.write_text(DEFAULT_TEXT, encoding="utf-8")

        membership = None
        if terms:
            from .cluster.membership import joined  # here, since only a cluster has its drivers

            membership = await stack.enter_async_context(joined(database, config.cluster, folder.path))
        secret, limits, rates = secrets.token_hex(32), ConnectionLimits(config), AllPlayerLimits(config.limits)
        server = Server(
            config,
            catalogue,
            zone_store,
            PlayerStore(database),
            InvitationStore(database),
            AuditLog(folder.admin_log),
            secret,
            membership,
        )
        stack.callback(server.close)
        stack.push_async_callback(server.save)
        database.on_health = partial(server.jobs.note, "storing")
        server.start()
        if not briefly:
            note = partial(server.jobs.note, "backing up")
            backing_up = partial(keep_backups, folder, url, database, config.backups, note, is_new=is_new)
            server.jobs.start("backing up", backing_up)
        await stack.enter_async_context(accepting(socket, server, limits, rates, stop_reason, tls))
        addresses, own_port = urls_of(socket, "wss" if tls else "ws"), socket.getsockname()[1]

        @asynccontextmanager
        async def taking_guests() -> AsyncIterator[int]:
            with listen("127.0.0.1", 0) as inner:
                async with accepting(inner, server, limits, rates, stop_reason, for_guests=True):
                    yield inner.getsockname()[1]

        if not briefly:
            server.invitations.entrance = Entrance(taking_guests, own_port, is_port_fixed=port != 0)
            stack.push_async_callback(server.invitations.stop)
            server.jobs.start("inviting", server.invitations.keep_open)
            if announce if network.announce is None else network.announce:
                server.jobs.start("announcing", partial(_announce, server, hosts_of(socket), own_port, bool(tls)))
        if tls:  # the certificate is not for this machine's own address, so the host has a plain way in
            socket = stack.enter_context(listen("127.0.0.1", 0))
            await stack.enter_async_context(accepting(socket, server, limits, rates, stop_reason))
        console = ConsoleAccess(urls_of(socket)[0], secret)
        stack.enter_context(folder.offering(console))
        stack.callback(server.stop_editing)
        if membership:
            stack.push_async_callback(server.let_players_go)
        stack.callback(database.give_up_in, DATABASE_PATIENCE_SECONDS)
        yield Hosted(server, addresses, own_port, console)


async def _announce(server: Server, hosts: list[str], port: int, is_secure: bool) -> None:
    from warpgarden_network.discovery import keep_announcing  # here, since it is slow to import

    if hosts := [it for it in hosts[1:] or hosts if ":" not in it]:  # loopback only if there is nothing else
        await keep_announcing(server.config.name, hosts, port, is_secure, lambda: len(server.roster))
    else:
        logger.warning("The world is not announced on this network, since that needs an IPv4 address.")
