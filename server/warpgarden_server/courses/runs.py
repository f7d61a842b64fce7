"""Runs of courses. Each has a private copy, which its party enters together, and is timed in ticks.

The node that opens a copy keeps it, and owns its run and its clock. The party's players may be on any nodes.
"""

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
    start_of,
    time_text,
    top_of,
)
from warpgarden_shared.geometry import Vec, levelled
from warpgarden_shared.movement.body import Body, standing
from warpgarden_shared.protocol.notifications import Ghost

from ..faults import report
from ..keeper_channel.channel import KeeperChannel
from ..keeper_channel.keeper_requests import OpenCopy, PayOut, SetAttempt
from ..messaging.nodes import Nodes
from ..players.chat import ChatRoom
from ..store.courses import CourseStore, Outcome
from ..zones.live_zone import LiveZone
from ..zones.registry import Zones
from ..zones.spots import find_spot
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
from .publishing import Offer, Publishing

MAX_COPIES = 128  # on one node
NUMBERS_PER_NODE = 10**6  # of copies' names, which are then used again


@dataclass(eq=False)
class _Run:
    copy: LiveZone
    offer: Offer
    started: int  # a tick
    party: dict[str, Runner]
    invited: set[str]
    arrived: dict[str, int] = field(default_factory=dict)  # with the steps that each took
    is_timed: bool = True
    ticks: int | None = None  # once it is over
    rows: list[bytes] = field(default_factory=list)  # of the first of the party, for a ghost

    @property
    def open_party(self) -> OpenParty:
        invited = tuple(self.invited) if self.party else ()
        return OpenParty(self.copy.name, self.offer.title, tuple(self.party), invited)


