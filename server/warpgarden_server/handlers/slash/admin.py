"""The slash commands with which admins keep order: /op, /kick, /mute, /ban, /invite and /resetsecret."""

from collections.abc import Iterable
from functools import partial

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.requests import player_name
from warpgarden_shared.text import name_key, plain

from ...ip_addresses import is_among, is_guest
from ...players.accounts import Accounts
from ...players.bans import Bans, network_of, refusal_of
from ...players.chat import ChatRoom
from ...players.player import Player, PlayerRole, addresses_of
from ...players.registry import Players
from ...players.unsaved import UnsavedWrites
from ...store.players import Ban, PlayerStore
from ..sessions import Sessions


class AdminCommands:
    """Each takes effect first and is stored afterwards, so that order can be kept on a full disk too."""

    def __init__(
        self,
        players: Players,
        sessions: Sessions,
        chat: ChatRoom,
        accounts: Accounts,
        bans: Bans,
        store: PlayerStore,
        unsaved: UnsavedWrites,
    ) -> None:
        self._players, self._sessions, self._chat = players, sessions, chat
        self._accounts, self._bans, self._store, self._unsaved = accounts, bans, store, unsaved

    async def op(self, player: Player, name: str, *, admin: bool) -> str:
        name = (await self._accounts.named(name)).name
        self._accounts.decide(name, admin=admin)
        for other in self._players.sessions_of(name):
            other.role = PlayerRole.ADMIN if admin else PlayerRole.PLAYER
        warning = await self._unsaved.write(("admin", name), partial(self._store.set_flag, name, "admin", admin))
        return f"{name} is {'an' if admin else 'no longer an'} admin.{warning}"

    async def kick(self, player: Player, name: str, reason: str = "") -> str:
        name = (await self._accounts.other_than(player, name)).name
        if not (sessions := self._players.sessions_of(name)):
            raise Refused("not_found", f"{name} is not here.", "/who lists who is.")
        self._expel(sessions, Refused("forbidden", f"An admin kicked you out{': ' + reason if reason else '.'}"))
        return f"{name} has been kicked out, and may join again."

    async def mute(self, player: Player, name: str, *, muted: bool) -> str:
        name = (await self._accounts.named(name)).name
        self._accounts.decide(name, muted=muted)
        for other in self._players.sessions_of(name):
            self._chat.members[other].muted = muted
            self._chat.tell(other, "An admin has muted you." if muted else "You may chat again.")
        warning = await self._unsaved.write(("muted", name), partial(self._store.set_flag, name, "muted", muted))
        return (f"{name} is muted. /unmute {name} ends that." if muted else f"{name} may chat again.") + warning

    async def ban(self, player: Player, who: str, reason: str = "") -> str:
        if network := network_of(who):

            def is_there(other: Player) -> bool:
                addresses = addresses_of(other.peer.address, other.peer.guest)
                return not other.is_console and any(is_among(it, [network]) for it in addresses)

            if is_there(player):
                raise Refused("invalid", "That is your own address.", "Only the console can ban it.")
            ban = self._bans.add(str(network), plain(reason))
            self._expel(filter(is_there, self._players.connected), refusal_of(ban))
            return f"Everyone at {network} is banned.{await self._store_ban(ban)}"
        account = await self._accounts.other_than(player, who)
        ban = self._bans.add(account.name, plain(reason), self._accounts.address_of(account))
        self._expel(self._players.sessions_of(account.name), refusal_of(ban))
        more = f", and no new name is taken from {ban.address}. /ban {ban.address} bans everyone there"
        if ban.address and is_guest(ban.address):
            more = ". From another machine their link still gets them a new name, until /invitation new"
        return f"{account.name} is banned{more if ban.address else ''}.{await self._store_ban(ban)}"

    async def unban(self, player: Player, who: str) -> str:
        who = str(network_of(who) or (await self._accounts.named(who)).name)
        self._bans.lift(who)
        warning = await self._unsaved.write(("ban", who), partial(self._store.unban, who))
        return f"{who} is no longer banned.{warning}"

    async def bans(self, player: Player) -> str:
        return "\n".join(f"{it.who}: {it.reason or 'no reason given'}" for it in self._bans.all.values()) or "Nobody."

    async def whois(self, player: Player, name: str) -> str:
        account = await self._accounts.named(name)
        marks = {"an admin": account.admin, "muted": account.muted, "banned": account.name in self._bans.all}
        origin = f"{account.name} last came from {self._accounts.address_of(account) or 'an unknown address'}"
        return ", ".join([origin, *(f"is {it}" for it in marks if marks[it])]) + "."

    async def invite(self, player: Player, name: str, *, invited: bool) -> str:
        name = player_name(name)
        self._accounts.decide_invitation(name, invited)
        if self._accounts.invite_only and not invited:
            sessions = (it for it in self._players.connected if name_key(it.name) == name_key(name) and not it.admin)
            self._expel(sessions, Refused("forbidden", "Your invitation to this world has been taken back."))
        note = "" if self._accounts.invite_only else " Anyone may join until world.toml has invite_only = true."
        write = partial(self._store.set_invitation, name, invited)
        warning = await self._unsaved.write(("invited", name_key(name)), write)
        return f"{name} is {'' if invited else 'no longer '}invited.{note}{warning}"

    async def reset_secret(self, player: Player, name: str) -> str:
        if not player.is_console:
            raise Refused("forbidden", "Only the host may reset a secret, with `warpgarden console`.")
        name = (await self._accounts.named(name)).name
        secret = await self._accounts.reset_secret(name)
        reason = Refused("forbidden", "The host has reset your secret.", "Ask them for the new one.")
        self._expel(self._players.sessions_of(name), reason)
        return f"Give this to {name} alone, for `warpgarden secret set ADDRESS --name {name}`:\n{secret}"

    async def _store_ban(self, ban: Ban) -> str:
        return await self._unsaved.write(("ban", ban.who), partial(self._store.ban, ban))

    def _expel(self, players: Iterable[Player], reason: Refused) -> None:
        for player in list(players):
            self._sessions.expel(player, reason)
