"""Who a name belongs to, and whether they may come in."""

import asyncio
import hashlib
import hmac
import secrets
import time

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.rate_limits import TokenBuckets
from warpgarden_shared.protocol.requests import player_name
from warpgarden_shared.text import CONSOLE_NAME, name_key

from ..config import WorldConfig
from ..ip_addresses import household
from ..store.players import Account, PlayerStore
from .bans import Bans


class Accounts:
    def __init__(self, config: WorldConfig, roster: PlayerStore, bans: Bans, console_secret: str) -> None:
        self._config, self._roster, self._bans = config, roster, bans
        self._console = Account(CONSOLE_NAME, _hashed(console_secret), admin=True)
        self._new_names = TokenBuckets(config.limits.new_names_per_hour / 3600, config.limits.new_names_per_hour)

    def is_console(self, secret: str) -> bool:
        return hmac.compare_digest(self._console.secret_hash, _hashed(secret))

    async def log_in(self, name: str, secret: str, address: str) -> Account:
        """The account of a name, which its first user claims."""
        name, roster = player_name(name), self._roster
        account = self._console if name_key(name) == CONSOLE_NAME else await asyncio.to_thread(roster.account, name)
        if account:
            self._bans.check_name(account.name)
        needs_invitation = self._config.invite_only and not (account and account.admin)
        if (needs_invitation or not account) and not await asyncio.to_thread(roster.is_invited, name):
            if needs_invitation:
                raise Refused("forbidden", "This world is by invitation.", f"Ask its host to /invite {name}.")
            self._bans.check_newcomer(address)
            self._count_new_name(address)
        if account is None or account.coins is None:
            account = await asyncio.to_thread(roster.claim, name, _hashed(secret), self._config.coins.start)
        if not hmac.compare_digest(account.secret_hash, _hashed(secret)):
            remedy = "Choose another name or, if it is yours, see `warpgarden secret --help`."
            raise Refused("name_taken", f"The name {name} is taken in this world.", remedy)
        return account

    async def named(self, name: str) -> Account:
        account = await asyncio.to_thread(self._roster.account, name)
        if account is None:
            raise Refused("not_found", f"Nobody called {name!r} has joined this world.", "Have them join first.")
        return account

    async def reset_secret(self, name: str) -> str:
        """A new secret is made here, so that the name is never free for a stranger to claim."""
        secret = secrets.token_hex(20)
        await asyncio.to_thread(self._roster.set_secret, name, _hashed(secret))
        return secret

    def _count_new_name(self, address: str) -> None:
        limits = self._config.limits
        if limits.per_address and not self._new_names.take(household(address), time.monotonic()):
            most = limits.new_names_per_hour
            raise Refused("limit", f"This world takes {most} new names an hour from one address.", "Try again later.")


def _hashed(secret: str) -> bytes:
    # A secret is long and random, so a slow, salted hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).digest()
