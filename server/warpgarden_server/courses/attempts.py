"""Attempts at courses. Each has a private copy, which its party enters together, and is timed in ticks."""

import asyncio
from dataclasses import dataclass, field, replace
from itertools import count
from types import NoneType

from warpgarden_shared.core.step import TICK
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import (
    GHOST_TICKS,
    MAX_GHOST_ROWS,
    MAX_PARTY,
    REWARD,
    Attempt,
    copy_name,
    is_copy,
    start_of,
    time_text,
    top_of,
)
from warpgarden_shared.geometry import Vec, levelled
from warpgarden_shared.movement.body import Body, standing
from warpgarden_shared.protocol.notifications import Ghost
from warpgarden_shared.protocol.results import Party

from ..clock import Clock
from ..faults import report
from ..gameplay.teleports import Teleports
from ..mechanisms.touches import Touches
from ..players.avatar import Avatar
from ..players.chat import ChatRoom
from ..players.player import Player
from ..players.registry import Players
from ..portals.guns import Guns
from ..store.courses import CourseStore, Outcome
from ..zones.channel import KeeperChannel
from ..zones.keeper_requests import OpenCopy, PayOut, SetAttempt
from ..zones.live_zone import LiveZone
from ..zones.registry import Zones
from ..zones.spots import find_spot
from .publishing import Offer, Publishing

MAX_COPIES = 128


@dataclass(eq=False)
class _Run:
    copy: str
    offer: Offer
    started: int  # a tick
    steps_run: dict[Player, int]  # by each of the party, at the start
    invited: set[str]
    arrived: set[str] = field(default_factory=set)
    is_timed: bool = True
    ticks: int | None = None  # once it is over
    rows: list[bytes] = field(default_factory=list)  # of the first of the party, for a ghost


