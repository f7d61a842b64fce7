"""Who a name belongs to, and whether they may come in."""

import asyncio
import hashlib
import hmac
import secrets
import time
from collections import defaultdict
from typing import Any

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.rate_limits import TokenBuckets
from warpgarden_shared.text import CONSOLE_NAME, name_key

from ..config import WorldConfig
from ..ip_addresses import household
from ..store.players import Account, PlayerStore
from .bans import Bans
from .last_position import LastPositions
from .player import Player, PlayerRole


class Accounts:
    def __init__(
        self, config: WorldConfig, store: PlayerStore, bans: Bans, positions: LastPositions, console_secret: str
    ) -> None:
        self._config, self._store, self._bans, self._positions = config, store, bans, positions
        self.invite_only = config.invite_only
        # What admins have decided since the start, by name key. It counts over what a login has read from the store,
        # which may be from before the decision, or may not have been able to take it.
        self._decided: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        self._invitations: dict[str, bool] = {}
        self._console = Account(CONSOLE_NAME, _hashed(console_secret), admin=True)
        self._new_names = TokenBuckets(config.limits.new_names_per_hour / 3600, config.limits.new_names_per_hour)

    def is_console_secret(self, secret: str) -> bool:
        return has_secret(self._console, secret)

    async def find(self, name: str) -> Account | None:
        """The account that a login with that name means."""
        if name_key(name) == CONSOLE_NAME:
            return self._console
        account = await asyncio.to_thread(self._store.account, name)
        return account and self.current(account)

    def current(self, account: Account) -> Account:
        decided = self._decided.get(name_key(account.name))
        return account._replace(**decided) if decided else account

    def decide(self, name: str, **fields: object) -> None:
        """Change some fields of an account, in memory. The caller stores them."""
        self._decided[name_key(name)].update(fields)

    def decide_invitation(self, name: str, invited: bool) -> None:
        self._invitations[name_key(name)] = invited

    async def authenticate(self, name: str, known: Account | None, secret: str, address: str) -> Account:
        """The account of a name, given what `find` found. The first to use a name claims it."""
        if known:
            self._bans.check_name(known.name)
        needs_invitation = self.invite_only and not (known and known.admin)
        if (needs_invitation or not known) and not await self._is_invited(name):
            if needs_invitation:
                raise _not_invited(name)
            self._bans.check_newcomer(address)
            self._count_new_name(address)
        if (account := known) is None or account.coins is None:
            account = await asyncio.to_thread(self._store.claim, name, _hashed(secret), self._config.coins.start)
        _check_secret(account := self.current(account), secret)
        return account

    async def finish(self, known: Account, secret: str, address: str) -> tuple[Account, PlayerRole, set[str]]:
        """The last step of a login: the account as it is now, its role, and whom it blocks.

        The caller must not await before the player has joined, or an admin's decision could slip between.
        """
        if known is self._console:
            return known, PlayerRole.CONSOLE, set()
        name, store = known.name, self._store
        stored, invited, blocked = await asyncio.to_thread(
            lambda: (store.account(name), store.is_invited(name), store.blocked_by(name))
        )
        _check_secret(account := self.current(stored or known), secret)
        self._bans.check_address(address)
        self._bans.check_name(name)
        if self.invite_only and not (account.admin or self._invitations.get(name_key(name), invited)):
            raise _not_invited(name)
        self._positions.note_address(account, address)
        return account, PlayerRole.ADMIN if account.admin else PlayerRole.PLAYER, set(blocked)

    def address_of(self, account: Account) -> str | None:
        return self._positions.address_of(account)

    async def named(self, name: str) -> Account:
        """The account of a player whom a slash command names."""
        account = await asyncio.to_thread(self._store.account, name)
        if account is None:
            raise Refused("not_found", f"Nobody called {name!r} has joined this world.", "Have them join first.")
        return self.current(account)

    async def other_than(self, player: Player, name: str) -> Account:
        account = await self.named(name)
        if account.name == player.name:
            raise Refused("invalid", "That is you.", "Name someone else.")
        return account

    async def reset_secret(self, name: str) -> str:
        """A new secret is made here, so that the name is never free for a stranger to claim."""
        secret = secrets.token_hex(20)
        await asyncio.to_thread(self._store.set_secret, name, _hashed(secret))
        self.decide(name, secret_hash=_hashed(secret))
        return secret

    async def _is_invited(self, name: str) -> bool:
        stored = await asyncio.to_thread(self._store.is_invited, name)
        return self._invitations.get(name_key(name), stored)

    def _count_new_name(self, address: str) -> None:
        limits = self._config.limits
        if limits.per_address and not self._new_names.take(household(address), time.monotonic()):
            cause = f"This world takes {limits.new_names_per_hour} new names an hour from one address."
            raise Refused("limit", cause, "Try again later.")


def _not_invited(name: str) -> Refused:
    return Refused("forbidden", "This world is by invitation.", f"Ask its host to invite {name}.")


def has_secret(account: Account, secret: str) -> bool:
    return hmac.compare_digest(account.secret_hash, _hashed(secret))


def _check_secret(account: Account, secret: str) -> None:
    if not has_secret(account, secret):
        remedy = "Choose another name or, if it is yours, see `warpgarden secret --help`."
        raise Refused("name_taken", f"The name {account.name} is taken in this world.", remedy)


def _hashed(secret: str) -> bytes:
    # A secret is long and random, so a slow, salted hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).digest()
