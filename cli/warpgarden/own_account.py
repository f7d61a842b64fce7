"""Letting whoever holds a world's folder into that world, under their own name and as an admin."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from warpgarden_client import Session, connect
from warpgarden_client.session.login import world_at
from warpgarden_client.session.net.address import Address
from warpgarden_client.session.net.secrets import Secrets
from warpgarden_server.folder import WorldFolder
from warpgarden_server.ip_addresses import is_among
from warpgarden_server.players.bans import network_of
from warpgarden_shared.errors import Refused
from warpgarden_shared.text import name_key

from .connect import as_console


async def let_in(folder: WorldFolder, address: str, name: str) -> list[str]:
    """Change only what keeps the player out, and return what they should be told of that."""
    notices = []
    async with as_console(folder) as console:
        with suppress(Refused):
            await _make_admin(console, address, name)
            return []
        notices += [it async for it in _lift_bans(console, Address.parse(address), name)]
        await console.command(f"/invite {name}")  # which also passes the limit on new names
        try:
            await _make_admin(console, address, name)
        except Refused as refusal:
            if refusal.code != "name_taken":
                raise
            try:
                notices.append(await _reset_secret(console, Address.parse(address), name))
            except Refused as failure:  # a name that is reserved has no account to reset
                raise refusal if failure.code == "not_found" else failure from None
            await _make_admin(console, address, name)
    return notices


async def _make_admin(console: Session, address: str, name: str) -> None:
    # With no avatar it takes no place in a full world, which then admits the admin.
    async with connect(address, name=name, moved=True, avatar=False) as me:
        if not me.builder.admin:
            await console.command(f"/op {me.name}")


async def _lift_bans(console: Session, address: Address, name: str) -> AsyncIterator[str]:
    """The server is on this machine, so its address is the player's too."""
    for line in (await console.command("/bans")).splitlines():
        who, is_ban, _ = line.partition(": ")
        network = network_of(who)
        if is_ban and (is_among(address.host, [network]) if network else name_key(who) == name_key(name)):
            await console.command(f"/unban {who}")
            yield f"The ban on {who} kept you out of your own world, so it has been lifted."


async def _reset_secret(console: Session, address: Address, name: str) -> str:
    """The old secret cannot be recovered: the world keeps only its hash, so that no backup gives it away."""
    world_id = await world_at(address)
    *_, secret = (await console.command(f"/resetsecret {name}")).split()
    await asyncio.to_thread(Secrets().store, world_id, name, address, secret)
    return (
        f"This machine did not have {name}'s secret for this world, so it has been reset. To join as {name} from "
        "another machine, give it the new one: see `warpgarden secret --help`."
    )
