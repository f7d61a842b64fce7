"""The world: who is connected, where they go, and the tick that runs its zones."""

import asyncio
import logging
import time
from collections.abc import Callable

from warpgarden_shared.errors import Refused
from warpgarden_shared.movement.body import Body
from warpgarden_shared.movement.step import TICK
from warpgarden_shared.protocol.notifications import Chat, Portals, Purse, Role
from warpgarden_shared.protocol.requests import Resume
from warpgarden_shared.text import name_key
from warpgarden_shared.zones.catalogue import Catalogue

from .building.edits import Building
from .building.gate_links import Linking
from .config import WorldConfig
from .faults import contained, contained_for_each
from .gameplay.access import Estates
from .gameplay.hide_and_seek import Rounds
from .metrics import Metrics
from .players.accounts import Accounts
from .players.bans import Bans
from .players.chat import Talk
from .players.last_position import LastPositions
from .players.player import Player
from .portals.graph import PortalGraph
from .portals.guns import Guns
from .props.carrying import Hands
from .props.props import Props
from .store.zones import Database
from .zones.entity_ids import EntityIds
from .zones.live_zone import LiveZone
from .zones.registry import Zones
from .zones.weather import Climates

logger = logging.getLogger(__name__)

MAX_CATCH_UP_SECONDS = 1.0  # ticks missed for longer than this are let go
STALLED_SECONDS = 5.0
PROMPT_TICKS, ROUTINE_TICKS = 5, 15  # between updates of what a client holds and follows


