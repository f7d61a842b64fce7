"""Reading a slash command, checking who may run it, and running it."""

import re
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.rate_limits import Budget
from warpgarden_shared.protocol.requests import Slash
from warpgarden_shared.protocol.results import SlashHelp
from warpgarden_shared.text import split_slash

from ...audit import AuditLog
from ...players.player import Player
from ..dispatch import handles


class SlashCommand(NamedTuple):
    """In `usage`, words in brackets are optional, all or none, and a last word with dots takes the rest of the line."""

    usage: str
    summary: str
    handler: Callable[..., Awaitable[str]]  # takes the player, and one word for each in `usage`
    admin: bool = False
    budget: Budget = "commands"
    audited: bool = False  # when an admin runs it; those for admins always are

    @property
    def name(self) -> str:
        return split_slash(self.usage)[0]


class SlashRunner:
    def __init__(self, commands: Iterable[SlashCommand], zones: Iterable[str], audit: AuditLog) -> None:
        help = SlashCommand("/help", "list the commands and the zones", self._help)
        self.commands = {command.name: command for command in (help, *commands)}
        self._zones, self._audit = tuple(zones), audit

    def listing(self) -> tuple[SlashHelp, ...]:
        return tuple(
            SlashHelp(usage=it.usage, summary=it.summary, admin=it.admin, budget=it.budget)
            for it in self.commands.values()
        )

    def budget_of(self, line: str) -> Budget:
        command = self.commands.get(split_slash(line)[0])
        return command.budget if command else "commands"

    @handles(Slash)
    async def run(self, player: Player, request: Slash) -> str:
        name, rest = split_slash(request.line)
        command = self.commands.get(name)
        if command is None:
            raise Refused("not_found", f"There is no command /{name}.", "/help lists them.")
        if command.admin and not player.admin:
            raise Refused("forbidden", f"Only admins may use /{name}.")
        least, most = (len(usage.split()) - 1 for usage in (re.sub(r"\[.*]", "", command.usage), command.usage))
        words = rest.split(maxsplit=most - 1 if "..." in command.usage else -1)
        if len(words) not in (least, most):
            raise Refused("invalid", f"Usage: {command.usage}")
        is_audited = player.admin and (command.admin or command.audited)  # before, since /deop may end that
        reply = await command.handler(player, *words)
        if is_audited:
            self._audit.write(f"{player.name}: /{' '.join([name, *words])}")
        return reply

    async def _help(self, player: Player) -> str:
        """Everyone's commands come last, since the end of a long reply is what stays on a screen."""
        lines = []
        for heading, admin in (("For admins:", True), ("For everyone:", False)):
            if player.admin or not admin:
                lines += [heading] * player.admin
                lines += (f"{it.usage}: {it.summary}" for it in self.commands.values() if it.admin == admin)
        return "\n".join([*lines, f"Zones: {', '.join(self._zones)}"])
