"""Who a name belongs to, and whether they may come in."""

import asyncio
import hashlib
import hmac
import secrets
import time

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.rate_limits import TokenBuckets
from warpgarden_shared.text import CONSOLE_NAME, name_key

from ..config import WorldConfig
from ..ip_addresses import household
from ..store.decisions import Decision
from ..store.players import Account, PlayerStore
from .bans import Bans
from .decisions import Decisions
from .last_position import LastPositions
from .player import Player, PlayerRole


class Accounts:
    def __init__(
        self,
        config: WorldConfig,
        store: PlayerStore,
        decisions: Decisions,
        bans: Bans,
        positions: LastPositions,
        console_secret: str,
    ) -> None:
        self._config, self._store, self._bans, self._positions = config, store, bans, positions
        self._decisions, self.invite_only = decisions, config.invite_only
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
        """With what admins have decided since it was read."""
        if admin := self._decisions.find("admin", account.name):
            account = account._replace(admin=admin.holds)
        if muted := self._decisions.find("muted", account.name):
            account = account._replace(muted=muted.holds)
        if secret := self._decisions.find("secret", account.name):
            account = account._replace(secret_hash=bytes.fromhex(secret.detail))
        return account

    async def authenticate(self, name: str, known: Account | None, secret: str, address: str) -> Account:
        """The account of a name, given what `find` found. The first to use a name claims it."""
        if known:
            self._bans.check_name(known.name)
        store, needs_invitation = self._store, self.invite_only and not (known and known.admin)
        if (needs_invitation or not known) and not self._is_invited(
            name, await asyncio.to_thread(store.is_invited, name)
        ):
            if needs_invitation:
                raise _not_invited(name)
            self._bans.check_newcomer(address)
            self._count_new_name(address)
        if (account := known) is None or account.coins is None:
            account = await asyncio.to_thread(store.claim, name, _hashed(secret), self._config.coins.start)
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
        if self.invite_only and not (account.admin or self._is_invited(name, invited)):
            raise _not_invited(name)
        self._positions.note_address(account, address)
        return account, PlayerRole.ADMIN if account.admin else PlayerRole.PLAYER, set(blocked)

    async def address_of(self, account: Account) -> str | None:
        return await self._positions.address_of(account)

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
        await self._decisions.make(Decision("secret", name, detail=_hashed(secret).hex()))
        return secret

    def _is_invited(self, name: str, stored: bool) -> bool:
        decision = self._decisions.find("invited", name_key(name))
        return decision.holds if decision else stored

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
