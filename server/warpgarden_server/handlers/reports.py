"""Reporting a player to the admins, who get it as a letter."""

import asyncio
import time

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.mail import checked_text
from warpgarden_shared.gameplay.places import REPORTS_AT_ONCE, SECONDS_BETWEEN_REPORTS
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.rate_limits import TokenBuckets

from ..audit import AuditLog
from ..mail.post import Post
from ..players.accounts import Accounts
from ..players.player import Player
from ..store.players import PlayerStore
from .dispatch import handles


class ReportHandler:
    def __init__(self, post: Post, accounts: Accounts, store: PlayerStore, audit: AuditLog) -> None:
        self._post, self._accounts, self._store, self._audit = post, accounts, store, audit
        self._reported = TokenBuckets(1 / SECONDS_BETWEEN_REPORTS, REPORTS_AT_ONCE)

    @handles(requests.Report)
    async def report(self, player: Player, request: requests.Report) -> str:
        """Someone who is muted may report too. An admin is not shown a report about themselves."""
        name, text = (await self._accounts.other_than(player, request.name)).name, checked_text(request.text)
        if not self._reported.take(player.name, time.monotonic()):
            minutes = SECONDS_BETWEEN_REPORTS // 60
            cause = f"You may make {REPORTS_AT_ONCE} reports at once, and then one in {minutes} minutes."
            raise Refused("limit", cause, "You can block them meanwhile.")
        self._audit.write(f"{player.name}: reported {name}: {text}")
        admins = await asyncio.to_thread(self._store.flagged, "admin") - {name}
        await self._post.leave_report(player, admins, f"Report about {name}: {text}")
        if admins:
            return f"The admins have your report about {name}."
        return f"No admin can take it, so your report about {name} is in the host's log."
