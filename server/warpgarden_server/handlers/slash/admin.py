"""The slash commands with which admins keep order: /op, /kick, /mute, /ban, /invite and /resetsecret."""

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.requests import player_name
from warpgarden_shared.text import name_key, plain

from ...ip_addresses import is_guest
from ...players.accounts import Accounts
from ...players.bans import Bans, bannable, network_of
from ...players.decisions import Decisions
from ...players.player import Player
from ...store.decisions import Decision
from ..moderation import Moderation, comes_from


class AdminCommands:
    def __init__(self, accounts: Accounts, bans: Bans, decisions: Decisions, moderation: Moderation) -> None:
        self._accounts, self._bans, self._decisions, self._moderation = accounts, bans, decisions, moderation

    async def op(self, player: Player, name: str, *, admin: bool) -> str:
        name = (await self._accounts.named(name)).name
        warning = await self._decisions.enforce(Decision("admin", name, admin))
        return f"{name} is {'an' if admin else 'no longer an'} admin.{warning}"

    async def kick(self, player: Player, name: str, reason: str = "") -> str:
        name = (await self._accounts.other_than(player, name)).name
        if name not in await self._moderation.connected(name):
            raise Refused("not_found", f"{name} is not here.", "/who lists who is.")
        self._moderation.kick(name, reason)
        return f"{name} has been kicked out, and may join again."

    async def mute(self, player: Player, name: str, *, muted: bool) -> str:
        name = (await self._accounts.named(name)).name
        warning = await self._decisions.enforce(Decision("muted", name, muted))
        return (f"{name} is muted. /unmute {name} ends that." if muted else f"{name} may chat again.") + warning

    async def ban(self, player: Player, who: str, reason: str = "") -> str:
        if network := network_of(who):
            if comes_from(player, network):
                raise Refused("invalid", "That is your own address.", "Only the console can ban it.")
            warning = await self._decisions.enforce(Decision("banned", str(network), detail=plain(reason)))
            return f"Everyone at {network} is banned.{warning}"
        account = await self._accounts.other_than(player, who)
        address = bannable(await self._accounts.address_of(account))
        warning = await self._decisions.enforce(Decision("banned", account.name, True, plain(reason), address))
        more = f", and no new name is taken from {address}. /ban {address} bans everyone there"
        if address and is_guest(address):
            more = ". From another machine their link still gets them a new name, until /invitation new"
        return f"{account.name} is banned{more if address else ''}.{warning}"

    async def unban(self, player: Player, who: str) -> str:
        who = str(network_of(who) or (await self._accounts.named(who)).name)
        if who not in self._bans.all:
            raise Refused("not_found", f"{who} is not banned.", "/bans lists who is.")
        return f"{who} is no longer banned.{await self._decisions.enforce(Decision('banned', who, False))}"

    async def bans(self, player: Player) -> str:
        return "\n".join(f"{it.who}: {it.reason or 'no reason given'}" for it in self._bans.all.values()) or "Nobody."

    async def whois(self, player: Player, name: str) -> str:
        account = await self._accounts.named(name)
        marks = {"an admin": account.admin, "muted": account.muted, "banned": account.name in self._bans.all}
        origin = f"{account.name} last came from {await self._accounts.address_of(account) or 'an unknown address'}"
        return ", ".join([origin, *(f"is {it}" for it in marks if marks[it])]) + "."

    async def invite(self, player: Player, name: str, *, invited: bool) -> str:
        name = player_name(name)
        note = "" if self._accounts.invite_only else " Anyone may join until world.toml has invite_only = true."
        warning = await self._decisions.enforce(Decision("invited", name_key(name), invited))
        return f"{name} is {'' if invited else 'no longer '}invited.{note}{warning}"

    async def reset_secret(self, player: Player, name: str) -> str:
        if not player.is_console:
            raise Refused("forbidden", "Only the host may reset a secret, with `warpgarden console`.")
        name = (await self._accounts.named(name)).name
        secret = await self._accounts.reset_secret(name)
        return f"Give this to {name} alone, for `warpgarden secret set ADDRESS --name {name}`:\n{secret}"
