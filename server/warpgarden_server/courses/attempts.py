"""This node's players' attempts at courses: going in, telling the run's owner how they get on, and coming out."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from types import NoneType

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import is_copy, original_of
from warpgarden_shared.movement.body import Body, standing
from warpgarden_shared.protocol.results import Party

from ..gameplay.teleports import Teleports
from ..mechanisms.touches import Touches
from ..messaging.nodes import Nodes
from ..places.privacy import Privacy
from ..players.avatar import Avatar
from ..players.chat import ChatRoom
from ..players.player import Player
from ..players.registry import Players
from ..portals.guns import Guns
from ..zones.registry import Zones
from ..zones.spots import arrival, find_spot
from .messages import (
    EnterCopy,
    InviteToRun,
    JoinRun,
    LoadCopy,
    OpenParty,
    Restart,
    RestartRun,
    Runner,
    RunnerArrived,
    RunnerLeft,
    RunnerTeleported,
)
from .publishing import Publishing
from .runs import Runs

RETRY_SECONDS = 0.25  # while there is nowhere to go back to, since the store or a node is away


@dataclass
class _Entry:
    """One of this node's players in a run."""

    copy: str
    owner: int  # the node that owns the run
    title: str
    steps_run: int  # at the start
    has_arrived: bool = False


class Attempts:
    def __init__(
        self,
        runs: Runs,
        publishing: Publishing,
        zones: Zones,
        privacy: Privacy,
        players: Players,
        chat: ChatRoom,
        teleports: Teleports,
        guns: Guns,
        touches: Touches,
        nodes: Nodes,
        spawn: str,
    ) -> None:
        self._runs, self._publishing, self._zones, self._privacy = runs, publishing, zones, privacy
        self._players, self._chat, self._teleports, self._guns = players, chat, teleports, guns
        self._nodes, self._spawn = nodes, spawn
        self._entries: dict[Player, _Entry] = {}
        self._parties: dict[str, tuple[OpenParty, int]] = {}  # by copy, each with its owner
        self._returning: set[asyncio.Task[None]] = set()
        teleports.on_send.append(self._note_teleport)
        players.on_leave.append(self._leave)
        touches.on_finish.append(self._arrive)
        nodes.serve(LoadCopy, self._load)
        nodes.serve(EnterCopy, self._enter)
        nodes.on(OpenParty, self._note_party)
        nodes.on_gone.append(self._forget_node)

    async def play(self, player: Player, zone: str, friend: str | None = None) -> str:
        """With a friend who has asked for that, both start anew in one copy. Any other friend is asked."""
        player.require_avatar()
        for party, owner in self._parties.values():
            if friend in party.party and original_of(party.copy) == zone and player.name in party.invited:
                await self._nodes.call(owner, JoinRun(party.copy, self._runner(player)), NoneType)
                return f"You are playing “{party.title}” together."
        if not (friend and original_of(self._runner(player).copy or "") == zone):
            offer = await self._publishing.offer(player, zone)
            await self._runs.start(offer, [self._runner(player)], set())
        if friend is None:
            return f"You are {'playing' if offer.published else 'testing'} “{offer.title}”."
        entry = self._entry_of(player)
        await self._nodes.call(entry.owner, InviteToRun(entry.copy, friend), NoneType)
        self._chat.mention(
            player, f"{player.name} asks you to play “{entry.title}”: /play {zone} {player.name}", friend
        )
        return f"You have asked {friend}. When they come, you start anew together."

    async def restart(self, player: Player) -> str:
        entry = self._entry_of(player)
        is_done, invited = await self._nodes.call(entry.owner, RestartRun(entry.copy), Restart)
        if not is_done:
            offer = await self._publishing.offer(player, original_of(entry.copy))
            await self._runs.start(offer, [self._runner(player)], set(invited))
        return ""

    async def give_up(self, player: Player) -> None:
        self._entry_of(player)
        self._teleports.send(player, await self._way_back(player))

    def parties(self, player: Player) -> list[Party]:
        return [
            Party(it.party[0], original_of(it.copy), it.title)
            for it, _ in self._parties.values()
            if player.name in it.invited and not self._chat.has_blocked(player, it.party[0])
        ]

    def close(self) -> None:
        for task in self._returning:
            task.cancel()

    def _entry_of(self, player: Player) -> _Entry:
        if player not in self._entries:
            raise Refused("invalid", "You are not playing a course.", "/play one first.")
        return self._entries[player]

    def _runner(self, player: Player) -> Runner:
        entry = self._entries.get(player)
        return Runner(player.name, self._nodes.id, player.pays, entry.copy if entry else None)

    async def _way_back(self, player: Player) -> Body:
        """To where they stood, unless that has been closed or deleted since."""
        was = player.require_avatar().came_from
        assert was
        with suppress(Refused):
            if self._privacy.admits((live := await self._zones.open(was.zone)).zone, player.builder):
                return standing(live.zone, await find_spot(live, was.position, firm=True), was)
        return await arrival(await self._zones.open(self._spawn))

    async def _load(self, request: LoadCopy, sender: int) -> None:
        await self._zones.open(request.copy)

    async def _enter(self, request: EnterCopy, sender: int) -> None:
        runner, body, title = request
        if (player := self._players.find(runner.name)) is None or self._runner(player).copy != runner.copy:
            raise Refused("blocked", f"{runner.name} has gone elsewhere.")
        avatar = player.require_avatar()
        avatar.came_from = avatar.came_from if is_copy(player.zone) else avatar.body
        self._guns.clear(player.name)
        self._teleports.send(player, body)
        self._entries[player] = _Entry(body.zone, sender, title, avatar.mover.steps_run)

    def _note_party(self, party: OpenParty, sender: int) -> None:
        if party.invited:
            self._parties[party.copy] = party, sender
        else:
            self._parties.pop(party.copy, None)

    def _note_teleport(self, player: Player, body: Body) -> None:
        if entry := self._entries.get(player):
            if body.zone == entry.copy:
                self._nodes.send(entry.owner, RunnerTeleported(entry.copy))
            else:
                self._leave(player)

    def _leave(self, player: Player) -> None:
        if entry := self._entries.pop(player, None):
            self._guns.clear(player.name)
            self._zones.unload_soon(entry.copy)
            self._nodes.send(entry.owner, RunnerLeft(entry.copy, player.name))

    def _arrive(self, avatar: Avatar) -> None:
        if (
            (player := self._players.find(avatar.name))
            and (entry := self._entries.get(player))
            and not entry.has_arrived
        ):
            entry.has_arrived, steps = True, avatar.mover.steps_run - entry.steps_run
            self._nodes.send(entry.owner, RunnerArrived(entry.copy, player.name, steps))

    def _forget_node(self, node: int) -> None:
        self._parties = {copy: it for copy, it in self._parties.items() if it[1] != node}
        for player, entry in self._entries.items():
            if entry.owner == node:
                self._returning.add(task := asyncio.create_task(self._put_back(player, entry)))
                task.add_done_callback(self._returning.discard)

    async def _put_back(self, player: Player, entry: _Entry) -> None:
        while self._entries.get(player) is entry:
            try:
                body = await self._way_back(player)
                if self._entries.get(player) is entry:
                    self._teleports.send(player, body)
                    self._chat.tell(
                        player, f"The server that ran “{entry.title}” has stopped, which ends your attempt."
                    )
            except Refused:
                await asyncio.sleep(RETRY_SECONDS)
