"""The slash command that starts and stops hide-and-seek."""

from itertools import chain
from typing import NamedTuple

from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.gameplay.hide_and_seek import hosts_rounds
from warpgarden_shared.zones.player_zones import owner_of

from ...keeper_channel.channel import KeeperChannel
from ...keeper_channel.keeper_requests import AvatarState, StartRound, StopRound
from ...messaging.nodes import Nodes
from ...players.chat import ChatRoom
from ...players.player import Player
from ...players.registry import Players
from ...players.roster import Roster
from ...zones.avatars import state_of
from ...zones.names import ZoneNames
from ...zones.registry import Zones


class ListSeekPlayers(NamedTuple):
    zone: str


class SeekPlayer(NamedTuple):
    login: int
    builder: Builder
    state: AvatarState


class SeekCommand:
    def __init__(
        self,
        players: Players,
        roster: Roster,
        chat: ChatRoom,
        zones: Zones,
        names: ZoneNames,
        channel: KeeperChannel,
        nodes: Nodes,
    ) -> None:
        self._players, self._chat, self._zones, self._names, self._channel = players, chat, zones, names, channel
        self._roster, self._nodes = roster, nodes
        nodes.serve(ListSeekPlayers, self._list_own)

    async def seek(self, player: Player, word: str = "") -> str:
        if (word := word.lower()) not in ("", "next", "stop"):
            raise Refused("invalid", "Usage: /seek [next|stop]")
        is_place = owner_of(player.zone) and not is_copy(player.zone)
        if player.avatar is None or not (is_place or player.zone in self._names.dark):
            remedy = "Take a friend home" + "".join(f", or /visit {it} together" for it in self._names.dark[:1]) + "."
            raise Refused("invalid", "Hide-and-seek is for players in a dark zone, or in a place of yours.", remedy)
        return self._stop(player) if word == "stop" else await self._start(player, takes_turns=word == "next")

    async def _start(self, player: Player, *, takes_turns: bool) -> str:
        live = self._zones.live(player.zone)
        here = await self._players_in(live.name)
        if (caller := next((it for it in here if it.state.name == player.name), None)) is None:
            raise Refused("invalid", f"You have left {live.name}.")
        if live.name not in self._names.dark:
            # Once a host has begun, any guest may call the next round, for as long as a host is there.
            callers = here if takes_turns and live.round.next_seeker else [caller]
            if not any(hosts_rounds(live.zone, it.builder) for it in callers):
                raise Refused("forbidden", f"Only {owner_of(live.name)} and those whom they trust start a game here.")
        seeker = next((it for it in here if takes_turns and it.state.name == live.round.next_seeker), caller)
        # From the seeker on, so that the turn goes round everyone while nobody is found.
        at = here.index(seeker)
        hiders = tuple(it.state for it in here[at + 1 :] + here[:at])
        briefing = await self._channel.ask(live.name, StartRound(seeker.state, hiders), str)
        if seeker is caller:
            return briefing
        self._chat.tell_named(seeker.state.name, briefing)
        return ""

    async def _players_in(self, zone: str) -> list[SeekPlayer]:
        """In the order in which they logged in."""
        nodes = {it.node for it in self._roster.in_zone(zone)}
        answers = await self._nodes.call_each(nodes, ListSeekPlayers(zone), tuple[SeekPlayer, ...])
        return sorted(chain(*answers), key=lambda it: it.login)

    async def _list_own(self, request: ListSeekPlayers, sender: int) -> tuple[SeekPlayer, ...]:
        here = self._players.in_zone(request.zone)
        return tuple(SeekPlayer(it.login, it.builder, state_of(it.avatar)) for it in here if it.avatar)

    def _stop(self, player: Player) -> str:
        live = self._zones.live(player.zone)
        if live.round.seeker is None:
            raise Refused("invalid", "No round is on here.")
        if not live.round.may_stop(live.zone, player.builder):
            raise Refused("forbidden", "Only the seeker, or a host of this place, can stop the round.")
        self._channel.tell(live.name, StopRound(player.name))
        return ""
