"""What one client has been told, and bringing that up to date with the world."""

from collections.abc import Mapping

from warpgarden_shared.gameplay.appearance import Appearance
from warpgarden_shared.gameplay.hide_and_seek import Round
from warpgarden_shared.movement.step import BURST_STEPS
from warpgarden_shared.protocol.notifications import Balance, Carrying, Chat, Own, Portals, Role, Watch
from warpgarden_shared.zones.portals import Portal

from ..players.player import Player
from ..portals.guns import Gun
from ..zones.live_zone import LiveZone
from ..zones.sight import Sight
from .held_zones import HeldZones
from .interest import Interest, ZoneInterest
from .occlusion import Occlusion
from .outbox import Outbox
from .zone_feed import ZoneFeed

REPORT_TICKS = 6  # between reports of a moving body to its own player
CHOICE_TICKS = 15  # between choices of the nearest zones and entities, as a player walks


class ClientView:
    def __init__(
        self,
        player: Player,
        inbox: list[Chat],
        gun: Gun | None,
        outbox: Outbox,
        feeds: Mapping[str, ZoneFeed],
        sight: Sight,
    ) -> None:
        self.name = player.name
        self.held = HeldZones(feeds, outbox)
        self._player, self._inbox, self._gun = player, inbox, gun
        self._outbox, self._feeds, self._sight = outbox, feeds, sight
        self._interest = Interest(player.avatar.id if player.avatar else None)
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
        self._portals: tuple[Portal, ...] = ()
        self._steps_run = 0

    def tick(self, ticks: int) -> None:
        player, avatar, held = self._player, self._player.avatar, self.held
        if not player.holds_zones:
            self.flush()
            return
        here, turn = self._feeds[player.zone].live, ticks + player.session  # so that clients take different ticks
        choose = turn % CHOICE_TICKS == 0 and bool(here.routes or here.zone.open_portals or self._interest.is_crowded)
        self._send_changes(here, choose=choose)
        if self._owes_report or (turn % REPORT_TICKS == 0 and avatar and avatar.mover.steps_run != self._steps_run):
            self._owes_report, self._report_delay = True, self._report_delay + 1
            # On a quick line, the body and an edit to the ground under it arrive together.
            if not held.backlog or self._report_delay > BURST_STEPS or not any(it.is_complete for it in held.backlog):
                self._send_report()
        self._send_snapshot()

    def flush(self) -> None:
        """Send at once what the next tick would, but for a snapshot."""
        if not self._player.holds_zones:
            self._send_status(Round())
            return
        here = self._feeds[self._player.zone].live
        self._send_changes(here)
        if self._owes_report and self.held.subscriptions[here.name] not in self.held.backlog:
            self._send_report()

    def flush_entities(self) -> None:
        """Also send a snapshot, if any entity has come, gone or changed its appearance since this was last called."""
        self.flush()
        entities = (self._place, [(it.zone, it.players.turnover, it.props.turnover) for it in self._complete()])
        if entities != self._entities:
            self._entities = entities
            self._interest.choose(self.held.interests)
            self._send_snapshot()

    def _send_changes(self, here: LiveZone, *, choose: bool = False) -> None:
        player, avatar, gun = self._player, self._player.avatar, self._gun
        # In most ticks nothing here has changed, and one comparison shows that.
        own = avatar and gun and (avatar.mover.teleports, avatar.carried, avatar.appearance, gun.ends)
        status = (here, here.routes, here.round, player.role, player.coins, own)
        if status != self._status or self._inbox:
            self._status = status
            self._send_status(here.round)
            if (place := (here, here.routes, player.role, avatar and avatar.teleports)) != self._place:
                self._place, self._owes_report, choose = place, True, True
        elif not (choose or self.held.backlog):
            return
        if choose:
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
        sees_all = player.admin and player.avatar is None  # such as the console, for a screenshot
        is_dark = not sees_all and any(it.feed.live.zone.cone for it in held.subscriptions.values())
        self._occlusion = (self._occlusion or Occlusion(self._sight)) if is_dark else None
        self._interest.choose(held.interests)

    def _send_report(self) -> None:
        """It ends a run of changes: the client applies them together with its own body."""
        player, avatar = self._player, self._player.avatar
        if self.held.subscriptions[player.zone].is_complete:
            self._outbox.send(Own(avatar.steps.done, avatar.teleports, avatar.body) if avatar else Watch(player.zone))
            self._owes_report, self._report_delay, self._steps_run = False, 0, avatar.mover.steps_run if avatar else 0

    def _send_snapshot(self) -> None:
        interests = self._complete() if self.held.backlog else self.held.interests
        if not interests or (not self._occlusion and self._interest.is_current(interests)) or self._outbox.congested:
            return
        avatar = self._player.avatar
        if self._occlusion:
            blind = bool(avatar and self._round.holds(avatar.name))
            if (narrowed := self._occlusion.narrowed(interests, None if blind else avatar)) is not interests:
                self._interest.choose(interests := narrowed)
        viewer = avatar.mover.body.centre() if avatar else None
        if snapshot := self._interest.snapshot(interests, viewer, moves=self._outbox.takes_moves):
            self._outbox.send(snapshot)

    def _complete(self) -> list[ZoneInterest]:
        """The zones that snapshots may speak of. There are none until the client has its own."""
        held = self.held
        complete = [it for it in held.interests if held.subscriptions[it.zone].is_complete]
        return complete if complete and complete[0] is held.interests[0] else []