class Attempts:
    def __init__(
        self,
        zones: Zones,
        channel: KeeperChannel,
        players: Players,
        chat: ChatRoom,
        teleports: Teleports,
        guns: Guns,
        touches: Touches,
        publishing: Publishing,
        store: CourseStore,
        clock: Clock,
    ) -> None:
        self._zones, self._channel, self._players, self._chat = zones, channel, players, chat
        self._teleports, self._guns, self._publishing = teleports, guns, publishing
        self._store, self._clock = store, clock
        self._runs: dict[Player, _Run] = {}
        self._opening = 0  # copies that are being made
        self._numbers = count(1)
        self._recording: set[asyncio.Task[None]] = set()
        teleports.on_send.append(self._note_teleport)
        players.on_leave.append(self._leave)
        touches.on_finish.append(self._arrive)

    async def play(self, player: Player, zone: str, friend: Player | None = None) -> str:
        """With a friend who has asked for that, both start anew in one copy. Any other friend is asked."""
        player.require_avatar()
        theirs, own = self._runs.get(friend) if friend else None, self._runs.get(player)
        if theirs and theirs.offer.version.zone.name == zone and player.name in theirs.invited:
            if len(theirs.steps_run) >= MAX_PARTY:
                raise Refused("limit", f"A party has at most {MAX_PARTY} players.")
            await self._start(theirs.offer, [*theirs.steps_run, player], theirs.invited - {player.name})
            return f"You are playing “{theirs.offer.title}” together."
        if not (friend and own and own.offer.version.zone.name == zone):
            own = await self._start(await self._publishing.offer(player, zone), [player], set())
        if friend is None:
            return f"You are {'playing' if own.offer.published else 'testing'} “{own.offer.title}”."
        own.invited.add(friend.name)
        self._chat.mention(
            player, f"{player.name} asks you to play “{own.offer.title}”: /play {zone} {player.name}", friend.name
        )
        return f"You have asked {friend.name}. When they come, you start anew together."

    async def restart(self, player: Player) -> str:
        run = self._run_of(player)
        name = run.offer.version.zone.name
        # Alone in a published course, they get its latest times and ghost.
        is_kept = len(run.steps_run) > 1 or run.offer.published is None
        offer = run.offer if is_kept else await self._publishing.offer(player, name)
        await self._start(offer, list(run.steps_run), run.invited)
        return ""

    def came_from(self, player: Player) -> Body:
        self._run_of(player)
        body = player.require_avatar().came_from
        assert body
        return body

    def parties(self, player: Player) -> list[Party]:
        runs = (run for run in dict.fromkeys(self._runs.values()) if player.name in run.invited)
        leaders = ((next(iter(run.steps_run)), run.offer) for run in runs)
        return [
            Party(leader.name, offer.version.zone.name, offer.title)
            for leader, offer in leaders
            if not self._chat.has_blocked(player, leader.name)
        ]

    def tick(self) -> None:
        for run in dict.fromkeys(self._runs.values()):
            is_due = self._clock.ticks - run.started >= len(run.rows) * GHOST_TICKS
            if is_due and run.ticks is None and len(run.rows) < MAX_GHOST_ROWS:
                run.rows.append(next(iter(run.steps_run)).require_avatar().mover.entity.row)

    async def finish_recording(self) -> None:
        await asyncio.gather(*self._recording)

    def _run_of(self, player: Player) -> _Run:
        if player not in self._runs:
            raise Refused("invalid", "You are not playing a course.", "/play one first.")
        return self._runs[player]

    async def _start(self, offer: Offer, party: list[Player], invited: set[str]) -> _Run:
        before = {player: self._runs.get(player) for player in party}
        others = {run for player, run in self._runs.items() if player not in party}
        if len(others) + self._opening >= MAX_COPIES:
            raise Refused("limit", f"{MAX_COPIES} courses are being played, which is the most.", "Try again soon.")
        self._opening += 1
        try:
            live = await self._open_copy(offer)
            with live.kept_loaded():
                bodies = await _starting_bodies(live, party)
        finally:
            self._opening -= 1
        # Meanwhile someone may have left, or gone elsewhere.
        coming = {it: body for it, body in bodies.items() if it.present and self._runs.get(it) is before[it]}
        if not coming:
            raise Refused("blocked", "The attempt was started anew meanwhile.")
        for earlier in filter(None, (before[player] for player in coming)):
            earlier.ticks = earlier.ticks or 0  # or the leaving of one would finish it for the others
        for player, body in coming.items():
            avatar = player.require_avatar()
            avatar.came_from = avatar.came_from if is_copy(player.zone) else avatar.body
            self._guns.clear(player.name)
            self._teleports.send(player, body)
        steps_run = {player: player.require_avatar().mover.steps_run for player in coming}
        run = _Run(live.name, offer, self._clock.ticks, steps_run, invited)
        run.rows.append(next(iter(coming)).require_avatar().mover.entity.row)
        self._runs |= dict.fromkeys(coming, run)
        self._publishing.count_play(offer)
        self._show(run)
        return run

    async def _open_copy(self, offer: Offer) -> LiveZone:
        name = copy_name(next(self._numbers), offer.version.zone.name)
        course, ghost = offer.published, None
        if course and course.best and course.ghost:
            ghost = Ghost(name, course.best.name, course.ghost)
        with self._zones.copying(name, zone := offer.version.zone):
            await self._channel.ask(name, OpenCopy(zone.shape, zone.cone, tuple(zone.items.values()), ghost), NoneType)  # type: ignore[arg-type]
        return await self._zones.open(name)

    def _note_teleport(self, player: Player, body: Body) -> None:
        if run := self._runs.get(player):
            if body.zone != run.copy:
                self._leave(player)
            elif run.is_timed and run.ticks is None:
                run.is_timed = False
                self._show(run)

    def _leave(self, player: Player) -> None:
        if (run := self._runs.pop(player, None)) is None:
            return
        del run.steps_run[player]
        self._guns.clear(player.name)
        if not run.steps_run:
            self._zones.unload_soon(run.copy)
        elif run.ticks is None:
            run.is_timed = run.is_timed and player.name in run.arrived  # or a friend could help, and then vanish
            self._check_all_arrived(run)

    def _arrive(self, avatar: Avatar) -> None:
        player = self._players.find(avatar.name)
        if player and (run := self._runs.get(player)) and run.ticks is None and player.name not in run.arrived:
            run.arrived.add(player.name)
            self._check_all_arrived(run)

    def _check_all_arrived(self, run: _Run) -> None:
        if any(player.name not in run.arrived for player in run.steps_run):
            self._show(run)
            return
        # Steps can be saved up and spent at once, so they count too.
        steps = (player.require_avatar().mover.steps_run - first for player, first in run.steps_run.items())
        run.ticks = max(self._clock.ticks - run.started, *steps, 1)
        self._recording.add(task := asyncio.create_task(self._record(run, run.ticks, list(run.steps_run))))
        task.add_done_callback(self._recording.discard)

    async def _record(self, run: _Run, ticks: int, party: list[Player]) -> None:
        """The attempt shows as finished only once its time is stored."""
        outcome, note = Outcome(), "" if run.is_timed else " It earns no time, since someone left or was teleported."
        try:
            if run.is_timed:
                for player in party:
                    self._publishing.note_finish(player.name, run.offer)
                note = "" if run.offer.published else " Now it can be published."
            if run.is_timed and run.offer.published:
                zone, fingerprint = run.offer.version.zone.name, run.offer.version.fingerprint
                names, paying = [it.name for it in party], [it.name for it in party if it.pays]
                arguments = zone, fingerprint, names, ticks, b"".join(run.rows), paying
                outcome = await asyncio.to_thread(self._store.record, *arguments)
        except Refused as refusal:
            note = f" The time could not be stored. {refusal}"
        except Exception as failure:
            report("Attempts.record", failure, run.copy)
        if outcome.paid:
            self._channel.tell(run.copy, PayOut(*outcome.paid))
        for player in party:
            praise = (
                " That is the record!"
                if outcome.is_record
                else " That is your best." * (player.name in outcome.improved)
            )
            coins = f" You get {REWARD} coins." * bool(outcome.paid and player.name in outcome.paid.balances)
            self._chat.tell(
                player, f"You finished “{run.offer.title}” in {time_text(ticks * TICK)}.{praise}{coins}{note}"
            )
        self._show(run, finished=True)

    def _show(self, run: _Run, *, finished: bool = False) -> None:
        offer, party = run.offer, tuple(player.name for player in run.steps_run)
        if party:
            attempt = Attempt(
                offer.version.zone.name,
                offer.title,
                (run.ticks or self._clock.ticks - run.started) * TICK,
                finished,
                run.is_timed,
                offer.published is None,
                party,
                tuple(name for name in party if name in run.arrived),
                offer.published.best.seconds if offer.published and offer.published.best else None,
            )
            self._channel.tell(run.copy, SetAttempt(attempt))


async def _starting_bodies(live: LiveZone, party: list[Player]) -> dict[Player, Body]:
    """On the start or beside it, each turned so that they look the way that it faces."""
    zone, bodies, taken = live.zone, {}, list[Vec]()
    start = start_of(zone)
    if start is None:  # its kind has gone from the catalogue
        raise Refused("invalid", "That course has lost its start.")
    for player in party:
        taken.append(feet := await find_spot(live, top_of(zone, start), taken))
        body = standing(zone, feet)
        bodies[player] = replace(body, frame=levelled(start.pose.rotation, body.up))
    return bodies
