"""What one client has been told, and bringing that up to date with the world."""

from collections.abc import Mapping

from warpgarden_shared.gameplay.appearance import Appearance
from warpgarden_shared.gameplay.hide_and_seek import Round
from warpgarden_shared.movement.step import BURST_STEPS
from warpgarden_shared.protocol.notifications import Balance, Carrying, Portals, Role, Watch
from warpgarden_shared.zones.portals import Portal

from ..players.chat import Member
from ..players.player import Player
from ..portals.guns import Gun
from ..zones.live_zone import LiveZone
from ..zones.sight import Sight
from .heads import HeadsView, TurnedHeads
from .held_zones import HeldZones
from .interest import Interest, ZoneInterest
from .occlusion import Occlusion
from .outbox import Outbox, Queued
from .zone_feed import ZoneFeed

REPORT_TICKS = 6  # between reports of a moving body to its own player
CHOICE_TICKS = 15  # between choices of the nearest zones and entities, as a player walks


class ClientView:
    # With hundreds of clients a tick mostly waits for memory, and slots keep an object's attributes in one piece.
    __slots__ = (
        "_admin", "_appearance", "_attempt", "_avatar", "_backlog", "_baselines", "_carried", "_coins", "_entities",
        "_feeds", "_gathering", "_gun", "_heads", "_here", "_inbox", "_interest", "_keeps_choosing", "_mover",
        "_occlusion", "_outbox", "_owes_report", "_phase", "_place", "_player", "_portals", "_report_delay", "_round",
        "_sight", "_status", "_steps_run", "held", "is_steady", "name",
    )  # fmt: skip

    def __init__(
        self,
        player: Player,
        member: Member,
        gun: Gun | None,
        outbox: Outbox,
        feeds: Mapping[str, ZoneFeed],
        sight: Sight,
    ) -> None:
        self.name = player.name
        self.held = HeldZones(feeds, outbox)
        self._player, self._inbox, self._gun = player, member.inbox, gun
        self._outbox, self._feeds, self._sight = outbox, feeds, sight
        own = player.avatar.id if player.avatar else None
        self._interest = Interest(own, takes_moves=outbox.takes_moves, blocked=member.blocked)
        self._avatar, self._backlog, self._baselines = player.avatar, self.held.backlog, self._interest.baselines
        self._mover = player.avatar.mover if player.avatar else None
        self._phase = player.session % (REPORT_TICKS * CHOICE_TICKS)  # so that clients take different ticks
        self._here: LiveZone | None = None
        self.is_steady = False  # whether the latest snapshot was of just the zones that it should hold
        self._keeps_choosing = False  # whether what is nearest can change as the player walks
        self._occlusion: Occlusion | None = None  # while any zone that is held is dark
        self._owes_report = False
        self._report_delay = 0  # ticks for which a report has waited for an edit's last chunks
        # What the client was last told, or what the latest choice of zones was based on.
        self._status: object = None
        self._place: object = None
        self._entities: object = None
        self._admin: bool | None = None
        self._coins: int | None = None
        self._carried: int | None = None
        self._appearance: Appearance | None = None
        self._round = Round()
        self._attempt: object = None
        self._gathering = player.gathering
        self._portals: tuple[Portal, ...] = ()
        self._steps_run = 0
        self._heads = HeadsView(outbox)

    def tick(self, ticks: int, is_eventful: bool) -> None:
        """In most ticks the entities have only moved. That case touches as few objects as it can."""
        mover, turn = self._mover, ticks + self._phase
        chooses = self._keeps_choosing and turn % CHOICE_TICKS == 0
        checks = is_eventful or not self.is_steady or turn % REPORT_TICKS == 0
        if chooses or self._inbox or self._backlog or (checks and self._status != self._status_now()):
            self._send_changes(choose=chooses)
        if self._owes_report or (turn % REPORT_TICKS == 0 and mover and mover.steps_run != self._steps_run):
            self._owes_report, self._report_delay = True, self._report_delay + 1
            # On a quick line, the body and an edit to the ground under it arrive together.
            backlog = self._backlog
            if not backlog or self._report_delay > BURST_STEPS or not any(it.is_complete for it in backlog):
                self._send_report()
        if self._outbox.congested:
            return
        rows = self._baselines.changes(mover.body if mover else None) if self.is_steady else None
        if rows:
            self._outbox.send_rows(rows)
        elif rows is None:
            self._send_snapshot()

    def show_heads(self, heads: TurnedHeads) -> None:
        self._heads.update(heads, self._interest.known)

    def show_kinds(self, message: Queued) -> None:
        """It goes ahead of whatever is queued, and takes effect with the next report."""
        self._outbox.send(*message)
        self._status = self._place = None

    def flush(self) -> None:
        """Send at once what the next tick would, but for a snapshot."""
        if self._inbox or self._backlog or self._status != self._status_now():
            self._send_changes()
        if self._owes_report and self.held.subscriptions[self._player.zone] not in self._backlog:
            self._send_report()

    def flush_entities(self) -> None:
        """Also send a snapshot, if any entity has come, gone or changed its appearance since this was last called."""
        self.flush()
        entities = (
            self._place,
            [(it.zone, it.players.turnover.count, it.props.turnover.count) for it in self._complete()],
        )
        if entities != self._entities:
            self._entities = entities
            self.is_steady = False
            self._interest.choose(self.held.interests)
            self._send_snapshot()

    def _status_now(self) -> object:
        """One comparison of this shows whether there is anything to tell but movement."""
        player, avatar, gun, here = self._player, self._avatar, self._gun, self._here
        place = here and (here.routes, here.round, here.attempt, bool(here.zone.open_portals))
        if avatar and gun:
            mover = avatar.mover
            return (
                place,
                player.role,
                player.coins,
                mover.body.zone,
                mover.teleports,
                avatar.carried,
                avatar.appearance,
                gun.ends,
            )
        return place, player.role, player.coins, player.zone, player.holds_zones

    def _send_changes(self, *, choose: bool = False) -> None:
        player, avatar = self._player, self._avatar
        here = self._here = self._feeds[player.zone].live if player.holds_zones else None
        self._status, self.is_steady = self._status_now(), False
        self._send_status(here.round if here else Round())
        if here is None:
            return
        # Each attempt has its own copy, so a restart is told although it looks the same.
        if (attempt := (here.name, here.attempt) if here.attempt.zone else None) != self._attempt:
            self._attempt = attempt
            self._outbox.send(here.attempt)
        if (place := (here, here.routes, player.role, avatar and avatar.teleports)) != self._place:
            self._place, self._owes_report, choose = place, True, True
        if choose or self._is_any_dark() != bool(self._occlusion):  # a zone may go dark for a round
            self._choose(here)
        self._send_own_portals()
        self._owes_report |= self.held.send()

    def _send_status(self, round: Round) -> None:
        player, avatar, send = self._player, self._player.avatar, self._outbox.send
        if player.admin != self._admin:
            self._admin = player.admin
            send(Role(player.admin))
        if player.coins != self._coins:
            self._coins = player.coins
            send(Balance(player.coins))
        if avatar and avatar.carried != self._carried:
            self._carried = avatar.carried
            send(Carrying(avatar.carried))
        if avatar and avatar.appearance != self._appearance:
            self._appearance = avatar.appearance
            send(avatar.appearance)
        for line in self._inbox:
            send(line)
        self._inbox.clear()
        if player.gathering and player.gathering != self._gathering:  # it always comes with a line of chat
            self._gathering = player.gathering
            send(player.gathering)
        if (untimed := round._replace(seconds=0.0)) != self._round:  # clients count the seconds down themselves
            self._round = untimed
            send(round)

    def _send_own_portals(self) -> None:
        """A player knows of their own portals even in zones that they do not hold."""
        if self._gun and (ends := self._gun.ends) != self._portals:
            removed = tuple({end.id for end in self._portals} - {end.id for end in ends})
            self._portals, self._owes_report = ends, True
            self._outbox.send(Portals(removed, tuple(end for end in ends if end.zone not in self.held.subscriptions)))

    def _choose(self, here: LiveZone) -> None:
        player, held = self._player, self.held
        held.choose(here, player.avatar.body.position if player.avatar else here.zone.shape.home)
        self._occlusion = (self._occlusion or Occlusion(self._sight)) if self._is_any_dark() else None
        self._interest.choose(held.interests)

    def _is_any_dark(self) -> bool:
        sees_all = self._player.admin and self._avatar is None  # such as the console, for a screenshot
        return not sees_all and any(it.feed.live.zone.cone for it in self.held.subscriptions.values())

    def _send_report(self) -> None:
        """It ends a run of changes: the client applies them together with its own body."""
        if self._backlog and not self.held.subscriptions[self._player.zone].is_complete:
            return
        self._owes_report, self._report_delay = False, 0
        if self._avatar:
            mover = self._avatar.mover
            self._outbox.send_own(mover.steps.done, mover.teleports, mover.body)
            self._steps_run = mover.steps_run
        else:
            self._outbox.send(Watch(self._player.zone))

    def _send_snapshot(self) -> None:
        interests = self._complete() if self._backlog else self.held.interests
        if not interests or self._outbox.congested:
            return
        avatar = self._player.avatar
        if self._occlusion:
            blind = bool(avatar and self._round.holds(avatar.name))
            if (narrowed := self._occlusion.narrowed(interests, None if blind else avatar)) is not interests:
                self._interest.choose(interests := narrowed)
        if snapshot := self._interest.snapshot(interests, avatar.mover.body if avatar else None):
            self._outbox.send(snapshot)
        self.is_steady = not (self._backlog or self._occlusion or self.held.missing)
        here = self._here
        self._keeps_choosing = bool(self._interest.is_crowded or (here and (here.routes or here.zone.open_portals)))

    def _complete(self) -> list[ZoneInterest]:
        """The zones that snapshots may speak of. There are none until the client has its own."""
        held = self.held
        complete = [it for it in held.interests if held.subscriptions[it.zone].is_complete]
        return complete if complete and complete[0] is held.interests[0] else []
