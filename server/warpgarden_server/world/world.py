"""The world: who is connected, where they go, and the tick that runs its zones."""

import asyncio
import logging
from collections.abc import Callable

from warpgarden_shared import rpc
from warpgarden_shared.body import Body
from warpgarden_shared.catalogue import Catalogue
from warpgarden_shared.movement import TICK
from warpgarden_shared.protocol import Chat, Hello, Portals, Purse, Role
from warpgarden_shared.refusal import Refused
from warpgarden_shared.text import CONSOLE_NAME, name_key, plain

from ..config import WorldConfig
from ..store.database import Database
from .accounts import Accounts
from .avatar import Avatar
from .building import Building
from .climates import Climates
from .estates import Estates
from .guns import Guns
from .hands import Hands
from .linking import Linking
from .live_zone import LiveZone
from .network import Network
from .numbers import Numbers
from .player import Outbox, Player
from .props import Props
from .rounds import Rounds
from .view import MAX_FAR_ZONES
from .zones import Zones

logger = logging.getLogger(__name__)

MAX_CATCH_UP_SECONDS = 1.0  # ticks missed for longer than this are let go
INTEREST_TICKS = 5  # between choices of what is nearest


class World:
    def __init__(self, config: WorldConfig, database: Database, catalogue: Catalogue, console_secret: str) -> None:
        self.id = database.world_id
        self.config = config
        self.accounts = Accounts(database, console_secret, config.coins.start)
        self.climates = Climates(config.climate, config.zones, database)
        self.zones = Zones(config.zones, database, catalogue, self.climates)
        self.connected: list[Player] = []
        self.playing: dict[str, Player] = {}  # those with an avatar, by name key
        self._numbers = Numbers()
        closed = database.closed_owners()
        network = Network(self.zones, closed)
        self.guns = Guns(self.zones, network)
        self.building = Building(self.zones, network, self.guns, database, self.connected)
        self.linking = Linking(self.zones, network, self.building, database)
        self.estates = Estates(self.zones, network, self.guns, database, closed)
        self.props = Props(self.zones, config.zones, self._numbers)
        self.hands = Hands(self.zones, self.props)
        self.rounds = Rounds(self.zones, config.zones, self.guns)
        self._ticks = 0
        self._ticked = asyncio.Event()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        due = loop.time()
        while True:
            self.tick()
            due = max(due + TICK, loop.time() - MAX_CATCH_UP_SECONDS)
            await asyncio.sleep(due - loop.time())

    def tick(self) -> None:
        self._ticks += 1
        for player in self.playing.values():
            _contained(self._move, player)
        for part in (self.guns.tick, self.hands.tick, self.props.tick, self.rounds.tick, self.zones.unload_unseen):
            _contained(part)
        _contained(self.climates.tick, self.zones.loaded)
        for player in self.connected:
            _contained(self._inform, player)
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

    async def admit(self, hello: Hello, outbox: Outbox) -> Player:
        """Check a hello. The player must `join` before the next await."""
        self._check_room_for(hello)  # also before logging in, so that a refusal claims no name
        account = await self.accounts.log_in(hello.name, hello.secret)
        for way in (await self.zones.open(self.config.spawn_zone)).ways[:MAX_FAR_ZONES]:
            await self.zones.open(way.zone)  # so that the first picture has them
        live = await self.zones.open(self.config.spawn_zone)
        self._check_room_for(hello)
        avatar = None
        if hello.avatar:
            if older := self.playing.get(name_key(account.name)):
                older.outbox.close("You joined this world from somewhere else.")
                self.leave(older)
            avatar = Avatar(self._numbers.take(), live.arrival())
        pays = self.config.coins.enabled and account.name != CONSOLE_NAME
        player = Player(account.name, account.admin, outbox, live, avatar, pays, account.coins or 0)
        if avatar:
            self.guns.issue(player)
        return player

    def join(self, player: Player) -> None:
        if player.avatar:
            self._announce(None, f"{player.name} joined.")
            self.playing[name_key(player.name)] = player
        player.present = True
        self.connected.append(player)
        player.tell(Role(player.admin))
        player.tell(Purse(player.coins))
        if player.avatar and (portals := self.guns.portals_of(player.name)):
            player.tell(Portals((), portals))
        player.zone.add(player)
        self.refresh(player)

    def leave(self, player: Player) -> None:
        if not player.present:
            return
        player.present = False
        self.connected.remove(player)
        self.hands.drop(player)
        player.zone.discard(player)
        player.view.close()
        if player.avatar:
            self.guns.abandon(player.name)
            self._numbers.give_back(player.avatar.number)
            del self.playing[name_key(player.name)]
            self._announce(None, f"{player.name} left.")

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

    def say(self, player: Player, text: str) -> None:
        if not (text := plain(text).strip()):
            raise Refused("invalid", "There is nothing to say.")
        self._announce(player.name, text)

    def _move(self, player: Player) -> None:
        assert player.avatar
        avatar, before = player.avatar, player.avatar.body
        report = avatar.tick(self.zones, self.config.movement)
        if avatar.body.zone != before.zone:
            self._hand_over(player, self.zones.loaded[avatar.body.zone])
            player.view.update(self.zones)
            player.confirm()
            return
        if report:
            player.tell(report)
        if avatar.body is not before:
            player.zone.show(player)

    def _hand_over(self, player: Player, live: LiveZone) -> None:
        player.zone.discard(player)
        live.add(player)

    def _inform(self, player: Player) -> None:
        if self._ticks % INTEREST_TICKS == 0 and player.view.update(self.zones):
            player.confirm()
        player.view.tick(self.zones)

    def _announce(self, speaker: str | None, text: str) -> None:
        logger.info("%s", f"<{speaker}> {text}" if speaker else text)
        message = rpc.notification(Chat(speaker, text))
        for player in self.connected:
            player.outbox.send(message)

    def _check_room_for(self, hello: Hello) -> None:
        limit = self.config.limits.players
        if hello.avatar and len(self.playing) >= limit and name_key(hello.name) not in self.playing:
            raise Refused("limit", f"This world is full: it takes {limit} at a time. Try again later.")


def _contained(part: Callable[..., None], *arguments: object) -> None:
    """Run a part of the tick, whose failure must not stop the rest."""
    try:
        part(*arguments)
    except Exception:
        logger.exception("A part of the tick failed")