class World:
    def __init__(
        self,
        config: WorldConfig,
        database: Database,
        catalogue: Catalogue,
        console_secret: str,
        audit: Callable[[str], None],
    ) -> None:
        self.id, self.roster = database.world_id, database.roster
        self.config, self.audit = config, audit
        self.catalogue_rows = [kind.model_dump(exclude_defaults=True) for kind in catalogue]
        self.connected: list[Player] = []
        self.playing: dict[str, Player] = {}  # those with an avatar, by name key
        self.numbers = EntityIds()
        self.bans = Bans(self.roster)
        self.accounts = Accounts(config, self.roster, self.bans, console_secret)
        self.whereabouts = LastPositions(self.roster, self.playing)
        self.talk = Talk(self.connected)
        self.climates = Climates(config.climate, config.zones, database)
        self.zones = Zones(config.zones, database, catalogue, self.climates)
        closed, without_portals = self.roster.flagged("closed"), self.roster.flagged("no_portals")
        network = PortalGraph(self.zones, closed)
        self.guns = Guns(self.zones, network, without_portals)
        self.building = Building(self.zones, network, self.guns, database, self.connected)
        self.linking = Linking(self.zones, network, self.building, database)
        self.estates = Estates(self.zones, network, self.guns, self.roster, closed, without_portals)
        self.props = Props(self.zones, config.zones, self.numbers)
        self.hands = Hands(self.zones, self.props)
        self.rounds = Rounds(self.zones, config.zones, self.guns)
        self.metrics = Metrics(self.playing, self.connected, self.zones)
        self._ticks = 0
        self._ticked_at = time.perf_counter()
        self._ticked = asyncio.Event()

    @property
    def is_ticking(self) -> bool:
        return time.perf_counter() - self._ticked_at < STALLED_SECONDS

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        due = loop.time()
        while True:
            self._ticked_at = time.perf_counter()
            self.tick()
            await asyncio.sleep(0)  # what it wrote goes out now, and counts as its time
            self.metrics.ticks.observe(time.perf_counter() - self._ticked_at)
            due = max(due + TICK, loop.time() - MAX_CATCH_UP_SECONDS)
            await asyncio.sleep(due - loop.time())

    def tick(self) -> None:
        self._ticks += 1
        contained_for_each(self._move, self.playing.values())
        for part in (self.guns.tick, self.hands.tick, self.props.tick, self.rounds.tick, self.zones.unload_unseen):
            contained(part)
        contained(self.climates.tick, self.zones.loaded)
        contained_for_each(self._inform, self.connected)
        self._ticked.set()
        self._ticked.clear()

    async def caught_up(self, player: Player) -> None:
        """Wait until the commands that a player has sent so far have been run, so that they act from there."""
        latest = player.avatar.received if player.avatar else 0
        while player.present and player.avatar and player.avatar.done < latest:
            await self._ticked.wait()
        if not player.present:
            raise Refused("not_found", f"{player.name} has left.")

    async def load_view(self, player: Player) -> None:
        """Load the zones that a player's portals lead to now, rather than soon, and send them."""
        missing = [way.zone for way, _ in player.view.nearest_ways() if not player.view.holds(way.zone)]
        for zone in missing:
            await self.zones.open(zone)
        if missing:
            self.refresh(player)

    def join(self, player: Player, resumes: Resume | None = None) -> None:
        if resumes:
            self.talk.repeat(player, max(resumes))
        if player.avatar:
            logger.info("%s joined from %s.", player.name, player.address)
            self.talk.mention(player, f"{player.name} joined.")
            self.playing[name_key(player.name)] = player
        player.present = True
        self.connected.append(player)
        player.tell(Role(player.admin))
        player.tell(Purse(player.coins))
        if player.avatar and (portals := self.guns.portals_of(player.name)):
            player.tell(Portals((), portals))
        player.zone.add(player)
        self.refresh(player)

    def leave(self, player: Player, *, quietly: bool = False) -> None:
        if not player.present:
            return
        player.present = False
        self.connected.remove(player)
        contained(self.hands.drop, player)
        player.zone.discard(player)
        player.view.close()
        if player.avatar:
            self.whereabouts.note(player, leaving=True)
            self.guns.abandon(player.name)
            self.numbers.give_back(player.avatar.number)
            del self.playing[name_key(player.name)]
            if not quietly:
                logger.info("%s left.", player.name)
                self.talk.mention(player, f"{player.name} left.")

    def expel(self, player: Player, reason: str, *, quietly: bool = False) -> None:
        player.outbox.close(reason)
        self.leave(player, quietly=quietly)

    def player_named(self, name: str) -> Player:
        if (player := self.playing.get(name_key(name))) is None:
            raise Refused("not_found", f"Nobody called {name!r} is playing.", "/who lists who is.")
        return player

    def sessions_of(self, name: str) -> list[Player]:
        return [player for player in self.connected if player.name == name]

    def send(self, player: Player, live: LiveZone, body: Body) -> None:
        """Teleport a player. One with no avatar only changes the zone that they watch."""
        if not player.present:
            raise Refused("not_found", f"{player.name} has left.")
        if player.avatar:
            if live is not player.zone:
                self.hands.drop(player)  # props leave their zone only through portals
            player.avatar.put(body)
        self._hand_over(player, live)
        self.refresh(player)

    async def send_out_visitors(self, owner: str) -> None:
        """Take those who are not welcome in an owner's place to where players arrive."""
        spawn = await self.zones.open(self.config.spawn_zone)
        for player in self.estates.unwelcome(owner):
            self.send(player, spawn, spawn.arrival())
            player.tell(Chat(None, f"{owner} has closed their planet and home to visitors."))

    def refresh(self, player: Player) -> None:
        """Bring a client wholly up to date, ahead of whatever it is told next."""
        if not player.present:
            return
        player.view.update(self.zones)
        player.confirm()
        player.view.catch_up(self.zones)

    def _move(self, player: Player) -> None:
        assert player.avatar
        avatar, before = player.avatar, player.avatar.body
        avatar.tick(self.zones, self.config.movement)
        if avatar.body.zone != before.zone:
            self._hand_over(player, self.zones.loaded[avatar.body.zone])
            player.view.update(self.zones)
            player.confirm()
        elif avatar.body is not before or avatar.appearance is not player.shown_appearance:
            player.zone.show(player)

    def _hand_over(self, player: Player, live: LiveZone) -> None:
        player.zone.discard(player)
        live.add(player)

    def _inform(self, player: Player) -> None:
        view, turn = player.view, self._ticks + player.session  # so that not everyone's falls in one tick
        due = turn % PROMPT_TICKS == 0 and view.needs_update(routinely=turn % ROUTINE_TICKS == 0)
        if (due and view.update(self.zones)) or (player.avatar and player.avatar.owes_report):
            player.confirm()
        view.tick(self.zones)