class Runs:
    def __init__(
        self,
        zones: Zones,
        channel: KeeperChannel,
        chat: ChatRoom,
        publishing: Publishing,
        store: CourseStore,
        nodes: Nodes,
    ) -> None:
        self._zones, self._channel, self._chat, self._publishing = zones, channel, chat, publishing
        self._store, self._nodes, self._clock = store, nodes, nodes.clock
        self._runs: dict[str, _Run] = {}  # by copy
        self._opening = 0  # copies that are being made
        self._numbers = count(1)
        self._recording: set[asyncio.Task[None]] = set()
        nodes.serve(InviteToRun, self._invite)
        nodes.serve(JoinRun, self._join)
        nodes.serve(RestartRun, self._restart)
        nodes.on(RunnerArrived, self._arrive)
        nodes.on(RunnerTeleported, self._note_teleport)
        nodes.on(RunnerLeft, lambda left, sender: self._leave(*left))
        nodes.on_join.append(self._tell_parties)
        nodes.on_gone.append(self._forget_node)

    async def start(self, offer: Offer, party: list[Runner], invited: set[str], instead: str | None = None) -> None:
        """With `instead`, it takes the place of the run in that copy."""
        names = {it.name for it in party}
        if sum(not run.party.keys() <= names for run in self._runs.values()) + self._opening >= MAX_COPIES:
            raise Refused("limit", f"{MAX_COPIES} courses are being played, which is the most.", "Try again soon.")
        self._opening += 1
        try:
            with (live := await self._open_copy(offer)).kept_loaded():
                bodies = await _starting_bodies(live, len(party))
                for node in {it.node for it in party}:  # first, so that nobody's time runs while their node loads it
                    await self._nodes.call(node, LoadCopy(live.name), NoneType)
                if instead and (earlier := self._runs.get(instead)):
                    earlier.ticks = earlier.ticks or 0  # or the leaving of one would finish it for the others
                runners = {it.name: it._replace(copy=live.name) for it in party}
                run = self._runs[live.name] = _Run(live, offer, self._clock.ticks, runners, invited)
                self._show(run)  # first, so that nobody is in the copy without it
                for runner, body in zip(party, bodies, strict=True):
                    await self._send_in(run, runner, body)
        finally:
            self._opening -= 1
        if not run.party:
            raise Refused("blocked", "The attempt was started anew meanwhile.")
        self._add_row(run)
        self._publishing.count_play(offer)
        self._note_party(run)

    def tick(self) -> None:
        for run in self._runs.values():
            self._add_row(run)

    async def finish_recording(self) -> None:
        await asyncio.gather(*self._recording)

    def _run_in(self, copy: str) -> _Run:
        if copy not in self._runs:
            raise Refused("not_found", "That attempt is over.")
        return self._runs[copy]

    async def _invite(self, request: InviteToRun, sender: int) -> None:
        (run := self._run_in(request.copy)).invited.add(request.name)
        self._note_party(run)

    async def _join(self, request: JoinRun, sender: int) -> None:
        run, name = self._run_in(request.copy), request.runner.name
        party = run.party | {name: request.runner}
        if len(party) > MAX_PARTY:
            raise Refused("limit", f"A party has at most {MAX_PARTY} players.")
        await self.start(run.offer, list(party.values()), run.invited - {name}, request.copy)

    async def _restart(self, request: RestartRun, sender: int) -> Restart:
        run = self._run_in(request.copy)
        if len(run.party) == 1 and run.offer.published:
            return Restart(False, tuple(run.invited))
        await self.start(run.offer, list(run.party.values()), set(run.invited), request.copy)
        return Restart(True)

    async def _open_copy(self, offer: Offer) -> LiveZone:
        number = self._nodes.id * NUMBERS_PER_NODE + next(self._numbers) % NUMBERS_PER_NODE
        name = copy_name(number, offer.version.zone.name)
        course, ghost = offer.published, None
        if course and course.best and course.ghost:
            ghost = Ghost(name, course.best.name, course.ghost)
        with self._zones.copying(name, zone := offer.version.zone):
            await self._channel.ask(name, OpenCopy(zone.shape, zone.cone, tuple(zone.items.values()), ghost), NoneType)  # type: ignore[arg-type]
        return await self._zones.open(name)

    async def _send_in(self, run: _Run, runner: Runner, body: Body) -> None:
        try:
            await self._nodes.call(runner.node, EnterCopy(runner, body, run.offer.title), NoneType)
        except Refused:
            self._remove(run, runner.name)
            self._show(run)

    def _add_row(self, run: _Run) -> None:
        is_due = self._clock.ticks - run.started >= len(run.rows) * GHOST_TICKS
        if is_due and run.ticks is None and len(run.rows) < MAX_GHOST_ROWS:
            first = next(iter(run.party))
            run.rows += (it.row for it in run.copy.avatars.values() if it.name == first)

    def _note_teleport(self, teleported: RunnerTeleported, sender: int) -> None:
        if (run := self._runs.get(teleported.copy)) and run.is_timed and run.ticks is None:
            run.is_timed = False
            self._show(run)

    def _leave(self, copy: str, name: str) -> None:
        if (run := self._runs.get(copy)) and name in run.party:
            self._remove(run, name)
            if run.party and run.ticks is None:
                run.is_timed = run.is_timed and name in run.arrived  # or a friend could help, and then vanish
                self._check_all_arrived(run)

    def _remove(self, run: _Run, name: str) -> None:
        if run.party.pop(name, None):
            self._note_party(run)
            if not run.party:
                del self._runs[run.copy.name]
                self._zones.unload_soon(run.copy.name)

    def _forget_node(self, node: int) -> None:
        for copy, run in list(self._runs.items()):
            for runner in [it for it in run.party.values() if it.node == node]:
                self._leave(copy, runner.name)

    def _note_party(self, run: _Run) -> None:
        if run.invited:
            self._nodes.broadcast(run.open_party)

    def _tell_parties(self, node: int) -> None:
        for run in (it for it in self._runs.values() if it.invited):
            self._nodes.send(node, run.open_party)

    def _arrive(self, arrived: RunnerArrived, sender: int) -> None:
        copy, name, steps = arrived
        if (run := self._runs.get(copy)) and run.ticks is None and name in run.party and name not in run.arrived:
            run.arrived[name] = steps
            self._check_all_arrived(run)

    def _check_all_arrived(self, run: _Run) -> None:
        if not run.party.keys() <= run.arrived.keys():
            self._show(run)
            return
        # Steps can be saved up and spent at once, so they count too.
        run.ticks = max(self._clock.ticks - run.started, *run.arrived.values(), 1)
        self._recording.add(task := asyncio.create_task(self._record(run, run.ticks, list(run.party.values()))))
        task.add_done_callback(self._recording.discard)

    async def _record(self, run: _Run, ticks: int, party: list[Runner]) -> None:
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
            report("Runs.record", failure, run.copy.name)
        if outcome.paid:
            self._channel.tell(run.copy.name, PayOut(*outcome.paid))
        for player in party:
            self._chat.tell_named(player.name, _result(player.name, run.offer.title, ticks, outcome) + note)
        self._show(run, finished=True)

    def _show(self, run: _Run, *, finished: bool = False) -> None:
        offer, party = run.offer, tuple(run.party)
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
            self._channel.tell(run.copy.name, SetAttempt(attempt))


async def _starting_bodies(live: LiveZone, players: int) -> list[Body]:
    """On the start or beside it, each turned so that they look the way that it faces."""
    zone, bodies, taken = live.zone, [], list[Vec]()
    start = start_of(zone)
    if start is None:  # its kind has gone from the catalogue
        raise Refused("invalid", "That course has lost its start.")
    for _ in range(players):
        taken.append(feet := await find_spot(live, top_of(zone, start), taken))
        body = standing(zone, feet)
        bodies.append(replace(body, frame=levelled(start.pose.rotation, body.up)))
    return bodies


def _result(name: str, title: str, ticks: int, outcome: Outcome) -> str:
    praise = " That is the record!" if outcome.is_record else " That is your best." * (name in outcome.improved)
    coins = f" You get {REWARD} coins." * bool(outcome.paid and name in outcome.paid.balances)
    return f"You finished “{title}” in {time_text(ticks * TICK)}.{praise}{coins}"
