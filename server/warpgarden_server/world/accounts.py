"""Who a name belongs to."""

import asyncio
import hashlib
import hmac

from warpgarden_shared.protocol import player_name
from warpgarden_shared.refusal import Refused
from warpgarden_shared.text import CONSOLE_NAME, name_key

from ..store.database import Account, Database


class Accounts:
    def __init__(self, database: Database, console_secret: str, starting_coins: int) -> None:
        self._database, self._starting_coins = database, starting_coins
        self._console = Account(CONSOLE_NAME, _hashed(console_secret), admin=True)

    async def log_in(self, name: str, secret: str) -> Account:
        """The account of a name, which its first user claims."""
        name = player_name(name)
        account = self._console
        if name_key(name) != CONSOLE_NAME:
            account = await asyncio.to_thread(self._database.claim, name, _hashed(secret), self._starting_coins)
        if not hmac.compare_digest(account.secret_hash, _hashed(secret)):
            raise Refused("name_taken", f"The name {name} is taken in this world. Choose another name.")
        return account

    async def named(self, name: str) -> Account:
        account = await asyncio.to_thread(self._database.account, name)
        if account is None:
            raise Refused("not_found", f"Nobody called {name!r} has joined this world. Have them join first.")
        return account

    async def make_admin(self, name: str) -> Account:
        account = await self.named(name)
        await asyncio.to_thread(self._database.make_admin, name)
        return account


def _hashed(secret: str) -> bytes:
    # A secret is long and random, so a slow, salted hash would add nothing.
    return hashlib.sha256(secret.encode()).digest()
